"""The facts of an explanation in words, for a beginner."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from ..rules import Card
from ..rules.cards import NEXT_LOWER
from .facts import Blocker, Destination, Digging, Loss, Obstacle, SeenMove

WON = "The game is won: all 52 cards are home."
LOST = "This game cannot be won, however it is played."
UNKNOWN = "The solver could not tell whether this game can be won."
WITH_ITS_RUN = " with its run"

_MOST_MOVES_NAMED = 4
_OBSTACLES = {
    Obstacle.HOME: ("{card} has gone home", "both have gone home"),
    Obstacle.UNDER_IT: ("{card} is already under it", "both are already under it"),
    Obstacle.BURIED: ("{card} is stuck under the {under}", "both are stuck under the {under}"),
    Obstacle.STUCK_IN_A_CELL: ("{card} is stuck in a cell", "both are stuck in cells"),
    Obstacle.COVERED: (
        "there is no room to uncover {card} as well",
        "there is no room to uncover either as well",
    ),
    Obstacle.IN_A_CELL: (
        "there is no room to bring {card} out of its cell as well",
        "there is no room to bring either out of its cell as well",
    ),
    Obstacle.USED_UP: ("by then {card} is covered or gone", "by then both are covered or gone"),
}
"""What to say of one card, and of two that have the same obstacle."""


def of_digging(digging: Digging) -> str:
    needed, is_covered, moves, is_safe = digging
    if not moves:
        why = "which is always safe" if is_safe else "since you can win without building on it"
        return f"The {needed.name} can go home now, {why}."
    name = needed.name
    aim = f"Dig for the {name}" if is_covered else f"Get ready to send the {name} home"
    if len(moves) <= _MOST_MOVES_NAMED:
        return f"{aim}. Move {_in_words(moves)}."
    return f"{aim}, which takes {len(moves)} moves. Begin by moving {_in_words(moves[:2])}."


def of_loss(loss: Loss) -> str:
    needed, never_goes_home, blocker = loss
    if blocker:
        waits = ", which cannot go home before its Ace" if blocker.waits_for_its_ace else ""
        proof = [
            f"The {needed.name} is stuck for good under the {blocker.card.name}{waits}.",
            _why_no_room(blocker),
        ]
        if blocker.destinations:
            proof.append(_why_none_takes_it(blocker.destinations))
        return " ".join(proof)
    if never_goes_home:
        return (
            f"The {needed.name} can never go home. The {NEXT_LOWER[needed].name} has to go first,"
            f" and that leaves no room to dig out the {needed.name}."
        )
    return (
        f"The {needed.name} can still go home, but the game is lost further on. There is room to"
        " finish any one suit, but never all four."
    )


def of_move(move: SeenMove) -> str:
    """The words that follow "move", for a move to a cell or a column."""
    if move.onto:
        return f"{of_cards_in(move)} onto the {move.onto.name}"
    return f"{of_cards_in(move)} to {'a cell' if move.to == 'cell' else 'an empty column'}"


def of_cards_in(move: SeenMove) -> str:
    return f"the {move.card.name}{WITH_ITS_RUN if move.is_run else ''}"


def rank_of(card: Card) -> str:
    return card.name.partition(" ")[0]


def _why_no_room(blocker: Blocker) -> str:
    room = "cell or column" if blocker.fills_empty_column else "cell"
    if blocker.is_covered:
        return f"Once you uncover the {blocker.card.name}, no {room} is free for it."
    return f"No {room} is ever free while the {blocker.card.name} is uncovered."


def _why_none_takes_it(destinations: Mapping[Card, Destination]) -> str:
    (first, destination), *others = destinations.items()
    if not others:
        return f"It can only go on the {first.name}, but {_obstacle(destination, 'that card')}."
    reasons = [_obstacle(it, f"the {card.name}") for card, it in destinations.items()]
    if len(set(destinations.values())) == 1:
        reasons = [_obstacle(destination, None)]
    kind = f"{'red' if first.is_red else 'black'} {rank_of(first)}"
    return f"It can only go on a {kind}, but {', and '.join(reasons)}."


def _obstacle(destination: Destination, card: str | None) -> str:
    """Without the words for one card, this speaks of both."""
    of_one, of_both = _OBSTACLES[destination.obstacle]
    under = destination.under and destination.under.name
    return (of_one if card else of_both).format(card=card, under=under)


def _in_words(moves: Iterable[SeenMove]) -> str:
    parts = []
    for to, group in groupby(moves, lambda move: move.to):
        if to == "cell":
            cards = [move.card for move in group]
            parts.append(f"{_the(cards)} to {'cells' if cards[1:] else 'a cell'}")
        else:
            parts += map(of_move, group)
    return ", then ".join(parts)


def _the(cards: Sequence[Card]) -> str:
    *others, last = (f"the {card.name}" for card in cards)
    return f"{', '.join(others)} and {last}" if others else last
