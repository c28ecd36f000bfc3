"""Which move lost a game, why, and what would have saved it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model import Event, Game
from ..rules import Move, Position, Rules
from ..solver import Budget, Explanation, Verdict, explain
from ..solver.budgets import PAR_STATES
from ..store import Database
from . import lines


class Review(NamedTuple):
    start_verdict: Verdict
    verdict: Verdict
    """Of the last position, but unknown if a move lost the game and was not found."""
    losing_move: Event | None = None
    better_move: Move | None = None
    explanation: Explanation | None = None
    better_plan: Explanation | None = None


def of_game(database: Database, game: Game, budget: Budget) -> Review:
    if game.head.position.won:
        return Review(Verdict.WINNABLE, Verdict.WINNABLE)
    return of_line(lines.of_game(database, game), game.rules, budget)


def of_line(line: Sequence[Event], rules: Rules, budget: Budget) -> Review:
    verdicts = lines.verdicts(line, budget)
    start, last = verdicts[0], Verdict.UNKNOWN if Verdict.UNKNOWN in verdicts else verdicts[-1]
    if start is Verdict.UNWINNABLE:
        return Review(start, last, explanation=explanation_of(line[0].position, rules, budget))
    if last is not Verdict.UNWINNABLE:
        return Review(start, last)
    lost = verdicts.index(Verdict.UNWINNABLE)
    before, after = (explanation_of(it.position, rules, budget) for it in line[lost - 1 : lost + 1])
    return Review(start, last, line[lost], before.plan[0] if before.plan else None, after, before)


def explanation_of(position: Position, rules: Rules, budget: Budget) -> Explanation:
    return explain(position, rules, budget=budget.share(PAR_STATES))
