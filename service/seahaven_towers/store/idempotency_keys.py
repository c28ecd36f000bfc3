"""Idempotency keys, each with the reply that it first got."""

from datetime import timedelta
from itertools import count
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select

from ..model import Game, Player, now
from .database import Conflict
from .schema import idempotency_keys as keys
from .schema import upsert

KEPT_FOR = timedelta(hours=24)
SWEEP_EVERY = 64
"""For each so many keys that a process adds, it clears up to four times as many expired ones."""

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


class IdempotencyKey(NamedTuple):
    text: str
    fingerprint: bytes
    """Tells the request that came with the key from any other."""


class UsedKey(NamedTuple):
    fingerprint: bytes
    packed_reply: bytes | None
    """None once the game is deleted."""
    existed: bool
    """The request would have made a game, but found it there already."""
    refused: bool = False
    """The reply is a refusal's code, detail and facts."""


def add(
    connection: Connection, player: Player, game: Game | None, key: IdempotencyKey, used: UsedKey
) -> None:
    """Raises `Conflict` if the player has used the key."""
    at = now()
    row = {"player_id": player.id, "key": key.text, "fingerprint": key.fingerprint}
    row |= {"reply": used.packed_reply, "existed": used.existed, "refused": used.refused}
    row |= {"game_id": game and game.id, "created_at": at}
    if not connection.execute(upsert(connection.dialect.name, keys), row).rowcount:
        raise Conflict
    if next(_added) % SWEEP_EVERY == 0:
        connection.execute(_SWEEP, {"before": at - KEPT_FOR})


def remove_some(connection: Connection, player: Player, limit: int) -> bool:
    """Says whether those were all."""
    some = select(keys.c.id).where(keys.c.player_id == player.id).limit(limit).correlate(None)
    return connection.execute(delete(keys).where(keys.c.id.in_(some))).rowcount < limit
