"""The write path. Whatever a request changes, it changes through `run`."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar, overload

from ..model import Player
from ..players.callers import Caller, lock_player
from ..players.moderation import no_such_player
from ..refusals import Code, Refusal
from ..store import Connection, Database, idempotency_keys, marks, merges, players
from .commands import Change
from .visibility import no_such_game

Result = TypeVar("Result", covariant=True)


class Command(Protocol[Result]):
    def apply(self, connection: Connection, player: Player) -> Result:
        """Make the change, in a transaction that has locked the player."""


class IdempotencyKey(NamedTuple):
    text: str
    fingerprint: bytes
    """Tells the request that came with the key from any other."""


class Reply(NamedTuple):
    game_id: str
    body: bytes
    existed: bool
    replayed: bool = False
    bytes_kept: int = 0


Once = tuple[IdempotencyKey, Callable[[Change], bytes]]
"""A key, and what renders the reply to keep under it."""


@overload
def run(
    database: Database,
    caller: Caller | Player | None,
    command: Command[Result],
    *,
    guest: Player | None = None,
) -> Result: ...
@overload
def run(database: Database, caller: Caller, command: Command[Change], once: Once) -> Reply: ...
def run(
    database: Database,
    caller: Caller | Player | None,
    command: Command[object],
    once: Once | None = None,
    *,
    guest: Player | None = None,
) -> object:
    """Apply a command. With a key it happens only once, and the result is the kept reply.

    A `Player` in the caller's place is one whom a moderator acts on. `guest` is a second player
    to lock, for a merge.
    """

    def work(connection: Connection) -> object:
        player = _lock(connection, caller, guest)
        if once and (reply := _replay(connection, player, once[0])):
            return reply
        with marks.marking(connection):
            result = command.apply(connection, player)
        if once is None:
            return result
        assert isinstance(result, Change)
        return _keep(connection, result, *once)

    return database.write(work)


def earlier_reply(database: Database, caller: Caller, key: IdempotencyKey) -> Reply | None:
    """What `run` would replay, for a write that has slow work to do before it gets there."""
    with database.read() as connection:
        return caller.player and _replay(connection, caller.player, key)


def _lock(connection: Connection, caller: Caller | Player | None, guest: Player | None) -> Player:
    if isinstance(caller, Player):
        if player := players.lock(connection, caller.id):
            return player
        raise no_such_player()
    if guest is None:
        return lock_player(connection, caller)
    # The older first, or two guests who merge each other could each wait for the other.
    if caller and caller.player and caller.player.id < guest.id:
        lock_player(connection, caller)
    merges.lock(connection, guest)
    return lock_player(connection, caller)


def _keep(
    connection: Connection, change: Change, key: IdempotencyKey, render: Callable[[Change], bytes]
) -> Reply:
    body = render(change)
    kept = idempotency_keys.keep(connection, change.game, *key, body, change.existed)
    return Reply(change.game.public_id, body, change.existed, bytes_kept=kept)


def _replay(connection: Connection, player: Player, key: IdempotencyKey) -> Reply | None:
    used = idempotency_keys.find(connection, player, key.text)
    if used is None:
        return None
    if used.fingerprint != key.fingerprint:
        detail = "This Idempotency-Key was already used for a different request."
        raise Refusal(Code.IDEMPOTENCY_KEY_REUSED, detail)
    if used.game_id is None:
        raise no_such_game()
    return Reply(used.game_id, used.reply, used.existed, replayed=True)
