"""Players."""

from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, delete, insert, select
from sqlalchemy.exc import IntegrityError

from ..model import ChangeType, Player, new_public_id, now
from . import marks
from .tables import applications, players

PLAYER_COLUMNS = (
    players.c.id.label("player_id"),
    players.c.public_id.label("player_public_id"),
    *players.c["name", "application_id", "external_id"],
)
"""The columns that `player_from` reads."""

_PLAYERS = select(*PLAYER_COLUMNS)
_NAMED = players.c.external_id == bindparam("external_id")
_BY_KEY = (
    select(applications.c.id.label("key_owner"), *PLAYER_COLUMNS)
    .outerjoin(players, (players.c.application_id == applications.c.id) & _NAMED)
    .where(applications.c.key_hash == bindparam("hash"), applications.c.revoked_at.is_(None))
)
_LOCK = _PLAYERS.where(
    players.c.id == bindparam("id"), players.c.merging_into.is_(None)
).with_for_update()
_LOCK_NAMED = _PLAYERS.where(
    players.c.application_id == bindparam("application_id"), _NAMED
).with_for_update()
_ADD = insert(players).returning(*PLAYER_COLUMNS)


def player_from(row: Row[*tuple[Any, ...]]) -> Player:
    return Player(
        row.player_id, row.player_public_id, row.name, row.application_id, row.external_id
    )


def by_key(
    connection: Connection, key_hash: bytes, external_id: str | None
) -> tuple[int, Player | None] | None:
    """The id of the key's application, and its player of that name if there is one yet."""
    row = connection.execute(_BY_KEY, {"hash": key_hash, "external_id": external_id}).first()
    return None if row is None else (row.key_owner, player_from(row) if row.player_id else None)


def lock(connection: Connection, player_id: int) -> Player | None:
    """Hold off the player's other writes until this transaction ends. None if they are gone."""
    return _find(connection, _LOCK, id=player_id)


def lock_or_add(connection: Connection, application_id: int, external_id: str) -> Player:
    """Like `lock`, for an application's player, who is made if need be."""
    identity = {"application_id": application_id, "external_id": external_id}
    if player := _find(connection, _LOCK_NAMED, **identity):
        return player
    try:
        with connection.begin_nested():
            return add(connection, **identity)
    except IntegrityError:  # A racing request made the player first.
        return _find(connection, _LOCK_NAMED, **identity) or add(connection, **identity)


def add(connection: Connection, **values: object) -> Player:
    row = {"public_id": new_public_id(), "created_at": now(), **values}
    return player_from(connection.execute(_ADD, row).one())


def remove(connection: Connection, player: Player) -> None:
    connection.execute(delete(players).where(players.c.id == player.id))
    if player.application_id:  # A guest's feed has no reader left.
        marks.note(connection, ChangeType.PLAYER_ERASED, player.public_id, player)


def _find(connection: Connection, query: Select[Any], **values: object) -> Player | None:
    row = connection.execute(query, values).first()
    return None if row is None else player_from(row)
