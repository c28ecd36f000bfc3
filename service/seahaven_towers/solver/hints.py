"""A move that leads to a win, and a verdict on every legal move."""

from collections.abc import Sequence
from typing import NamedTuple

from ..rules import Move, Position, Rules
from ..rules.moves import DEFAULT_RULES
from .budgets import PAR_STATES, Budget
from .lifts import judge_moves
from .plans import Plan, find_plan
from .verdicts import Verdict


class Hint(NamedTuple):
    verdict: Verdict
    move: Move | None
    """None if the position is won, or is not known to be winnable."""
    moves: tuple[tuple[Move, Verdict], ...]
    """Every legal move, with the verdict on the position after it."""
    rest: tuple[Move, ...] = ()
    """What to pass to the next hint once `move` has been made. Empty if that hint needs nothing."""


def hint(
    position: Position,
    rules: Rules = DEFAULT_RULES,
    *,
    rest: Sequence[Move] = (),
    budget: Budget | None = None,
) -> Hint:
    """Judge a position and its legal moves.

    Following `move`, hint after hint, wins the game, if each hint is given the `rest` of the last.
    Moves that do not win from this position are ignored.
    """
    budget = budget or Budget(PAR_STATES)
    return hint_from(find_plan(position, rules, budget, rest), position, rules, budget)


def hint_from(plan: Plan, position: Position, rules: Rules, budget: Budget) -> Hint:
    move = plan.moves[0] if plan.moves else None
    verdicts = dict(judge_moves(position, plan.verdict, rules, budget))
    if move:
        verdicts[move] = Verdict.WINNABLE  # The plan proves it, even if the budget has run out.
    return Hint(plan.verdict, move, tuple(verdicts.items()), plan.solution[1:])
