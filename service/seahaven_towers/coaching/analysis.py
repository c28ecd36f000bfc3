"""What each move of a game's final line wasted."""

from collections.abc import Sequence

from ..games import timeline
from ..model import Event, Game
from ..rules import Rules
from ..solver import Analysis, Budget, analyse
from ..solver.budgets import PAR_STATES
from ..store import Database, events
from . import blunders
from .blunders import Choices


def of_game(
    database: Database, game: Game, budget: Budget
) -> tuple[Analysis, list[Event], Choices]:
    """The analysis of a game's final line, the event of each move on it, and its whole log's."""
    with database.read() as connection:
        log = events.between(connection, game, 0, game.head.version)
    line = timeline.final_line(log)
    found = of_line([log[0], *line], game.rules, budget)
    return found, line, blunders.count(log, game.rules, budget)


def of_line(line: Sequence[Event], rules: Rules, budget: Budget) -> Analysis:
    deal, moves = line[0], [event.move for event in line if event.move]
    found = analyse(deal.position, moves, rules, budget=budget.share(PAR_STATES))
    # The deal's position comes after the opening autoplay, which par includes.
    return found if found.par is None else found._replace(par=found.par + deal.card_moves)
