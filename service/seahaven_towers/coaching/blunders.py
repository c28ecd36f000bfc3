"""How often a player had to choose, and how often they chose wrong, over a game's whole log."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from ..model import Event, EventType
from ..rules import Rules
from ..solver import Budget, Verdict, judge
from ..solver.budgets import DEFAULT_STATES
from ..solver.lifts import can_go_wrong


class Choices(NamedTuple):
    """Both are None if the budget ran out."""

    decisions: int | None = None
    blunders: int | None = None


def count(log: Sequence[Event], rules: Rules, budget: Budget) -> Choices:
    budget = budget.share(DEFAULT_STATES)
    verdict = cache(partial(judge, budget=budget))
    is_risky = cache(partial(can_go_wrong, rules=rules, budget=budget))
    decisions = blunders = 0
    for before, event in pairwise(log):
        if event.type is EventType.MOVE and verdict(before.position) is Verdict.WINNABLE:
            has_lost = verdict(event.position) is Verdict.UNWINNABLE
            blunders += has_lost
            decisions += has_lost or is_risky(before.position)
        if budget.ran_out:
            return Choices()
    return Choices(decisions, blunders)
