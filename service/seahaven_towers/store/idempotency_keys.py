"""Idempotency keys, each with the reply that it first got."""

import zlib
from datetime import timedelta
from itertools import count
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select

from ..model import Game, Player, now
from .tables import games
from .tables import idempotency_keys as keys

KEPT_FOR = timedelta(hours=24)
SWEEP_EVERY = 64
"""For each so many keys that a process adds, it clears up to four times as many expired ones."""

_FIND = (
    select(keys.c.fingerprint, games.c.public_id, keys.c.reply, keys.c.existed)
    .select_from(keys.outerjoin(games))
    .where(keys.c.player_id == bindparam("player_id"), keys.c.key == bindparam("key"))
)
_KEEP = insert(keys)
_EXPIRED = (
    select(keys.c.id)
    .where(keys.c.created_at < bindparam("before"))
    .order_by(keys.c.created_at)
    .limit(4 * SWEEP_EVERY)
    .with_for_update(skip_locked=True)  # These rows are other players', so never wait for them.
    .correlate(None)
)
_SWEEP = delete(keys).where(keys.c.id.in_(_EXPIRED))
_added = count(1)


class UsedKey(NamedTuple):
    fingerprint: bytes
    game_id: str | None
    """The game's public id; None once the game is deleted, and the reply with it."""
    reply: bytes
    existed: bool
    """The request would have made a game, but found it there already."""


def find(connection: Connection, player: Player, key: str) -> UsedKey | None:
    row = connection.execute(_FIND, {"player_id": player.id, "key": key}).first()
    if row is None:
        return None
    reply = zlib.decompress(row.reply) if row.reply else b""
    return UsedKey(row.fingerprint, row.public_id, reply, row.existed)


def keep(
    connection: Connection, game: Game, key: str, fingerprint: bytes, reply: bytes, existed: bool
) -> int:
    """Returns how many bytes the reply takes up."""
    # A small window and table, as setting up the usual ones takes longer than a reply does.
    packer = zlib.compressobj(level=1, wbits=12, memLevel=4)
    at, packed = now(), packer.compress(reply) + packer.flush()
    row = {"player_id": game.player.id, "key": key, "fingerprint": fingerprint, "created_at": at}
    connection.execute(_KEEP, {**row, "game_id": game.id, "reply": packed, "existed": existed})
    if next(_added) % SWEEP_EVERY == 0:
        connection.execute(_SWEEP, {"before": at - KEPT_FOR})
    return len(packed)


def remove_some(connection: Connection, player: Player, limit: int) -> bool:
    """Says whether those were all."""
    some = select(keys.c.id).where(keys.c.player_id == player.id).limit(limit).correlate(None)
    return connection.execute(delete(keys).where(keys.c.id.in_(some))).rowcount < limit
