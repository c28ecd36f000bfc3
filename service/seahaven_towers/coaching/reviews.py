"""Which move lost a game, why, and what would have saved it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model import Event, Game
from ..rules import Position, Rules
from ..solver import Budget, Explanation, Verdict, explain
from ..solver.budgets import PAR_STATES
from ..store import Database
from . import lessons, lines
from .lessons import LostLine


class Review(NamedTuple):
    start_verdict: Verdict
    verdict: Verdict
    """Of the last position, but unknown if a move lost the game and was not found."""
    explanation: Explanation | None = None
    """Of the first position that could not be won."""
    lost: LostLine | None = None


def of_game(database: Database, game: Game, budget: Budget) -> Review:
    if game.head.position.won:
        return Review(Verdict.WINNABLE, Verdict.WINNABLE)
    return of_line(lines.of_game(database, game), game.rules, budget)


def of_line(line: Sequence[Event], rules: Rules, budget: Budget) -> Review:
    verdicts = lines.verdicts(line, budget)
    start, last = verdicts[0], Verdict.UNKNOWN if Verdict.UNKNOWN in verdicts else verdicts[-1]
    if start is Verdict.UNWINNABLE:
        return Review(start, last, explanation_of(line[0].position, rules, budget))
    if lost := lessons.of_line(line, verdicts, rules, budget):
        return Review(start, last, lost.lesson.explanation, lost)
    return Review(start, last if last is Verdict.WINNABLE else Verdict.UNKNOWN)


def explanation_of(position: Position, rules: Rules, budget: Budget) -> Explanation:
    return explain(position, rules, budget=budget.share(PAR_STATES))
