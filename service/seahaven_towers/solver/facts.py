"""What an explanation says, before it is put into words. A loss's facts hold for every line."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from ..rules import Card, Move, Position, Rules, play
from ..rules.places import CELLS, FOUNDATION
from .lifts import is_lift
from .provers import on_top_of


class PlannedMove(NamedTuple):
    card: Card
    to_cell: bool
    onto: Card | None
    """The card that it would go on in a column. Without one, it goes to an empty column."""
    cards_moved: int = 1


class Digging(NamedTuple):
    """How a plan gets the next card home. It has no moves if that card can go at once."""

    needed: Card
    covering: Sequence[Card] = ()
    moves: Sequence[PlannedMove] = ()
    following: Sequence[Card] = ()
    """The cards that go home with the needed one."""
    is_safe: bool = True
    """False if it can go at once, but a card that could lie on it is still in play."""


class Obstacle(Enum):
    """Why a frozen card cannot go on a card that would take it."""

    BURIED = auto()
    NOT_FREE = auto()
    UNDER_IT = auto()
    IN_A_CELL = auto()
    HOME = auto()


class Blocker(NamedTuple):
    """The last frozen card of a column, which some line uncovers."""

    card: Card
    is_covered: bool
    obstacles: Mapping[Card, Obstacle]
    """For each card that would take it."""
    fills_empty_column: bool


class Loss(NamedTuple):
    home: int
    most_home: int
    needed: Card | None
    """A card that never goes home. None if each card does in some line."""
    frozen_over: Sequence[Card] = ()
    blocker: Blocker | None = None


def of_plan(position: Position, rules: Rules, plan: Sequence[Move]) -> Digging:
    if plan[0].target == FOUNDATION:
        return Digging(plan[0].card, is_safe=not is_lift(position, plan[0]))
    after, moves = position, []
    for move in plan:
        card, _, target, count = move
        if target != FOUNDATION:
            pile = () if target in CELLS else after.columns[target.number]
            moves.append(PlannedMove(card, target in CELLS, pile[-1] if pile else None, count))
        outcome = play(after, move, rules)
        after = outcome.position
    needed, *following = (step.card for step in outcome.steps if step.target == FOUNDATION)
    return Digging(needed, on_top_of(position, needed), moves, following)


def of_loss(
    position: Position, frozen: Sequence[Card], never_home: Sequence[Card], most_home: int
) -> Loss:
    home = sum(position.foundations)
    buried = {
        card: over
        for card in frozen
        if (over := list(takewhile(frozen.__contains__, on_top_of(position, card))))
    }
    if not buried:
        return Loss(home, most_home, min(never_home, key=lambda card: card.rank, default=None))
    needed = min(buried, key=lambda card: (card.rank, len(buried[card])))
    over = buried[needed]
    return Loss(home, most_home, needed, over, _blocker(position, over[-1], frozen))


def _blocker(position: Position, card: Card, frozen: Sequence[Card]) -> Blocker:
    variant = position.variant
    obstacles = {it: _obstacle(position, card, it, frozen) for it in variant.goes_on[card]}
    is_covered = bool(on_top_of(position, card))
    return Blocker(card, is_covered, obstacles, card in variant.fills_empty_column)


def _obstacle(position: Position, card: Card, higher: Card, frozen: Sequence[Card]) -> Obstacle:
    covering = on_top_of(position, higher)
    if position.place_of(higher) == FOUNDATION:
        return Obstacle.HOME
    if card in covering:
        return Obstacle.UNDER_IT
    if higher in position.cells and higher in frozen:
        return Obstacle.IN_A_CELL
    return Obstacle.BURIED if set(covering) & set(frozen) else Obstacle.NOT_FREE
