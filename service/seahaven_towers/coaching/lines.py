"""A game's current line, and the verdict on each of its positions."""

from collections.abc import Sequence

from ..model import Event, Game
from ..solver import Budget, Verdict
from ..solver.analyses import judge_line
from ..solver.budgets import DEFAULT_STATES
from ..store import Database, events


def of_game(database: Database, game: Game) -> list[Event]:
    """The deal, then each move of the current line."""
    with database.read() as connection:
        deal = events.at_version(connection, game, 0)
        return [deal, *events.line(connection, game, 1, game.head.moves)]


def verdicts(line: Sequence[Event], budget: Budget) -> list[Verdict]:
    """The share is enough for both ends of the line, if each can be judged alone."""
    return judge_line([event.position for event in line], budget.share(2 * DEFAULT_STATES))
