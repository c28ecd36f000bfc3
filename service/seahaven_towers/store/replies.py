"""The replies that are kept under idempotency keys."""

import zlib
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select

from ..model import Game, Player, now
from .prepared import Prepared
from .tables import games
from .tables import idempotency_keys as keys

KEPT_FOR = timedelta(hours=24)
SWEEP_EVERY = 64
"""Each time this many keys are added, up to four times as many expired ones are cleared."""

_FIND = Prepared(
    select(keys.c.fingerprint, games.c.public_id, keys.c.reply)
    .select_from(keys.outerjoin(games))
    .where(keys.c.player_id == bindparam("player_id"), keys.c.key == bindparam("key"))
)
_KEEP = Prepared(insert(keys).returning(keys.c.id))
_OLDEST = select(keys.c.id).order_by(keys.c.id).limit(4 * SWEEP_EVERY).correlate(None)
_EXPIRED = (
    select(keys.c.id)
    .where(keys.c.id.in_(_OLDEST), keys.c.created_at < bindparam("before"))
    .with_for_update(skip_locked=True)  # These rows are other players', so never wait for them.
    .correlate(None)
)
_SWEEP = delete(keys).where(keys.c.id.in_(_EXPIRED))


class Kept(NamedTuple):
    fingerprint: bytes
    game_id: str | None
    """The game's public id; None once the game is deleted, and the reply with it."""
    body: bytes


def find(connection: Connection, player: Player, key: str) -> Kept | None:
    row = _FIND.run(connection, {"player_id": player.id, "key": key})
    if row is None:
        return None
    fingerprint, game_id, reply = row
    return Kept(fingerprint, game_id, zlib.decompress(reply) if reply else b"")


def keep(connection: Connection, game: Game, key: str, fingerprint: bytes, body: bytes) -> None:
    at = now()
    row = {
        "player_id": game.player.id,
        "key": key,
        "fingerprint": fingerprint,
        "game_id": game.id,
        "reply": zlib.compress(body, level=1),
        "created_at": at,
    }
    if (kept := _KEEP.run(connection, row)) and kept[0] % SWEEP_EVERY == 0:
        connection.execute(_SWEEP, {"before": at - KEPT_FOR})
