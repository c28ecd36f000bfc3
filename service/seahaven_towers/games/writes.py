"""The write path. Whatever a request changes, it changes through `run`."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar, overload

from ..model import Player
from ..players.callers import Caller, lock_player
from ..refusals import Code, Refusal
from ..store import Connection, Database, idempotency_keys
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
    replayed: bool = False
    bytes_kept: int = 0


Once = tuple[IdempotencyKey, Callable[[Change], bytes]]
"""A key, and what renders the reply to keep under it."""


@overload
def run(database: Database, caller: Caller | None, command: Command[Result]) -> Result: ...
@overload
def run(database: Database, caller: Caller, command: Command[Change], once: Once) -> Reply: ...
def run(
    database: Database, caller: Caller | None, command: Command[object], once: Once | None = None
) -> object:
    """Apply a command. With a key it happens only once, and the result is the kept reply."""

    def work(connection: Connection) -> object:
        player = lock_player(connection, caller)
        if once is None:
            return command.apply(connection, player)
        key, render = once
        if reply := _replay(connection, player, key):
            return reply
        change = command.apply(connection, player)
        assert isinstance(change, Change)
        body = render(change)
        kept = idempotency_keys.keep(connection, change.game, key.text, key.fingerprint, body)
        return Reply(change.game.public_id, body, bytes_kept=kept)

    return database.write(work)


def earlier_reply(database: Database, caller: Caller, key: IdempotencyKey) -> Reply | None:
    """What `run` would replay, for a write that has slow work to do before it gets there."""
    with database.read() as connection:
        return caller.player and _replay(connection, caller.player, key)


def _replay(connection: Connection, player: Player, key: IdempotencyKey) -> Reply | None:
    used = idempotency_keys.find(connection, player, key.text)
    if used is None:
        return None
    if used.fingerprint != key.fingerprint:
        detail = "This Idempotency-Key was already used for a different request."
        raise Refusal(Code.IDEMPOTENCY_KEY_REUSED, detail)
    if used.game_id is None:
        raise no_such_game()
    return Reply(used.game_id, used.reply, replayed=True)
