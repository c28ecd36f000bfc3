"""What an explanation says, before it is put into words. A loss's facts hold for every line."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from ..rules import Card, Move, Position, Rules, play
from ..rules.cards import NEXT_LOWER
from ..rules.places import CELLS, FOUNDATION
from .pars import on_top_of

_NEXT_HIGHER = {lower: higher for higher, lower in NEXT_LOWER.items()}


class PlannedMove(NamedTuple):
    card: Card
    to_cell: bool
    onto: Card | None
    """The card that it would go on in a column. Without one, it goes to an empty column."""


class Digging(NamedTuple):
    """How a plan gets the next card home. It has no moves if that card can go at once."""

    needed: Card
    covering: Sequence[Card] = ()
    moves: Sequence[PlannedMove] = ()
    following: Sequence[Card] = ()
    """The cards that go home with the needed one."""


class Obstacle(Enum):
    """Why a frozen card cannot go on the next higher card."""

    BURIED = auto()
    NOT_FREE = auto()
    UNDER_IT = auto()
    IN_A_CELL = auto()


class Blocker(NamedTuple):
    """The last frozen card of a column, which some line uncovers."""

    card: Card
    is_covered: bool
    higher: Card | None = None
    """None for a King, which needs an empty column."""
    obstacle: Obstacle = Obstacle.NOT_FREE


class Loss(NamedTuple):
    home: int
    most_home: int
    needed: Card | None
    """A card that never goes home. None if each card does in some line."""
    frozen_over: Sequence[Card] = ()
    blocker: Blocker | None = None


def of_plan(position: Position, rules: Rules, plan: Sequence[Move]) -> Digging:
    if plan[0].target == FOUNDATION:
        return Digging(plan[0].card)
    after = position
    for move in plan:
        outcome = play(after, move, rules)
        after = outcome.position
    needed, *following = (step.card for step in outcome.steps if step.target == FOUNDATION)
    moves = [
        PlannedMove(move.card, move.target in CELLS, _NEXT_HIGHER.get(move.card))
        for move in plan
        if move.target != FOUNDATION
    ]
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
    higher = _NEXT_HIGHER.get(card)
    covering, obstacle = on_top_of(position, higher), Obstacle.NOT_FREE
    if card in covering:
        obstacle = Obstacle.UNDER_IT
    elif higher in position.cells and higher in frozen:
        obstacle = Obstacle.IN_A_CELL
    elif set(covering) & set(frozen):
        obstacle = Obstacle.BURIED
    return Blocker(card, bool(on_top_of(position, card)), higher, obstacle)
