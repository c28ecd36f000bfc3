"""What can be done to an account. `games.writes.run` applies each, with the player locked."""

from datetime import datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from ..model import Player, Scope, now
from ..refusals import Code, Refusal
from ..store import (
    Connection,
    changes,
    games,
    idempotency_keys,
    idle_guests,
    members,
    merges,
    players,
    tokens,
)
from .credentials import TOKEN_PREFIX, hash_of, new_secret

GAMES_ERASED_AT_ONCE = 50
ROWS_ERASED_AT_ONCE = 2000
"""Or one game, however long."""


class Welcome(NamedTuple):
    """Name a new guest, and give them with their token."""

    name: str | None

    def apply(self, connection: Connection, player: Player) -> tuple[Player, str]:
        token = _issue_token(connection, player, Scope.FULL, None)
        members.change(connection, player, name=self.name)
        return player._replace(name=self.name), token


class Register:
    """Changes nothing itself. Locking an application's new player is what makes them."""

    def apply(self, connection: Connection, player: Player) -> Player:
        return player


class Rename(NamedTuple):
    name: str | None
    by_key: bool

    def apply(self, connection: Connection, player: Player) -> Player:
        member = None if self.by_key else members.find(connection, player.public_id)
        if member and member.name_locked:
            raise Refusal(Code.FORBIDDEN, "The application has locked this player's name.")
        members.change(connection, player, name=self.name)
        return player._replace(name=self.name)


class MintToken(NamedTuple):
    """Gives a new token, and when it expires."""

    scope: Scope = Scope.FULL
    lifetime: timedelta | None = None
    latest: datetime | None = None
    """When the token that asks expires, and with it this one at the latest."""

    def apply(self, connection: Connection, player: Player) -> tuple[str, datetime | None]:
        ends = (self.latest, now() + self.lifetime if self.lifetime else None)
        expires_at = min(filter(None, ends), default=None)
        tokens.remove_expired(connection, player)
        idle_guests.note_activity(connection, player)
        return _issue_token(connection, player, self.scope, expires_at), expires_at


class SignOut(NamedTuple):
    token_hash: bytes

    def apply(self, connection: Connection, player: Player) -> None:
        tokens.remove(connection, self.token_hash)


class RevokeTokens(NamedTuple):
    kept_hash: bytes

    def apply(self, connection: Connection, player: Player) -> None:
        tokens.remove_all(connection, player, but=self.kept_hash)


class EraseSome:
    """One short step of an erasure, which says whether the player is gone."""

    def apply(self, connection: Connection, player: Player) -> bool:
        if unfinished := innermost_merge(connection, player):  # Those games are the player's too.
            erase_some_of_merged(connection, unfinished[0])
            return False
        return _erase_some(connection, player)


def innermost_merge(connection: Connection, heir: Player) -> tuple[Player, Player] | None:
    """The guest and heir of an unfinished merge that has to end before this player does."""
    found = None
    while guest := merges.unfinished(connection, heir):
        found, heir = (guest, heir), guest
    return found


def erase_some_of_merged(connection: Connection, guest: Player) -> bool:
    """No one can read this guest's feed, so it can go first."""
    forgotten = changes.forget_some(connection, guest, ROWS_ERASED_AT_ONCE)
    return forgotten and _erase_some(connection, guest)


def _issue_token(
    connection: Connection, player: Player, scope: Scope, expires_at: datetime | None
) -> str:
    token = new_secret(TOKEN_PREFIX)
    tokens.add(connection, player, hash_of(token), scope, expires_at)
    return token


def _erase_some(connection: Connection, player: Player) -> bool:
    if sizes := games.sizes_of_some(connection, player, GAMES_ERASED_AT_ONCE):
        fitting = sum(rows <= ROWS_ERASED_AT_ONCE for rows in accumulate(sizes.values()))
        games.remove(connection, player, list(sizes)[: max(fitting, 1)])
        return False
    if not idempotency_keys.remove_some(connection, player, ROWS_ERASED_AT_ONCE):
        return False
    changes.forget_some(connection, player, ROWS_ERASED_AT_ONCE)
    players.remove(connection, player)
    return True
