"""Idempotency: a write that comes with a key happens once, however often it is sent."""

from collections.abc import Callable
from typing import NamedTuple

from ..model import Game, Player
from ..players.callers import Caller, lock_player
from ..refusals import Code, Refusal
from ..store import Connection, Database, replies
from .visibility import no_such_game

Write = Callable[[Connection, Player], tuple[Game, bytes]]
"""Changes a game, and returns it with the body of the reply."""


class RetryKey(NamedTuple):
    text: str
    fingerprint: bytes
    """Tells the request that came with the key from any other."""


class Reply(NamedTuple):
    game_id: str
    body: bytes
    replayed: bool


def write_once(database: Database, caller: Caller, key: RetryKey | None, write: Write) -> Reply:
    """Run `write` and keep its reply in the same transaction, or give the kept reply again."""

    def once(connection: Connection) -> Reply:
        player = lock_player(connection, caller)
        if key and (kept := replies.find(connection, player, key.text)):
            if kept.fingerprint != key.fingerprint:
                detail = "This Idempotency-Key was already used for a different request."
                raise Refusal(Code.IDEMPOTENCY_KEY_REUSED, detail)
            if kept.game_id is None:
                raise no_such_game()
            return Reply(kept.game_id, kept.body, replayed=True)
        game, body = write(connection, player)
        if key:
            replies.keep(connection, game, key.text, key.fingerprint, body)
        return Reply(game.public_id, body, replayed=False)

    return database.write_with_others(once)
