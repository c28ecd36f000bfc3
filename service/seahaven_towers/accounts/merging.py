"""Signing in: a guest's games become another player's, in parts, and the guest is erased."""

from functools import partial

from ..model import Caller, Player, Scope, Written, has_expired
from ..model.refusals import invalid_field
from ..players.credentials import hash_of
from ..store import Connection, Database, games, idle_guests, merges, players, tokens
from ..store.tokens import Token
from ..work import Work
from ..writes import transactions
from . import erasure, holdings

_COUNTED_AHEAD = 250
"""Enough games to tell that a merge is heavy work."""


def merge(database: Database, caller: Caller, token: str, work: Work) -> int:
    """Gives the number of games that were moved, by this call and by any that it takes up."""
    token_hash = hash_of(token)
    with database.read() as connection:
        guest = _offered(connection, token_hash, caller.player).player
        size = len(games.sizes_of_some(connection, guest, _COUNTED_AHEAD))
    work.expect(events=size)  # Moving a game takes about as long as storing an event.
    database.write(partial(_begin, caller, guest, token_hash), caller.owner)
    while (
        moved := transactions.commit(database, caller, partial(_merge_some, token_hash))
    ) is None:
        work.give_way()
    database.wipe_log_soon()
    return moved


def _begin(caller: Caller, guest: Player, token_hash: bytes, connection: Connection) -> None:
    """Only this locks two players. It takes the older first, so that no two merges deadlock."""
    if caller.player and caller.player.id < guest.id:
        transactions.lock(connection, caller)
    if players.lock(connection, guest):  # Or else their merge has begun already.
        target = transactions.lock(connection, caller)
        merges.begin(connection, _offered(connection, token_hash, target).player, target)


def _merge_some(token_hash: bytes, connection: Connection, target: Player) -> Written[int | None]:
    guest = _offered(connection, token_hash, target).player
    idle_guests.note_activity(connection, target)
    source, target = merges.innermost(connection, guest) or (guest, target)
    all_moved, changes = holdings.move_some(connection, source, target)
    if not all_moved:
        return Written(None, changes)
    moved = merges.games_merged(connection, source)
    gone, more = erasure.erase_some_of_merged(connection, source)
    return Written(moved if gone and source == guest else None, [*changes, *more])


def _offered(connection: Connection, token_hash: bytes, target: Player | None) -> Token:
    token = tokens.find(connection, token_hash)
    if token and target and token.merging_into == target.id:
        return token  # Even if it has expired since, or a refusal would pass for "done".
    if token is None or token.merging_into or has_expired(token.expires_at):
        fault = "Is unknown, expired or revoked, or its guest has been merged already."
    elif token.player.application_id or (target and token.player.id == target.id):
        fault = "Must be another guest's."
    elif token.scope is not Scope.FULL:
        fault = "Must have the scope full."
    else:
        return token
    raise invalid_field("token", fault)
