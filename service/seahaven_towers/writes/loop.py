"""Load, decide and commit, with optimistic concurrency and an idempotency key."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn, Protocol, TypeVar

import orjson

from ..model import Game, Player, Written
from ..model.refusals import Code, Refusal, RepeatedRefusal, no_such_game
from ..store import Conflict, Connection, application_idempotency_keys, idempotency_keys
from ..store.callers import Loaded
from ..store.idempotency_keys import IdempotencyKey, UsedKey
from .loading import Loader
from .transactions import commit_as_either

_BY_THE_GAME = {
    *(Code.ILLEGAL_MOVE, Code.NOTHING_TO_UNDO, Code.NOTHING_TO_REDO),
    *(Code.GAME_OVER, Code.GAME_TOO_LONG, Code.RACE_RUNNING),
}


class Write(Protocol):
    @property
    def player(self) -> Player | None:
        """The writer, as the reply shows them. None for an application's key alone."""

    @property
    def existed(self) -> bool:
        """The write would have made something, but found it there already."""

    def save(self, connection: Connection, player: Any) -> Written[Game] | Written[None]:
        """Gives the game whose deletion ends the reply. Raises `Conflict` if it no longer holds."""


AnyWrite = TypeVar("AnyWrite", bound=Write)


class Reply(NamedTuple):
    shown: dict[str, Any]
    body: bytes
    existed: bool
    replayed: bool = False
    bytes_kept: int = 0


def run(
    loader: Loader,
    key: IdempotencyKey | None,
    decide: Callable[[], AnyWrite],
    show: Callable[[AnyWrite], dict[str, Any]],
    render: Callable[[object], bytes],
    *,
    keeps_refusals: bool = False,
) -> Reply:
    """Decide on what is loaded, and commit. If another write came between, load and try again.

    With `keeps_refusals`, a refusal that depends on how the game stands uses the key up.
    """
    while True:
        loaded = loader.loaded
        if key and loaded.used_key:
            return _replay(key, loaded.used_key)
        with suppress(Conflict):
            try:
                decided = decide()
            except Refusal as refusal:
                is_kept = keeps_refusals and refusal.code in _BY_THE_GAME
                _confirm(loader, loaded, refusal, key if is_kept else None)
            shown = show(decided)
            return _commit(loader, decided, Reply(shown, render(shown), decided.existed), key)
        loader.load()


def _commit(loader: Loader, decided: Write, reply: Reply, key: IdempotencyKey | None) -> Reply:
    shown, application_id = decided.player, loader.caller.application_id
    packed = zlib.compress(reply.body, level=1) if key else b""

    def write(connection: Connection, player: Player | None) -> Written[Reply]:
        if player and shown and (player.public_id, player.name) != (shown.public_id, shown.name):
            raise Conflict
        game, changes = decided.save(connection, player)
        used = UsedKey(key.fingerprint if key else b"", packed, reply.existed)
        if key and player:
            idempotency_keys.add(connection, player, game, key, used)
        elif key and application_id:
            application_idempotency_keys.add(connection, application_id, key, used)
        return Written(reply._replace(bytes_kept=len(packed)), changes)

    return commit_as_either(loader.database, loader.caller._replace(player=shown), write)


def _confirm(
    loader: Loader, loaded: Loaded, refusal: Refusal, key: IdempotencyKey | None
) -> NoReturn:
    """A refusal waits for the lock too, since the write ahead of it may make it untrue."""

    def check(connection: Connection, player: Player | None) -> Written[None]:
        _, game, used_key = loader.read(connection)
        if (game, used_key) != (loaded.game, loaded.used_key):
            raise Conflict
        if key is None or player is None:
            raise refusal
        packed = zlib.compress(orjson.dumps([refusal.code, refusal.detail, refusal.facts]))
        used = UsedKey(key.fingerprint, packed, existed=False, refused=True)
        idempotency_keys.add(connection, player, game, key, used)
        return Written(None)

    if loaded.game:
        commit_as_either(loader.database, loader.caller, check)
    raise refusal


def _replay(key: IdempotencyKey, used: UsedKey) -> Reply:
    if used.fingerprint != key.fingerprint:
        detail = (
            "This Idempotency-Key was already used for a different request. Give each new request"
            " a new Idempotency-Key."
        )
        raise Refusal(Code.IDEMPOTENCY_KEY_REUSED, detail)
    if used.packed_reply is None:
        raise no_such_game()
    reply = zlib.decompress(used.packed_reply)
    if used.refused:
        code, detail, facts = orjson.loads(reply)
        raise RepeatedRefusal(Code(code), detail, **facts)
    return Reply(orjson.loads(reply), reply, used.existed, replayed=True)
