"""How long a run may be, and the single steps by which it travels."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import inf

from .cards import KING, Card
from .moves import Move, Step
from .places import CELLS, Place
from .positions import Position
from .variants import Variant


def is_run(cards: Sequence[Card], variant: Variant) -> bool:
    """Whether each card may lie on the one before it."""
    return all(card in variant.takes[under] for under, card in pairwise(cards))


def longest_run(position: Position, *, to_empty_column: bool = False) -> int:
    """How many cards one sequence move can take. The column that they go to is no place to wait."""
    traits = position.variant.traits
    if traits.lifts_runs:
        return KING
    spare_columns = 0 if traits.kings_only else position.columns.count(()) - to_empty_column
    return (position.cells.count(None) + 1) << max(spare_columns, 0)


def steps_of_run(position: Position, move: Move) -> list[Step]:
    """The steps of a legal move of several cards."""
    variant, column = position.variant, position.columns[move.source.number]
    cards = column[-move.count :]
    if variant.traits.lifts_runs:
        return [Step(card, move.source, move.target) for card in cards]
    cells = [place for place, card in zip(CELLS, position.cells, strict=True) if not card]
    usable = () if variant.traits.kings_only else variant.columns
    spare = [it for it in usable if it != move.target and not position.columns[it.number]]
    ends = not position.columns[move.target.number], len(column) == move.count
    return list(_carry(cards, move.source, move.target, cells, spare, *ends))


def steps_back(steps: Sequence[Step], variant: Variant) -> tuple[Step, ...]:
    """The steps that undo a move. A run that was lifted whole returns highest card first."""
    by_hand = [step for step in steps if not step.auto]
    automatic = [step for step in reversed(steps) if step.auto]
    in_order = automatic + (by_hand if variant.traits.lifts_runs else by_hand[::-1])
    return tuple(step.backwards() for step in in_order)


def _carry(
    cards: Sequence[Card],
    source: Place,
    target: Place,
    cells: list[Place],
    spare: list[Place],
    target_is_empty: bool,
    empties_source: bool,
) -> Iterator[Step]:
    _, split = _best_split(len(cards), len(cells), len(spare), target_is_empty, empties_source)
    if not split:
        waiting = list(zip(reversed(cards[1:]), cells + spare, strict=False))
        yield from (Step(card, source, place) for card, place in waiting)
        yield Step(cards[0], source, target)
        yield from (Step(card, place, target) for card, place in reversed(waiting))
        return
    high, low, (aside, *others) = cards[:-split], cards[-split:], spare
    before, after = others + [target] * target_is_empty, others + [source] * empties_source
    yield from _carry(low, source, aside, cells, sorted(before), True, False)
    yield from _carry(high, source, target, cells, others, target_is_empty, empties_source)
    yield from _carry(low, aside, target, cells, sorted(after), False, True)


@cache
def _best_split(
    count: int, cells: int, spare: int, target_is_empty: bool, empties_source: bool
) -> tuple[float, int]:
    """The fewest steps, and how many of the lowest cards first go to a spare column together."""
    if count <= cells + spare + 1:
        return 2 * count - 1, 0
    if not spare:
        return inf, 0
    return min(
        (
            _best_split(low, cells, spare - 1 + target_is_empty, True, False)[0]
            + _best_split(count - low, cells, spare - 1, target_is_empty, empties_source)[0]
            + _best_split(low, cells, spare - 1 + empties_source, False, True)[0],
            low,
        )
        for low in range(1, count)
    )
