"""An explanation in words, for a beginner. What is said of a loss holds for every line of play."""

from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from ..rules import Card, Move, Position, Rules, play
from ..rules.cards import DECK, NEXT_LOWER
from ..rules.places import CELLS, FOUNDATION

WON = "The game is won: all 52 cards are home."
LOST = "This game cannot be won, however it is played."
UNKNOWN = "The solver could not tell whether this game can be won."

_MOST_MOVES_NAMED = 5
_NEXT_HIGHER = {lower: higher for higher, lower in NEXT_LOWER.items()}


def of_plan(position: Position, rules: Rules, plan: Sequence[Move]) -> str:
    if plan[0].target == FOUNDATION:
        return f"The {plan[0].card.name} can go home now, which is always safe."
    after = position
    for move in plan:
        outcome = play(after, move, rules)
        after = outcome.position
    home = [step.card for step in outcome.steps if step.target == FOUNDATION]
    covering, moves = _on_top_of(position, home[0]), [it for it in plan if it.target != FOUNDATION]
    under = _the(covering) if len(covering) < 3 else f"{len(covering)} cards"
    aim = f"Dig for the {home[0].name}, which lies under {under}."

    way, end = f"Move {_in_words(moves)}.", f"The {home[0].name} then goes home"
    if len(moves) > _MOST_MOVES_NAMED:
        elsewhere = any(move.card not in covering for move in moves)
        aside = ", some of them elsewhere to make room" if elsewhere else ""
        way = f"That takes {len(moves)} moves{aside}: begin by moving {_in_words(moves[:3])}."
        end = f"In the end the {home[0].name} goes home"
    others = f", and so {'does' if len(home) == 2 else 'do'} {_cards(home[1:])}" if home[1:] else ""
    return f"{aim} {way} {end}{others}."


def of_loss(
    position: Position, frozen: Sequence[Card], never_home: Sequence[Card], most_home: int
) -> str:
    buried = {
        card: over
        for card in frozen
        if (over := list(takewhile(frozen.__contains__, _on_top_of(position, card))))
    }
    more = most_home - sum(position.foundations)
    limit = f"However you play, at most {most_home} of the {len(DECK)} cards can get home."
    if not more:
        limit = f"However you play, no {'other ' if most_home else ''}card can get home."
    if buried:
        needed = min(buried, key=lambda card: (card.rank, len(buried[card])))
        over = buried[needed]
        pile = f"the cards from the {over[0].name} to the {over[-1].name}"
        under = _the(over) if len(over) < 3 else pile
        why = _why_frozen(position, over[-1], frozen)
        return f"The {needed.name} must go home, but is stuck for good under {under}. {why} {limit}"
    if not never_home:
        return f"Any one suit could be finished, but there are too few cells for all four. {limit}"
    needed = min(never_home, key=lambda card: card.rank)
    suit = needed.name.rpartition(" ")[2]
    return f"There are too few cells to dig out all the {suit} up to the {needed.name}. {limit}"


def _why_frozen(position: Position, card: Card, frozen: Sequence[Card]) -> str:
    """For the last frozen card of a column, which some line uncovers."""
    blocked = "no column is empty for it"
    if higher := _NEXT_HIGHER.get(card):
        covering = _on_top_of(position, higher)
        state = "is buried too" if set(covering) & set(frozen) else "is not free"
        if card in covering:
            state = "lies under it"
        elif higher in position.cells and higher in frozen:
            state = "is stuck in a cell"
        blocked = f"the {higher.name}, which it could go on, {state}"
    cells = "it never gets a free cell"
    if _on_top_of(position, card):
        cells = "uncovering it always leaves the cells full"
    return f"The {card.name} can never move: {cells}, and {blocked}."


def _on_top_of(position: Position, card: Card) -> Sequence[Card]:
    """Nearest first."""
    return next((pile[pile.index(card) + 1 :] for pile in position.columns if card in pile), ())


def _in_words(moves: Iterable[Move]) -> str:
    parts = []
    for to_cells, group in groupby(moves, lambda move: move.target in CELLS):
        cards = [move.card for move in group]
        if to_cells:
            parts.append(f"{_the(cards)} to {'cells' if cards[1:] else 'a cell'}")
            continue
        for card in cards:
            higher = _NEXT_HIGHER.get(card)
            place = f"onto the {higher.name}" if higher else "to an empty column"
            parts.append(f"the {card.name} {place}")
    return ", then ".join(parts)


def _cards(cards: Sequence[Card]) -> str:
    return _the(cards) if len(cards) < 3 else f"{len(cards)} more cards"


def _the(cards: Sequence[Card]) -> str:
    *others, last = (f"the {card.name}" for card in cards)
    return f"{', '.join(others)} and {last}" if others else last
