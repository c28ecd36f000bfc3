"""Who is asking: reading a caller with all that their request needs, and locking their player."""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, null, select

from ..model import Caller, Credentials, Game, Player, Scope, has_expired
from . import games, players
from .idempotency_keys import UsedKey
from .schema import applications, tokens
from .schema import idempotency_keys as keys
from .schema import players as players_table

_caller = players_table.alias("caller")
_CALLER_COLUMNS = [_caller.c[name].label(f"caller_{name}") for name in Player._fields]
_KEY_AT = 3 + len(Player._fields)
_is_token = tokens.c.hash == bindparam("hash")
_is_key = applications.c.key_hash == bindparam("hash")
_is_active = applications.c.revoked_at.is_(None)

_BY_TOKEN = (
    select(_caller.c.application_id.label("key_owner"), tokens.c.scope, tokens.c.expires_at)
    .select_from(tokens.join(_caller).outerjoin(applications))
    .where(_is_token, _is_active, _caller.c.merging_into.is_(None))
)
_BY_KEY = (
    select(applications.c.id.label("key_owner"), null(), null())
    .outerjoin(
        _caller,
        (_caller.c.application_id == applications.c.id)
        & (_caller.c.external_id == bindparam("external_id")),
    )
    .where(_is_key, _is_active)
)

# PostgreSQL shows a statement the rows from before it waited for a lock, other than those that it
# locks. So the token is locked too, and the subquery has that come second.
_locked = players.LOCK.subquery("locked")
_LOCK_BY_TOKEN = (
    select(_locked, tokens.c.expires_at)
    .join(tokens, tokens.c.player_id == _locked.c.player_id)
    .outerjoin(applications, applications.c.id == _locked.c.application_id)
    .where(_is_token, _is_active)
    .with_for_update(of=tokens, read=True)
)
_LOCK_BY_KEY = (
    select(*players.PLAYER_COLUMNS)
    .join(applications)
    .where(_is_key, _is_active, players_table.c.external_id == bindparam("external_id"))
    .with_for_update(of=players_table, key_share=True)
)


class Loaded(NamedTuple):
    """What one statement read for a request, and so a view of one moment."""

    caller: Caller | None = None
    game: Game | None = None
    """Whoever it belongs to."""
    used_key: UsedKey | None = None


def load(
    connection: Connection,
    credentials: Credentials,
    game_id: str | None = None,
    idempotency_key: str | None = None,
) -> Loaded | None:
    """None if the token or key does not work."""
    secret_hash, is_key, external_id = credentials
    query = _query(is_key, bool(game_id), bool(idempotency_key))
    values = {"hash": secret_hash, "external_id": external_id}
    row = connection.execute(query, values | {"game": game_id, "key": idempotency_key}).first()
    if row is None or has_expired(row[2]):
        return None
    application_id, scope, expires_at, *of_player = row[:_KEY_AT]
    player = Player(*of_player) if row.caller_id else None
    return Loaded(
        Caller(credentials, application_id, player, scope or Scope.FULL, expires_at),
        games.game_from(row) if game_id and row.type else None,  # It has its newest event.
        UsedKey._make(row[_KEY_AT : _KEY_AT + 4]) if idempotency_key and row[_KEY_AT] else None,
    )


def lock(connection: Connection, caller: Caller) -> Player | None:
    """Lock the caller's player, who is made if need be. None if the token or key has ended."""
    values = {"hash": caller.credentials.secret_hash, "external_id": caller.external_id}
    if caller.player and not caller.has_key:
        row = connection.execute(_LOCK_BY_TOKEN, values | {"id": caller.player.id}).first()
        return None if row is None or has_expired(row.expires_at) else players.player_from(row)
    while (row := connection.execute(_LOCK_BY_KEY, values).first()) is None:
        if load(connection, caller.credentials) is None:
            return None
        # One who has a row number has been erased, and must not come back under the same id.
        new = caller.player if caller.player and not caller.player.id else caller.new_player()
        if added := players.add(connection, new):
            return added
    return players.player_from(row)


@cache
def _query(is_key: bool, with_game: bool, with_key: bool) -> Select[*tuple[Any, ...]]:
    query = (_BY_KEY if is_key else _BY_TOKEN).add_columns(*_CALLER_COLUMNS)
    if with_key:
        is_used = (keys.c.player_id == _caller.c.id) & (keys.c.key == bindparam("key"))
        query = query.outerjoin(keys, is_used).add_columns(
            *keys.c["fingerprint", "reply", "existed", "refused"]
        )
    return games.joined_to(query, bindparam("game")) if with_game else query
