"""Signing in: a guest's games become another player's, in parts, and the guest is erased."""

from typing import NamedTuple

from ..model import Player, Scope
from ..players import accounts
from ..players.callers import Caller
from ..players.credentials import hash_of
from ..refusals import invalid_field
from ..store import Connection, Database, games, idle_guests, merges, tokens
from ..store.tokens import Token
from . import writes
from .work import Work

MOVED_AT_ONCE = 50
"""Of each kind: first tries, counted imports and games."""

_COUNTED_AHEAD = 250
"""Enough games to tell that a merge is heavy work."""


class MergeSome(NamedTuple):
    """One short step of a merge. The last gives the number of games that all of them moved."""

    token_hash: bytes

    def apply(self, connection: Connection, player: Player) -> int | None:
        token = _offered(connection, self.token_hash, player)
        guest = token.player
        if token.merging_into is None:
            merges.begin(connection, guest, player)
        idle_guests.note_activity(connection, player)
        if unfinished := accounts.innermost_merge(connection, guest):
            if _move_some(connection, *unfinished):
                accounts.erase_some_of_merged(connection, unfinished[0])
            return None
        if not _move_some(connection, guest, player):
            return None
        moved = merges.games_merged(connection, guest)
        return moved if accounts.erase_some_of_merged(connection, guest) else None


def merge(database: Database, caller: Caller, token: str, work: Work) -> int:
    step = MergeSome(hash_of(token))
    with database.read() as connection:
        guest = _offered(connection, step.token_hash, caller.player).player
        size = len(games.sizes_of_some(connection, guest, _COUNTED_AHEAD))
    work.events(size)  # Moving a game takes about as long as storing an event.
    while (moved := writes.run(database, caller, step, guest=guest)) is None:
        work.share_turn()
    database.wipe_log_soon()
    return moved


def _offered(connection: Connection, token_hash: bytes, heir: Player | None) -> Token:
    token = tokens.find(connection, token_hash)
    if token and heir and token.merging_into == heir.id:
        return token  # Even if it has expired since, or a refusal would pass for "done".
    if token is None or not token.works:
        fault = "Is unknown, expired or revoked, or its guest has been merged already."
    elif token.player.application_id or (heir and token.player.id == heir.id):
        fault = "Must be another guest's."
    elif token.scope is not Scope.FULL:
        fault = "Must have the scope full."
    else:
        return token
    raise invalid_field("token", fault)


def _move_some(connection: Connection, guest: Player, heir: Player) -> bool:
    """Games go last, since the other two may still change them."""
    kinds = merges.move_some_tries, merges.move_some_imports, merges.move_some_games
    return all(move_some(connection, guest, heir, MOVED_AT_ONCE) for move_some in kinds)
