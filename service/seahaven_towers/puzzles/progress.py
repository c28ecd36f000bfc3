"""A player's results. Their rating is worked out from those each time, so a merge needs no more."""

import heapq
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from ..model import Game, Player, PuzzleResult
from ..store import Connection, Database, puzzle_results
from ..store.puzzle_results import Result
from . import catalogue, glicko
from .catalogue import Puzzle

_DRAWN_FROM = 20


class Summary(NamedTuple):
    rating: int
    solved: int
    failed: int


def summary(database: Database, player: Player | None) -> Summary:
    with database.read() as connection:
        results = puzzle_results.of_player(connection, player) if player else []
    solved = sum(each.solved for each in results)
    return Summary(_rating(results), solved, len(results) - solved)


def next_puzzle(connection: Connection, player: Player, drawn: Puzzle | None = None) -> Puzzle:
    """The one that is waiting for its result, or else `drawn` or a new one near their rating."""
    results = puzzle_results.of_player(connection, player)
    done = {each.puzzle_id for each in results}
    for waiting in (puzzle_results.next_of(connection, player), drawn and drawn.id):
        if waiting and waiting not in done:
            return catalogue.find(waiting)
    left = [each for each in catalogue.every() if each.id not in done]
    if not left:
        return drawn or secrets.choice(catalogue.every())
    rating = _rating(results)
    return secrets.choice(heapq.nsmallest(_DRAWN_FROM, left, lambda it: abs(it.rating - rating)))


def with_result(connection: Connection, game: Game, result: PuzzleResult) -> Game:
    """Only a player's first result on a puzzle changes their rating."""
    assert game.puzzle
    results, change = puzzle_results.of_player(connection, game.player), None
    if all(each.puzzle_id != game.puzzle.id for each in results):
        new = Result(game.puzzle.id, game.puzzle.rating, result is PuzzleResult.SOLVED)
        change = _rating([*results, new]) - _rating(results)
    return game._replace(puzzle=game.puzzle._replace(result=result, rating_change=change))


def _rating(results: Sequence[Result]) -> int:
    return glicko.after((each.rating, each.solved) for each in results)
