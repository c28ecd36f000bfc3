"""A player's puzzle rating, and the choice of their next puzzle."""

import secrets
from bisect import bisect_left
from functools import reduce
from itertools import islice
from typing import NamedTuple

from ..model import Game, Player, PuzzleResult
from ..store import Conflict, Connection, Database, puzzle_results
from ..store.puzzle_results import FirstResult, PuzzleProgress
from . import catalogue, glicko
from .catalogue import Puzzle

_DRAWN_FROM = 20
_BEGINNER = PuzzleProgress(*glicko.FIRST_STRENGTH)


class Summary(NamedTuple):
    rating: int
    solved: int
    failed: int


def summary(database: Database, player: Player | None) -> Summary:
    with database.read() as connection:
        progress = _of(connection, player) if player else _BEGINNER
    return Summary(round(progress.rating), progress.solved, progress.failed)


def next_puzzle(connection: Connection, player: Player, drawn: Puzzle | None = None) -> Puzzle:
    """The one that is waiting for its result, or else `drawn` or a new one near their rating."""
    progress = _of(connection, player)
    for waiting in (puzzle_results.next_of(connection, player), drawn and drawn.id):
        if waiting and not progress.has_done(waiting):
            return catalogue.find(waiting)
    if nearest := _nearest_left(progress):
        return secrets.choice(nearest)
    return drawn or secrets.choice(catalogue.every())


def with_result(connection: Connection, game: Game, result: PuzzleResult) -> Game:
    return _rate(connection, game, result)[0]


def record_result(connection: Connection, game: Game, result: PuzzleResult) -> None:
    """Raises `Conflict` if another result has come since the game was rated."""
    assert game.puzzle
    rated, after = _rate(connection, game, result)
    if rated != game:
        raise Conflict
    if after:
        puzzle_results.add(connection, game, FirstResult.of(game.puzzle), after)


def rate_again(connection: Connection, player: Player) -> None:
    """After a merge, which puts another player's results among theirs."""
    progress = reduce(_after, puzzle_results.of_player(connection, player), _BEGINNER)
    puzzle_results.save_progress(connection, player, progress)


def _rate(
    connection: Connection, game: Game, result: PuzzleResult
) -> tuple[Game, PuzzleProgress | None]:
    """Only a player's first result on a puzzle changes their progress."""
    assert game.puzzle
    puzzle, after = game.puzzle._replace(result=result, rating_change=None), None
    if not (before := _of(connection, game.player)).has_done(puzzle.id):
        after = _after(before, FirstResult.of(puzzle))
        puzzle = puzzle._replace(rating_change=round(after.rating) - round(before.rating))
    return game._replace(puzzle=puzzle), after


def _of(connection: Connection, player: Player) -> PuzzleProgress:
    return puzzle_results.progress_of(connection, player) or _BEGINNER


def _after(before: PuzzleProgress, result: FirstResult) -> PuzzleProgress:
    strength = glicko.Strength(before.rating, before.deviation)
    return PuzzleProgress(
        *glicko.after(strength, result.rating, result.solved),
        solved=before.solved + result.solved,
        failed=before.failed + (not result.solved),
        done=before.done | 1 << result.puzzle_id,
    )


def _nearest_left(progress: PuzzleProgress) -> list[Puzzle]:
    puzzles, rating = catalogue.by_rating(), round(progress.rating)
    middle = bisect_left(puzzles, rating, key=lambda each: each.rating)
    near: list[Puzzle] = []
    for side in (reversed(puzzles[:middle]), puzzles[middle:]):
        near += islice((each for each in side if not progress.has_done(each.id)), _DRAWN_FROM)
    return sorted(near, key=lambda each: abs(each.rating - rating))[:_DRAWN_FROM]
