"""Players and their tokens."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from ..model import Player, new_public_id, now
from .prepared import Prepared
from .tables import applications, players, tokens

PLAYER_COLUMNS = (
    players.c.id,
    players.c.public_id,
    players.c.name,
    players.c.application_id,
    players.c.external_id,
)
"""In the order of `Player`'s fields."""

_BY_TOKEN = Prepared(
    select(*PLAYER_COLUMNS)
    .select_from(tokens.join(players).outerjoin(applications))
    .where(tokens.c.hash == bindparam("hash"), applications.c.revoked_at.is_(None))
)
_BY_KEY = Prepared(
    select(applications.c.id, *PLAYER_COLUMNS)
    .outerjoin(
        players,
        (players.c.application_id == applications.c.id)
        & (players.c.external_id == bindparam("external_id")),
    )
    .where(applications.c.key_hash == bindparam("hash"), applications.c.revoked_at.is_(None))
)
_BY_PUBLIC_ID = Prepared(
    select(*PLAYER_COLUMNS).where(players.c.public_id == bindparam("public_id"))
)
_LOCK = Prepared(select(*PLAYER_COLUMNS).where(players.c.id == bindparam("id")).with_for_update())
_LOCK_EXTERNAL = Prepared(
    select(*PLAYER_COLUMNS)
    .where(
        players.c.application_id == bindparam("application_id"),
        players.c.external_id == bindparam("external_id"),
    )
    .with_for_update()
)
_ADD = insert(players).returning(*PLAYER_COLUMNS)


def by_token(connection: Connection, token_hash: bytes) -> Player | None:
    return _player(_BY_TOKEN.run(connection, {"hash": token_hash}))


def by_key(
    connection: Connection, key_hash: bytes, external_id: str | None
) -> tuple[int, Player | None] | None:
    """The id of the key's application, and its player of that name if there is one yet."""
    row = _BY_KEY.run(connection, {"hash": key_hash, "external_id": external_id})
    if row is None:
        return None
    return row[0], None if row[1] is None else _player(row[1:])


def by_public_id(connection: Connection, public_id: str) -> Player | None:
    return _player(_BY_PUBLIC_ID.run(connection, {"public_id": public_id}))


def lock(connection: Connection, player_id: int) -> Player | None:
    """Hold off the player's other writes until this transaction ends. None if they were erased."""
    return _player(_LOCK.run(connection, {"id": player_id}))


def lock_or_add(connection: Connection, application_id: int, external_id: str) -> Player:
    """Like `lock`, for an application's player, who is made if need be."""
    identity = {"application_id": application_id, "external_id": external_id}
    if player := _player(_LOCK_EXTERNAL.run(connection, identity)):
        return player
    try:
        with connection.begin_nested():
            return _add(connection, identity)
    except IntegrityError:
        # A racing request made the player first.
        if player := _player(_LOCK_EXTERNAL.run(connection, identity)):
            return player
        return _add(connection, identity)


def add_guest(connection: Connection, name: str | None) -> Player:
    return _add(connection, {"name": name})


def rename(connection: Connection, player: Player, name: str | None) -> None:
    connection.execute(update(players).where(players.c.id == player.id).values(name=name))


def remove(connection: Connection, player: Player) -> None:
    connection.execute(delete(players).where(players.c.id == player.id))


def add_token(connection: Connection, player: Player, token_hash: bytes) -> None:
    row = {"hash": token_hash, "player_id": player.id, "created_at": now()}
    connection.execute(insert(tokens), row)


def remove_tokens(connection: Connection, player: Player, *, but: bytes) -> None:
    connection.execute(delete(tokens).where(tokens.c.player_id == player.id, tokens.c.hash != but))


def _add(connection: Connection, values: dict[str, Any]) -> Player:
    row = {"public_id": new_public_id(), "created_at": now(), **values}
    return Player(*connection.execute(_ADD, row).one())


def _player(row: Sequence[Any] | None) -> Player | None:
    return None if row is None else Player(*row)
