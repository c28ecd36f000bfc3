"""The facts of an explanation in words, for a beginner."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from ..rules import Card
from ..rules.cards import DECK
from .facts import Blocker, Digging, Loss, Obstacle, PlannedMove

WON = "The game is won: all 52 cards are home."
LOST = "This game cannot be won, however it is played."
UNKNOWN = "The solver could not tell whether this game can be won."

_MOST_MOVES_NAMED = 5
_OBSTACLES = {
    Obstacle.BURIED: "is buried too",
    Obstacle.NOT_FREE: "is not free",
    Obstacle.UNDER_IT: "lies under it",
    Obstacle.IN_A_CELL: "is stuck in a cell",
    Obstacle.HOME: "has gone home",
}


def of_digging(digging: Digging) -> str:
    needed, covering, moves, following, is_safe = digging
    if not moves:
        why = "which is always safe" if is_safe else "since you can win without building on it"
        return f"The {needed.name} can go home now, {why}."
    aim = f"The {needed.name} is the next card to send home, but other moves come first."
    if covering:
        under = _the(covering) if len(covering) < 3 else f"{len(covering)} cards"
        aim = f"Dig for the {needed.name}, which lies under {under}."

    way, end = f"Move {_in_words(moves)}.", f"The {needed.name} then goes home"
    if len(moves) > _MOST_MOVES_NAMED:
        elsewhere = covering and any(move.card not in covering for move in moves)
        aside = ", some of them elsewhere to make room" if elsewhere else ""
        way = f"That takes {len(moves)} moves{aside}: begin by moving {_in_words(moves[:3])}."
        end = f"In the end the {needed.name} goes home"
    if following:
        end += f", and so {'do' if following[1:] else 'does'} {_cards(following)}"
    return f"{aim} {way} {end}."


def of_loss(loss: Loss) -> str:
    home, most_home, needed, over, blocker = loss
    limit = f"However you play, at most {most_home} of the {len(DECK)} cards can get home."
    if most_home == home:
        limit = f"However you play, no {'other ' if home else ''}card can get home."
    if needed is None:
        return f"Any one suit could be finished, but there are too few cells for all four. {limit}"
    if blocker is None:
        suit = needed.name.rpartition(" ")[2]
        aim = f"all the {suit} up to the {needed.name}"
        return f"There are too few cells to dig out {aim}. {limit}"
    pile = f"the cards from the {over[0].name} to the {over[-1].name}"
    under, why = _the(over) if len(over) < 3 else pile, _why_frozen(blocker)
    return f"The {needed.name} must go home, but is stuck for good under {under}. {why} {limit}"


def _why_frozen(blocker: Blocker) -> str:
    card, is_covered, obstacles, fills_empty_column = blocker
    reasons = [
        "uncovering it always leaves the cells full" if is_covered else "it never gets a free cell"
    ]
    if fills_empty_column:
        reasons.append("no column is empty for it")
    if obstacles:
        reasons.append(_why_none_takes_it(obstacles))
    return f"The {card.name} can never move: {', '.join(reasons[:-1])}, and {reasons[-1]}."


def _why_none_takes_it(obstacles: Mapping[Card, Obstacle]) -> str:
    (first, obstacle), *others = obstacles.items()
    if not others:
        return f"the {first.name}, which it could go on, {_OBSTACLES[obstacle]}"
    if set(obstacles.values()) == {Obstacle.NOT_FREE}:
        names = " nor ".join(f"the {card.name}" for card in obstacles)
        return f"neither {names}, which it could go on, is free"
    if set(obstacles.values()) == {Obstacle.BURIED}:
        return f"{_the(list(obstacles))}, which it could go on, are buried too"
    each = (f"the {card.name} {_OBSTACLES[it]}" for card, it in obstacles.items())
    return f"of the cards that it could go on, {' and '.join(each)}"


def _in_words(moves: Iterable[PlannedMove]) -> str:
    parts = []
    for to_cells, group in groupby(moves, lambda move: move.to_cell):
        if to_cells:
            cards = [move.card for move in group]
            parts.append(f"{_the(cards)} to {'cells' if cards[1:] else 'a cell'}")
            continue
        for card, _, onto, count in group:
            place = f"onto the {onto.name}" if onto else "to an empty column"
            parts.append(f"the {card.name}{' with its run' if count > 1 else ''} {place}")
    return ", then ".join(parts)


def _cards(cards: Sequence[Card]) -> str:
    return _the(cards) if len(cards) < 3 else f"{len(cards)} more cards"


def _the(cards: Sequence[Card]) -> str:
    *others, last = (f"the {card.name}" for card in cards)
    return f"{', '.join(others)} and {last}" if others else last
