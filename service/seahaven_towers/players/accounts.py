"""What can be done to an account. `games.writes.run` applies each, with the player locked."""

from itertools import accumulate
from typing import NamedTuple

from ..model import Player
from ..store import Connection, games, idempotency_keys, players
from .credentials import TOKEN_PREFIX, hash_of, new_secret

GAMES_ERASED_AT_ONCE = 50
ROWS_ERASED_AT_ONCE = 2000
"""Or one game, however long."""


class Welcome(NamedTuple):
    """Name a new guest, and give them with their token."""

    name: str | None

    def apply(self, connection: Connection, player: Player) -> tuple[Player, str]:
        return Rename(self.name).apply(connection, player), MintToken().apply(connection, player)


class Register:
    """Changes nothing itself. Locking an application's new player is what makes them."""

    def apply(self, connection: Connection, player: Player) -> Player:
        return player


class Rename(NamedTuple):
    name: str | None

    def apply(self, connection: Connection, player: Player) -> Player:
        players.rename(connection, player, self.name)
        return player._replace(name=self.name)


class MintToken:
    def apply(self, connection: Connection, player: Player) -> str:
        token = new_secret(TOKEN_PREFIX)
        players.add_token(connection, player, hash_of(token))
        return token


class RevokeTokens(NamedTuple):
    kept_hash: bytes

    def apply(self, connection: Connection, player: Player) -> None:
        players.remove_tokens(connection, player, but=self.kept_hash)


class EraseSome:
    """One short step of an erasure, which says whether the player is gone."""

    def apply(self, connection: Connection, player: Player) -> bool:
        sizes = games.sizes_of_some(connection, player, GAMES_ERASED_AT_ONCE)
        fitting = sum(rows <= ROWS_ERASED_AT_ONCE for rows in accumulate(sizes.values()))
        if sizes:
            games.remove(connection, list(sizes)[: max(fitting, 1)])
        if fitting < len(sizes) or fitting == GAMES_ERASED_AT_ONCE:
            return False
        if idempotency_keys.remove_some(connection, player, ROWS_ERASED_AT_ONCE):
            return False
        players.remove(connection, player)
        return True
