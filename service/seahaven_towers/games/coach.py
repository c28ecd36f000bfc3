"""What a coached game learns with each action: its verdict, and a puzzle's result."""

from dataclasses import replace

from ..model import EventType, Game, PuzzleResult
from ..puzzles import progress
from ..rules import Position
from ..solver import Budget, Verdict, judge
from ..solver.budgets import DEFAULT_STATES
from ..store import Database
from .saving import Update


def verdict_on(position: Position, budget: Budget) -> Verdict:
    return judge(position, budget=budget.share(DEFAULT_STATES))


def after_play(database: Database, played: Update, budget: Budget) -> Update:
    game = played.game._replace(verdict=verdict_on(played.game.head.position, budget))
    for event in played.events if game.awaits_result else ():
        verdict = game.verdict if event is game.head else verdict_on(event.position, budget)
        if event.type is EventType.RESIGN or verdict is Verdict.UNWINNABLE:
            return replace(played, game=with_result(database, game, PuzzleResult.FAILED))
        if verdict is Verdict.WINNABLE and event.cards_home > played.loaded.head.cards_home:
            return replace(played, game=with_result(database, game, PuzzleResult.SOLVED))
    return replace(played, game=game)


def with_result(database: Database, game: Game, result: PuzzleResult) -> Game:
    with database.read() as connection:
        return progress.with_result(connection, game, result)
