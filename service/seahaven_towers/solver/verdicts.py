"""Whether a position can be won, and how hard a deal is."""

from enum import StrEnum
from typing import NamedTuple

from ..rules import Position, Variant
from ..rules.deals import deal_number
from ..rules.places import CELLS
from ..rules.variants import DEFAULT_VARIANT
from . import layouts, search, searches
from .budgets import Budget

COMPILED: bool = not search.__file__.endswith((".py", ".pyc"))
"""Whether the search runs as machine code. The answers are the same if not, only slower."""


class Verdict(StrEnum):
    """`UNWINNABLE` is proven by a search that ran out of moves; `UNKNOWN` ran out of budget."""

    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"


class Difficulty(StrEnum):
    """The fewest cells with which a deal can be won: two, three or four."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Rating(NamedTuple):
    verdict: Verdict
    difficulty: Difficulty | None
    """None unless the deal is winnable, and its variant is graded."""


def judge(position: Position, *, budget: Budget | None = None) -> Verdict:
    """Whether a position can be won, which is the same under all rule options."""
    budget = budget or Budget()
    if searches.is_tuned(position.variant):
        return explore(layouts.of_position(position), budget)[0]
    return verdict_of(searches.run(searches.for_any_win(position), budget))


def judge_deal(
    number: int, variant: Variant = DEFAULT_VARIANT, *, budget: Budget | None = None
) -> Verdict:
    """A quicker `judge(deal(number, variant))`."""
    variant, budget = Variant(variant), budget or Budget()
    number = deal_number(number, variant)
    if searches.is_tuned(variant):
        return explore(layouts.of_deal(number, variant), budget)[0]
    return verdict_of(searches.run(searches.for_any_win_of_deal(number, variant), budget))


def rate_deal(
    number: int, variant: Variant = DEFAULT_VARIANT, *, budget: Budget | None = None
) -> Rating:
    """A numbered deal's verdict and difficulty."""
    variant = Variant(variant)
    if not variant.traits.is_graded:
        return Rating(judge_deal(number, variant, budget=budget), None)
    layout = layouts.of_deal(deal_number(number, variant), variant)
    budget = budget or Budget()
    for cells, difficulty in enumerate(Difficulty, start=2):
        verdict = explore(layout, budget, cells)[0]
        if verdict is not Verdict.UNWINNABLE:
            return Rating(verdict, difficulty if verdict is Verdict.WINNABLE else None)
    return Rating(Verdict.UNWINNABLE, None)


def explore(
    layout: bytes, budget: Budget, cells: int = len(CELLS)
) -> tuple[Verdict, search.VerdictSearch]:
    """Run the tuned search once and charge it to the budget."""
    attempt = search.VerdictSearch(layout, cells)
    won = attempt.run(budget.allows())
    budget.spend(attempt.states, cut_short=won is None)
    return verdict_of(won), attempt


def verdict_of(won: bool | None) -> Verdict:
    if won is None:
        return Verdict.UNKNOWN
    return Verdict.WINNABLE if won else Verdict.UNWINNABLE
