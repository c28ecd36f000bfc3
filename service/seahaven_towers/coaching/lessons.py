"""What a player can learn from the move that lost their game."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model import Event
from ..rules import Move, Rules
from ..solver import Budget, Explanation, Verdict, explain
from ..solver.budgets import PAR_STATES


class Lesson(NamedTuple):
    losing_move: Event
    better_move: Move | None
    text: str
    explanation: Explanation
    better_plan: Explanation


def of_line(
    line: Sequence[Event], verdicts: Sequence[Verdict], rules: Rules, budget: Budget
) -> Lesson | None:
    """None unless a move is known to have lost the game."""
    if set(verdicts) != {Verdict.WINNABLE, Verdict.UNWINNABLE}:
        return None
    lost = verdicts.index(Verdict.UNWINNABLE)
    before, after = (
        explain(it.position, rules, budget=budget.share(PAR_STATES))
        for it in line[lost - 1 : lost + 1]
    )
    move, better = line[lost].move, before.plan[0] if before.plan else None
    assert move
    text = f"Moving the {move.card.name} lost the game."
    if after.needed and after.blocker:
        text += f" Now nothing can lift the {after.blocker.name} off the {after.needed.name}."
    if better:
        text += f" Moving the {better.card.name} would have kept it winnable."
    return Lesson(line[lost], better, text, after, before)
