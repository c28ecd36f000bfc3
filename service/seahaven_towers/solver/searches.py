"""Which search answers which question, in each variant."""

from ..rules import Position, Variant
from . import board, estimates, general, layouts, weights
from .budgets import Budget
from .card_sets import CARDS


def is_tuned(variant: Variant) -> bool:
    """Whether search.py and shortest.py can play it. The general search plays every variant."""
    return variant is Variant.SEAHAVEN


def for_any_win_of_deal(number: int, variant: Variant) -> general.GeneralSearch:
    start = board.Board(layouts.of_deal(number, variant), CARDS, variant, builds=True)
    return general.GeneralSearch(estimates.Heuristic(start, weights.for_any_win(variant)))


def for_any_win(position: Position) -> general.GeneralSearch:
    start = _board(position, builds=True)
    return general.GeneralSearch(estimates.Heuristic(start, weights.for_any_win(position.variant)))


def for_short_win(position: Position) -> general.GeneralSearch:
    start = _board(position, builds=False)
    return general.GeneralSearch(estimates.Heuristic(start, weights.SHORT_WIN))


def for_shortest_win(position: Position) -> general.GeneralSearch:
    return general.GeneralSearch(estimates.LowerBound(_board(position, builds=False)))


def for_every_state(position: Position) -> general.GeneralSearch:
    """For a position that is lost, in which no order is better than another."""
    return general.GeneralSearch(estimates.Estimate(_board(position, builds=True)))


def run(search: general.GeneralSearch, budget: Budget) -> bool | None:
    """Whether it finds a win, or None if the budget runs out first."""
    won = search.run(budget.allows())
    budget.spend(search.states, cut_short=won is None)
    return won


def _board(position: Position, *, builds: bool) -> board.Board:
    layout, left = layouts.of_position(position), layouts.in_play(position)
    return board.Board(layout, left, position.variant, builds)
