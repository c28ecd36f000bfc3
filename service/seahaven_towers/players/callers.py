"""Who a request comes from, and whose games they may see."""

import re
from typing import NamedTuple

from ..model import Player
from ..refusals import Code, Refusal, invalid_field
from ..store import Connection, Database, players
from .credentials import KEY_PREFIX, hash_of

PLAYER_HEADER = "Seahaven-Player"
EXTERNAL_ID = re.compile(r"[!-~]{1,255}")


class Caller(NamedTuple):
    """A player with a token, or an application's key with or without a player to act as."""

    secret_hash: bytes
    has_key: bool
    application_id: int | None
    external_id: str | None
    player: Player | None
    """None for a key that names no player, or one who is yet to be made."""

    @property
    def is_whole_application(self) -> bool:
        return self.has_key and self.external_id is None

    def speaks_for(self, player: Player) -> bool:
        if self.is_whole_application:
            return player.application_id == self.application_id
        return self.player is not None and self.player.id == player.id


def identify(database: Database, secret: str, external_id: str | None) -> Caller:
    secret_hash = hash_of(secret)
    if secret.startswith(KEY_PREFIX):
        return _application(database, secret_hash, external_id)
    with database.read() as connection:
        player = players.by_token(connection, secret_hash)
    if player is None:
        raise _unknown_secret()
    if external_id is not None:
        raise Refusal(Code.FORBIDDEN, f"Only an application key may send {PLAYER_HEADER}.")
    return Caller(secret_hash, False, player.application_id, player.external_id, player)


def lock_player(connection: Connection, caller: Caller | None) -> Player:
    """Hold off the other writes of the caller's player, on any node, until the transaction ends.

    That one lock settles every race: versions, idempotency keys, first tries and erasure.
    A new player is made here, so a refused request makes none. With no caller it is a guest.
    """
    if caller is None:
        return players.add(connection)
    if caller.has_key and caller.application_id and caller.external_id:
        return players.lock_or_add(connection, caller.application_id, caller.external_id)
    player = caller.player and players.lock(connection, caller.player.id)
    if player is None:
        raise _unknown_secret()
    return player


def _application(database: Database, key_hash: bytes, external_id: str | None) -> Caller:
    usable = external_id is None or EXTERNAL_ID.fullmatch(external_id)
    with database.read() as connection:
        found = players.by_key(connection, key_hash, external_id if usable else None)
    if found is None:
        raise _unknown_secret()
    if not usable:
        raise invalid_field(PLAYER_HEADER, "Must be 1 to 255 visible ASCII characters.")
    application_id, player = found
    return Caller(key_hash, True, application_id, external_id, player)


def _unknown_secret() -> Refusal:
    return Refusal(Code.UNAUTHENTICATED, "That token or key is unknown, or has been revoked.")
