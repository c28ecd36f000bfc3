"""Every write to a game: load, decide, commit, with optimistic concurrency."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, NoReturn, TypeVar

from ..model import Player, Written
from ..players.transactions import commit
from ..refusals import Code, Refusal, no_such_game
from ..store import Conflict, Connection, idempotency_keys
from ..store.callers import Loaded
from ..store.idempotency_keys import IdempotencyKey, UsedKey
from .decisions import Decision
from .loading import Loader

Decided = TypeVar("Decided", bound=Decision)


class Reply(NamedTuple):
    body: bytes
    existed: bool
    replayed: bool = False
    bytes_kept: int = 0


def run(
    loader: Loader,
    key: IdempotencyKey | None,
    decide: Callable[[], Decided],
    render: Callable[[Decided], bytes],
) -> Reply:
    """Decide on what is loaded, and commit. If another write came between, load and try again."""
    while True:
        loaded = loader.loaded
        if key and loaded.used_key:
            return replay(key, loaded.used_key)
        with suppress(Conflict):
            try:
                decision = decide()
            except Refusal as refusal:
                _confirm(loader, loaded, refusal)
            return _commit(loader, decision, render(decision), key)
        loader.load()


def _commit(loader: Loader, decision: Decision, body: bytes, key: IdempotencyKey | None) -> Reply:
    shown, packed = decision.game.player, zlib.compress(body, level=1) if key else b""

    def write(connection: Connection, player: Player) -> Written[Reply]:
        if (player.public_id, player.name) != (shown.public_id, shown.name):
            raise Conflict
        game, changes = decision.save(connection, player)
        if key:
            used = UsedKey(key.fingerprint, packed, decision.existed)
            idempotency_keys.add(connection, player, game, key, used)
        return Written(Reply(body, decision.existed, bytes_kept=len(packed)), changes)

    return commit(loader.database, loader.caller._replace(player=shown), write)


def _confirm(loader: Loader, loaded: Loaded, refusal: Refusal) -> NoReturn:
    """A refusal waits for the lock too, since the write ahead of it may make it untrue."""

    def check(connection: Connection, _player: Player) -> Written[None]:
        _, game, used_key = loader.read(connection)
        raise refusal if (game, used_key) == (loaded.game, loaded.used_key) else Conflict

    if loaded.game:
        commit(loader.database, loader.caller, check)
    raise refusal


def replay(key: IdempotencyKey, used: UsedKey) -> Reply:
    if used.fingerprint != key.fingerprint:
        detail = "This Idempotency-Key was already used for a different request."
        raise Refusal(Code.IDEMPOTENCY_KEY_REUSED, detail)
    if used.packed_reply is None:
        raise no_such_game()
    return Reply(zlib.decompress(used.packed_reply), used.existed, replayed=True)
