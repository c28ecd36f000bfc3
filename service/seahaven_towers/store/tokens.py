"""Players' tokens."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from ..model import Player, Scope, now
from .players import PLAYER_COLUMNS, player_from
from .schema import players, tokens

_BY_HASH = (
    select(*PLAYER_COLUMNS, tokens.c.scope, tokens.c.expires_at, players.c.merging_into)
    .select_from(tokens.join(players))
    .where(tokens.c.hash == bindparam("hash"))
)


class Token(NamedTuple):
    player: Player
    scope: Scope
    expires_at: datetime | None
    merging_into: int | None
    """The row number of the player who has begun to take over this guest's games."""


def find(connection: Connection, token_hash: bytes) -> Token | None:
    row = connection.execute(_BY_HASH, {"hash": token_hash}).first()
    return None if row is None else Token(player_from(row), *row[-3:])


def add(
    connection: Connection,
    player: Player,
    token_hash: bytes,
    scope: Scope,
    expires_at: datetime | None,
) -> None:
    row = {"hash": token_hash, "player_id": player.id, "scope": scope, "expires_at": expires_at}
    connection.execute(insert(tokens), {**row, "created_at": now()})


def give_all(connection: Connection, guest: Player, target: Player) -> None:
    connection.execute(
        update(tokens).where(tokens.c.player_id == guest.id), {"player_id": target.id}
    )


def remove(connection: Connection, token_hash: bytes) -> None:
    connection.execute(delete(tokens).where(tokens.c.hash == token_hash))


def remove_all(connection: Connection, player: Player, *, but: bytes) -> None:
    connection.execute(delete(tokens).where(tokens.c.player_id == player.id, tokens.c.hash != but))


def remove_expired(connection: Connection, player: Player) -> None:
    expired = tokens.c.expires_at <= now()
    connection.execute(delete(tokens).where(tokens.c.player_id == player.id, expired))
