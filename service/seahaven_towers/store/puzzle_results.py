"""Each player's first result on each puzzle, what those add up to, and their next puzzle."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from ..model import Game, Player, PuzzleResult, PuzzleTry
from .schema import players, puzzle_progress, puzzle_results


class FirstResult(NamedTuple):
    puzzle_id: int
    rating: int
    """The puzzle's."""
    solved: bool

    @classmethod
    def of(cls, puzzle: PuzzleTry) -> "FirstResult":
        return cls(puzzle.id, puzzle.rating, puzzle.result is PuzzleResult.SOLVED)


class PuzzleProgress(NamedTuple):
    rating: float
    deviation: float
    solved: int = 0
    failed: int = 0
    done: int = 0
    """Has the bit of each puzzle's id set once the puzzle has a result."""

    def has_done(self, puzzle_id: int) -> bool:
        return bool(self.done >> puzzle_id & 1)


_is_own = puzzle_progress.c.player_id == bindparam("player")
_PROGRESS = select(*puzzle_progress.c[PuzzleProgress._fields]).where(_is_own)


def of_player(connection: Connection, player: Player) -> list[FirstResult]:
    """Oldest first."""
    row = puzzle_results.c
    query = select(*row[FirstResult._fields]).where(row.player_id == player.id).order_by(row.at)
    return list(map(FirstResult._make, connection.execute(query).all()))


def add(connection: Connection, game: Game, result: FirstResult, after: PuzzleProgress) -> None:
    own = {"player_id": game.player.id}
    last = connection.scalar(select(func.max(puzzle_results.c.at)).filter_by(**own))
    # It was rated as the newest, even if its request began before another's.
    at = max(game.updated_at, last + timedelta(microseconds=1)) if last else game.updated_at
    connection.execute(insert(puzzle_results), {**own, "at": at, **result._asdict()})
    save_progress(connection, game.player, after)


def progress_of(connection: Connection, player: Player) -> PuzzleProgress | None:
    row = connection.execute(_PROGRESS, {"player": player.id}).first()
    return None if row is None else PuzzleProgress._make(row)


def save_progress(connection: Connection, player: Player, progress: PuzzleProgress) -> None:
    values = progress._asdict()
    saving = update(puzzle_progress).where(_is_own)
    if not connection.execute(saving, {"player": player.id, **values}).rowcount:
        connection.execute(insert(puzzle_progress), {"player_id": player.id, **values})


def next_of(connection: Connection, player: Player) -> int | None:
    query = select(players.c.next_puzzle).where(players.c.id == player.id)
    return connection.execute(query).scalar_one_or_none()


def set_next(connection: Connection, player: Player, puzzle_id: int) -> None:
    connection.execute(update(players).where(players.c.id == player.id), {"next_puzzle": puzzle_id})
