"""Signing in: a guest's games become another player's, in parts, and the guest is erased."""

from collections.abc import Sequence
from functools import partial

from ..model import Caller, Change, InParts, Player, Scope, Written, has_expired
from ..model.refusals import invalid_field
from ..players.credentials import hash_of
from ..store import (
    Connection,
    Database,
    idle_guests,
    members,
    merges,
    players,
    races,
    tokens,
)
from ..writes import transactions
from . import erasure, holdings

_SPENT = (
    "This token is unknown, expired or revoked, or its guest has already been merged into another"
    " player."
)


def merge(database: Database, caller: Caller, token: str) -> InParts[int]:
    """Gives the number of games that were moved, by this call and by any that it takes up."""
    token_hash = hash_of(token)
    with database.read() as connection:
        guests = _offered(connection, token_hash, caller.player)
    total = 0
    for guest in guests:
        database.write(partial(_begin, caller, guest, token_hash), caller.owner)
        while (moved := transactions.commit(database, caller, partial(_merge_some, guest))) is None:
            yield
        total += moved
    database.wipe_log_soon()
    return total


def _begin(caller: Caller, guest: Player, token_hash: bytes, connection: Connection) -> None:
    """Only this locks two players. It takes the older first, so that no two merges deadlock."""
    if caller.player and caller.player.id < guest.id:
        transactions.lock(connection, caller)
    if players.lock(connection, guest):  # Or else their merge has begun already.
        target = transactions.lock(connection, caller)
        _offered(connection, token_hash, target)
        merges.begin(connection, guest, target)
        if target.is_guest:  # At once, so that no linked device is ever signed out.
            tokens.give_all(connection, guest, target)


def _merge_some(guest: Player, connection: Connection, target: Player) -> Written[int | None]:
    if guest.id not in (each.id for each in merges.unfinished(connection, target)):
        raise invalid_field("token", _SPENT)
    idle_guests.note_activity(connection, target)
    source, target = merges.innermost(connection, guest) or (guest, target)
    all_moved, changes = holdings.move_some(connection, source, target)
    if not all_moved:
        return Written(None, changes)
    moved, renamed = merges.games_merged(connection, source), _pass_name(connection, source, target)
    gone, more = erasure.erase_some_of_merged(connection, source)
    return Written(moved if gone and source == guest else None, [*changes, *renamed, *more])


def _pass_name(connection: Connection, guest: Player, target: Player) -> Sequence[Change]:
    """A merge does not undo what a moderator did to either guest."""
    giver, taker = (members.find(connection, each.public_id) for each in (guest, target))
    assert giver
    assert taker
    has_room = target.is_guest and not (taker.player.name or taker.name_locked)
    if not has_room or not giver.player.name or giver.hidden:
        return []
    members.change(connection, target, name=giver.player.name)
    return races.changes_showing(connection, target)


def _offered(connection: Connection, token_hash: bytes, target: Player | None) -> list[Player]:
    """The guest whom a token offers, or those whose unfinished merges it takes up."""
    token = tokens.find(connection, token_hash)
    # These two hold even if the token has expired since, or a refusal would pass for "done".
    if token and target and token.merging_into == target.id:
        return [token.player]
    if token and target and target.is_guest and token.player.id == target.id:
        if guests := merges.unfinished(connection, target):
            return guests
        fault = (
            "Must be another guest's token. This token is your own, or its guest has already been"
            " merged into you."
        )
    elif token is None or token.merging_into or has_expired(token.expires_at):
        fault = _SPENT
    elif not token.player.is_guest:
        fault = (
            "Must be another guest's token. This token belongs to an application's player, and"
            " only a guest can be merged into another player."
        )
    elif token.scope is not Scope.FULL:
        fault = (
            "Must be a token with the scope `full`. A token with a narrower scope cannot hand"
            " over its guest's games."
        )
    else:
        return [token.player]
    raise invalid_field("token", fault)
