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
    """Each is None if the budget ran out before it was counted."""

    decisions: int | None = None
    blunders: int | None = None


def count(log: Sequence[Event], rules: Rules, budget: Budget) -> Choices:
    """Blunders come first, as they cost one verdict a move and decisions cost several."""
    judging = budget.share(DEFAULT_STATES)
    verdict = cache(partial(judge, budget=judging))
    blunders, harmless = 0, []
    for before, event in pairwise(log):
        if event.type is EventType.MOVE and verdict(before.position) is Verdict.WINNABLE:
            if verdict(event.position) is Verdict.UNWINNABLE:
                blunders += 1
            else:
                harmless.append(before.position)
        if judging.ran_out:
            return Choices()

    trying = budget.share(DEFAULT_STATES)
    is_risky = cache(partial(can_go_wrong, rules=rules, budget=trying))
    decisions = blunders
    for position in harmless:
        decisions += is_risky(position)
        if trying.ran_out:
            return Choices(None, blunders)
    return Choices(decisions, blunders)
