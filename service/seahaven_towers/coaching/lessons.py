"""The lesson of the move that lost a stored game."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model import Event
from ..rules import Rules
from ..solver import Budget, Verdict
from ..solver.lessons import Lesson, teach


class LostLine(NamedTuple):
    losing_move: Event
    lesson: Lesson


def of_line(
    line: Sequence[Event], verdicts: Sequence[Verdict], rules: Rules, budget: Budget
) -> LostLine | None:
    """None if no move lost the game, or if the budget ran out."""
    if set(verdicts) != {Verdict.WINNABLE, Verdict.UNWINNABLE}:
        return None
    lost = verdicts.index(Verdict.UNWINNABLE)
    before, losing = line[lost - 1], line[lost]
    assert losing.move
    lesson = teach(before.position, losing.move, rules, budget)
    return LostLine(losing, lesson) if lesson else None
