"""Each player's first result on each puzzle, and the puzzle that is their next."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from ..model import Game, Player, PuzzleResult
from .schema import players, puzzle_results


class Result(NamedTuple):
    puzzle_id: int
    rating: int
    """The puzzle's."""
    solved: bool


def of_player(connection: Connection, player: Player) -> list[Result]:
    """Oldest first."""
    row = puzzle_results.c
    query = select(*row[Result._fields]).where(row.player_id == player.id).order_by(row.at)
    return list(map(Result._make, connection.execute(query).all()))


def add(connection: Connection, game: Game) -> None:
    assert game.puzzle
    own = puzzle_results.c.player_id == game.player.id
    last = connection.scalar(select(func.max(puzzle_results.c.at)).where(own))
    # It was rated as the newest, even if its request began before another's.
    at = max(game.updated_at, last + timedelta(microseconds=1)) if last else game.updated_at
    result = Result(game.puzzle.id, game.puzzle.rating, game.puzzle.result is PuzzleResult.SOLVED)
    row = {"player_id": game.player.id, "at": at, **result._asdict()}
    connection.execute(insert(puzzle_results), row)


def next_of(connection: Connection, player: Player) -> int | None:
    query = select(players.c.next_puzzle).where(players.c.id == player.id)
    return connection.execute(query).scalar_one_or_none()


def set_next(connection: Connection, player: Player, puzzle_id: int) -> None:
    connection.execute(update(players).where(players.c.id == player.id), {"next_puzzle": puzzle_id})
