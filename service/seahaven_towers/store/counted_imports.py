"""The records that each player has imported as counted, so that none counts twice."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from ..model import Game, Player
from .schema import counted_imports, games, unindexed


class Hashes(NamedTuple):
    record_hash: bytes
    """Of the record's `id`."""
    events_hash: bytes


class Earlier(NamedTuple):
    """Both are None once the game is deleted."""

    game_id: str | None
    events_hash: bytes | None


def hash_of(record_id: str) -> bytes:
    """These are stored, so it must never change."""
    return hashlib.sha256(record_id.encode()).digest()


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


def uncount_copies(connection: Connection, player: Player, game_ids: Sequence[int]) -> list[str]:
    """These games have just become the player's, who may now have both a game and its import.

    Such an import becomes a plain one. Gives their public ids.
    """
    twin = games.alias("twin")
    is_twin = (twin.c.deal == games.c.deal) & (twin.c.created_at == games.c.created_at)
    is_twin &= unindexed(twin.c.variant == games.c.variant)
    pairs = (
        select(games.c.public_id, twin.c.public_id)
        .join_from(games, twin, is_twin & (twin.c.player_id == games.c.player_id))
        .where(games.c.id.in_(game_ids), twin.c.id != games.c.id, games.c.counted, twin.c.counted)
    )
    originals = {hash_of(each) for pair in connection.execute(pairs) for each in pair}
    row = counted_imports.c
    copies = delete(counted_imports).where(
        row.player_id == player.id, row.record_hash.in_(originals)
    )
    copy_ids = connection.scalars(copies.returning(row.game_id)).all()
    uncounted = update(games).where(games.c.id.in_(copy_ids)).values(counted=False)
    return list(connection.scalars(uncounted.returning(games.c.public_id)))
