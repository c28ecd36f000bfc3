"""What a coached game learns with each action: its verdict, and a puzzle's result."""

from collections.abc import Sequence

from ..model import Event, EventType, Game, PuzzleResult
from ..puzzles import progress
from ..rules import Position
from ..solver import Verdict, judge
from ..store import Database
from ..work import Searcher


def verdict_on(position: Position, searcher: Searcher) -> Verdict:
    return searcher.search(lambda budget: judge(position, budget=budget))


def after_play(
    database: Database, loaded: Game, game: Game, events: Sequence[Event], searcher: Searcher
) -> Game:
    game = game._replace(verdict=verdict_on(game.head.position, searcher))
    for event in events if game.awaits_result else ():
        is_last = event is game.head
        verdict = game.verdict if is_last else verdict_on(event.position, searcher)
        if event.type is EventType.RESIGN or verdict is Verdict.UNWINNABLE:
            return with_result(database, game, PuzzleResult.FAILED)
        if verdict is Verdict.WINNABLE and event.cards_home > loaded.head.cards_home:
            return with_result(database, game, PuzzleResult.SOLVED)
    return game


def with_result(database: Database, game: Game, result: PuzzleResult) -> Game:
    with database.read() as connection:
        return progress.with_result(connection, game, result)
