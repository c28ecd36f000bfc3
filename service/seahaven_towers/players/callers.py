"""Who a request comes from, and whose games they may see."""

import re
from datetime import datetime
from typing import NamedTuple

from ..model import Owner, Player, Scope
from ..refusals import Code, Refusal, invalid_field
from ..store import Connection, Database, players, tokens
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
    scope: Scope = Scope.FULL
    expires_at: datetime | None = None

    @property
    def is_whole_application(self) -> bool:
        return self.has_key and self.external_id is None

    @property
    def owner(self) -> Owner | None:
        """Whose games are the caller's to read. None for a player who is yet to be made."""
        if self.is_whole_application and self.application_id:
            return "application_id", self.application_id
        return self.player and ("player_id", self.player.id)

    def speaks_for(self, player: Player) -> bool:
        if self.is_whole_application:
            return player.application_id == self.application_id
        return self.player is not None and self.player.id == player.id


def identify(database: Database, secret: str, external_id: str | None) -> Caller:
    secret_hash = hash_of(secret)
    if secret.startswith(KEY_PREFIX):
        return _application(database, secret_hash, external_id)
    with database.read() as connection:
        token = tokens.find(connection, secret_hash)
    if token is None or not token.works:
        raise _unknown_secret()
    if external_id is not None:
        raise Refusal(Code.FORBIDDEN, f"Only an application key may send {PLAYER_HEADER}.")
    player = token.player
    return Caller(
        secret_hash,
        False,
        player.application_id,
        player.external_id,
        player,
        token.scope,
        token.expires_at,
    )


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
    return Refusal(Code.UNAUTHENTICATED, "That token or key is unknown, expired or revoked.")
