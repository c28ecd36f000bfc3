"""Players."""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select

from ..model import Change, ChangeType, Player, now
from .schema import players, upsert

PLAYER_COLUMNS = (
    players.c.id.label("player_id"),
    players.c.public_id.label("player_public_id"),
    *players.c["name", "application_id", "external_id"],
)
"""The columns that `player_from` reads."""

LOCK = (
    select(*PLAYER_COLUMNS)
    .where(players.c.id == bindparam("id"), players.c.merging_into.is_(None))
    .with_for_update(key_share=True)
)
"""FOR NO KEY UPDATE, like every lock on a row that others refer to. A foreign key's check does not
wait for it, so checks, which come in any order, can cause no deadlock."""


def player_from(row: Row[*tuple[Any, ...]]) -> Player:
    return Player(
        row.player_id, row.player_public_id, row.name, row.application_id, row.external_id
    )


def find(connection: Connection, player_id: int) -> Player | None:
    row = connection.execute(select(*PLAYER_COLUMNS).where(players.c.id == player_id)).first()
    return None if row is None else player_from(row)


def lock(connection: Connection, player: Player) -> bool:
    """Hold off their other writes until the transaction ends. False if gone, or being merged."""
    return connection.execute(LOCK, {"id": player.id}).first() is not None


def add(connection: Connection, player: Player) -> Player | None:
    """None if a concurrent request has just made this player of an application."""
    row = {**player._asdict(), "created_at": now()}
    del row["id"]
    added = connection.scalar(upsert(connection.dialect.name, players).returning(players.c.id), row)
    return player._replace(id=added) if added else None


def remove(connection: Connection, player: Player) -> list[Change]:
    connection.execute(delete(players).where(players.c.id == player.id))
    erased = Change(ChangeType.PLAYER_ERASED, player.public_id, player)
    return [erased] if player.application_id else []  # A guest's feed has no reader left.
