"""The rows behind statistics."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, false, select

from ..model import Player, Status
from .tables import events, games, head_of_game


class GameResult(NamedTuple):
    status: Status
    winnable: bool | None
    difficulty: str | None
    card_moves: int
    timed: bool
    created_at: datetime
    finished_at: datetime


def of_player(connection: Connection, player: Player) -> Iterator[GameResult]:
    """The player's own games of numbered deals in which a move was made, in order of finishing."""
    query = (
        select(*games.c["status", "winnable", "difficulty", "timed", "created_at", "finished_at"])
        .add_columns(events.c.card_moves)
        .join(events, head_of_game)
        .where(games.c.player_id == player.id, games.c.total_moves > 0)
        .where(games.c.deal.is_not(None), games.c.imported == false())
        .order_by(games.c.finished_at, games.c.id)
    )
    return (GameResult(**row) for row in connection.execute(query).mappings())
