"""The records that each player has imported as counted, so that none counts twice."""

from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from ..model import Game, Player
from .tables import counted_imports, games


class Hashes(NamedTuple):
    record_hash: bytes
    """Of the record's `id`."""
    events_hash: bytes


class Earlier(NamedTuple):
    """Both are None once the game is deleted."""

    game_id: str | None
    events_hash: bytes | None


def find(connection: Connection, player: Player, record_hash: bytes) -> Earlier | None:
    query = (
        select(games.c.public_id, counted_imports.c.events_hash)
        .select_from(counted_imports.outerjoin(games))
        .where(counted_imports.c.player_id == player.id)
        .where(counted_imports.c.record_hash == record_hash)
    )
    row = connection.execute(query).first()
    return None if row is None else Earlier(*row)


def add(connection: Connection, game: Game, hashes: Hashes) -> None:
    row = {"player_id": game.player.id, "game_id": game.id, **hashes._asdict()}
    connection.execute(insert(counted_imports), row)
