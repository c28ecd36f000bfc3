"""What an explanation says, before it is put into words. A loss's facts hold for every line."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..rules import Card, Move, Position, Rules, play
from ..rules.cards import BY_SUIT, KING, NEXT_LOWER, SUITS
from ..rules.places import FOUNDATION, PlaceKind
from .lifts import is_lift
from .provers import on_top_of


class SeenMove(NamedTuple):
    """A move as a player sees it, with cards in place of the numbers of columns."""

    card: Card
    to: PlaceKind
    onto: Card | None
    """None for an empty column, as for a cell or a foundation."""
    is_run: bool


class Digging(NamedTuple):
    """How a plan gets the next card home. It has no moves if that card can go at once."""

    needed: Card
    is_covered: bool = False
    moves: Sequence[SeenMove] = ()
    is_safe: bool = True
    """False if it can go at once, but a card that could lie on it is still in play."""


class Obstacle(Enum):
    """Why a frozen card cannot go on a card that would take it."""

    HOME = auto()
    UNDER_IT = auto()
    BURIED = auto()
    STUCK_IN_A_CELL = auto()
    # For the rest, that card never ends a column while the frozen card ends its own.
    IN_A_CELL = auto()
    COVERED = auto()
    USED_UP = auto()
    """That card ends a column now, so digging for the frozen card must move it or cover it."""


class Destination(NamedTuple):
    obstacle: Obstacle
    under: Card | None = None
    """For a buried card, the last frozen card that lies on it."""


class Blocker(NamedTuple):
    """The last frozen card of a column, which some line uncovers."""

    card: Card
    is_covered: bool
    destinations: Mapping[Card, Destination]
    """For each card that would take it."""
    fills_empty_column: bool
    waits_for_its_ace: bool
    """It is a 2 whose Ace is not home. A beginner expects such a low card to leave by itself."""


class Loss(NamedTuple):
    needed: Card
    never_goes_home: bool
    """False only if each card goes home in some line. `needed` is then one that is due."""
    blocker: Blocker | None


def of_move(position: Position, move: Move) -> SeenMove:
    card, _, target, count = move
    pile = position.columns[target.number] if target.kind == "column" else ()
    return SeenMove(card, target.kind, pile[-1] if pile else None, count > 1)


def of_plan(position: Position, rules: Rules, plan: Sequence[Move]) -> Digging:
    if plan[0].target == FOUNDATION:
        return Digging(plan[0].card, is_safe=not is_lift(position, plan[0]))
    after, moves = position, []
    for move in plan:
        if move.target != FOUNDATION:
            moves.append(of_move(after, move))
        outcome = play(after, move, rules)
        after = outcome.position
    needed = next(step.card for step in outcome.steps if step.target == FOUNDATION)
    return Digging(needed, bool(on_top_of(position, needed)), moves)


def of_loss(
    position: Position, frozen: Sequence[Card], never_home: Sequence[Card], about: Sequence[Card]
) -> Loss:
    """The needed card is one at which a suit stops, and if possible one under a frozen card.

    Among those, it is the one that has to do with the earliest card of `about`.
    """
    goes_on = position.variant.goes_on
    stops = [card for card in never_home if NEXT_LOWER.get(card) not in never_home]
    blockers = {card: it for card in stops if (it := _last_frozen_on(position, card, frozen))}
    due = [suit[top] for suit, top in zip(BY_SUIT, position.foundations, strict=True) if top < KING]

    def preference(card: Card) -> tuple[int, bool, int, int]:
        involved = {card, *(goes_on[blockers[card]] if card in blockers else ())}
        place = next((place for place, it in enumerate(about) if it in involved), len(about))
        return place, card not in about, card.rank, len(on_top_of(position, card))

    needed = min(blockers or stops or due, key=preference)
    blocker = _blocker(position, blockers[needed], frozen) if blockers else None
    return Loss(needed, needed in never_home, blocker)


def _blocker(position: Position, card: Card, frozen: Sequence[Card]) -> Blocker:
    variant = position.variant
    destinations = {it: _destination(position, card, it, frozen) for it in variant.goes_on[card]}
    return Blocker(
        card,
        bool(on_top_of(position, card)),
        destinations,
        card in variant.fills_empty_column,
        card.rank == 2 and not position.foundations[SUITS.index(card.suit)],
    )


def _destination(
    position: Position, card: Card, higher: Card, frozen: Sequence[Card]
) -> Destination:
    covering = on_top_of(position, higher)
    if position.place_of(higher) == FOUNDATION:
        return Destination(Obstacle.HOME)
    if higher in position.cells:
        return Destination(Obstacle.STUCK_IN_A_CELL if higher in frozen else Obstacle.IN_A_CELL)
    if card in covering:
        return Destination(Obstacle.UNDER_IT)
    if under := _last_frozen_on(position, higher, frozen):
        return Destination(Obstacle.BURIED, under)
    return Destination(Obstacle.COVERED if covering else Obstacle.USED_UP)


def _last_frozen_on(position: Position, card: Card, frozen: Sequence[Card]) -> Card | None:
    return next((it for it in reversed(on_top_of(position, card)) if it in frozen), None)
