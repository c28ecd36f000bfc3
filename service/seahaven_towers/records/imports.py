"""Bringing a record in as a new game. A long one is stored in parts, and appears with the last."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ..games.saving import ExistingGame, GameWrite
from ..model import Event, Game, InParts, Origin, Player, Written, now
from ..model.refusals import Code, Refusal, invalid_field, no_such_game
from ..store import (
    Conflict,
    Connection,
    Database,
    DatabaseUnavailable,
    counted_imports,
    events,
    games,
    history,
    idle_guests,
    partial_imports,
)
from ..store.counted_imports import Hashes
from ..store.history import Filters
from ..store.packing import pack_move, pack_position
from ..writes.loading import Loader
from ..writes.transactions import commit
from .exports import Record, read_record
from .replaying import replay

PART = 300
"""How many events, and how many hints, one transaction stores."""
ABANDONED_AFTER = timedelta(minutes=10)

_EARLIEST_COUNTED = datetime(1900, 1, 1, tzinfo=UTC)
"""Statistics turn each time into a local date, which fails near the year 1."""


@dataclass(frozen=True)
class Part(GameWrite):
    record: Record
    log: Sequence[Event]
    first: int
    counted_as: Hashes | None

    @property
    def is_last(self) -> bool:
        return self.first + PART >= max(len(self.log) - 1, len(self.record.hints))

    def save(self, connection: Connection, player: Player) -> Written[Game]:
        game, part = self.game._replace(player=player), slice(self.first, self.first + PART)
        if self.counted_as and _counted_before(connection, player, self.record, self.counted_as):
            raise Conflict
        if not game.id:
            game = games.add(connection, game, self.record.start)
            partial_imports.add(connection, game)
        elif not partial_imports.renew(connection, game):  # Its player has been erased meanwhile.
            raise no_such_game()
        events.append(connection, game, self.log[:-1][part])
        events.append_hints(connection, game, self.first + 1, self.record.hints[part])
        if not self.is_last:
            return Written(game)
        events.append(connection, game, [game.head])
        partial_imports.finish(connection, game)
        idle_guests.note_activity(connection, player)
        if self.counted_as:
            counted_imports.add(connection, game, self.counted_as)
        return Written(game, [games.change_of(game)])


class Import:
    """Close it, so that the parts of an import that failed or was overtaken are removed."""

    def __init__(self, loader: Loader, record: Record, counted: bool) -> None:
        self._loader, self._record, self._counted = loader, record, counted
        self._stored: Game | None = None
        self._first = 0

    def last_part(self, origin: Origin | None) -> InParts[GameWrite]:
        """Check the record, and store all but the last part, unless an earlier call has."""
        database, caller, record = self._loader.database, self._loader.caller, self._record
        player = caller.player or caller.new_player()
        game, log = yield from replay(record, origin, player)
        if self._counted and not record.id:
            message = (
                "A record that is imported with `counted=true` must have an id. The server uses"
                " the id to recognise the record, so that the player's statistics count the game"
                " only once."
            )
            raise invalid_field("id", message)
        if self._counted and game.created_at < _EARLIEST_COUNTED:
            raise invalid_field(
                "events.0.at",
                "A game that is imported with `counted=true` must be dated 1900 or later.",
            )
        hashes = _hashes(record) if self._counted else None
        if hashes:
            with database.snapshot() as connection:  # The game may be deleted between two reads.
                if earlier := _counted_before(connection, player, record, hashes):
                    return ExistingGame(earlier, record.start)
        remove_abandoned(database, limit=2)  # More than this one can leave behind.
        while True:
            game = (self._stored or game)._replace(player=player, counted=self._counted)
            part = Part(game, record, log, self._first, hashes)
            if part.is_last:
                return part
            self._stored = commit(database, caller, part.save)
            self._first, player = self._first + PART, self._stored.player
            yield

    def close(self) -> None:
        if self._stored:
            _remove(self._loader.database, self._stored.player, self._stored.id)


def remove_abandoned(database: Database, limit: int | None = None) -> None:
    """Clear away what imports left that met a crash or a full disk."""
    with database.read() as connection:
        found = partial_imports.abandoned(connection, now() - ABANDONED_AFTER, limit)
    for game_id, player in found.items():
        _remove(database, player, game_id)


def _remove(database: Database, player: Player, game_id: int) -> None:
    def write(connection: Connection, _player: Player) -> Written[None]:
        partial_imports.remove_with_game(connection, game_id)
        return Written(None)

    with suppress(Refusal, DatabaseUnavailable):  # The player is gone, or a later call will do it.
        commit(database, player, write)


def _counted_before(
    connection: Connection, player: Player, record: Record, hashes: Hashes
) -> Game | None:
    """The game that an earlier import made of the record, or that the record was exported from."""
    earlier = counted_imports.find(connection, player, hashes.record_hash)
    if earlier and earlier.game_id is None:
        raise Refusal(
            Code.NOT_FOUND,
            "This record was imported before, and the game that was made from it has since been"
            " deleted. The record cannot be imported with `counted=true` again.",
        )
    game = games.find(connection, (earlier and earlier.game_id) or record.id)
    if game and not earlier:
        game = _counted_twin(connection, game) if game.player.id == player.id else None
    if game is None:
        return None
    known = earlier or _hashes(read_record(connection, game))
    if known.events_hash != hashes.events_hash:
        detail = (
            f"The server already has a record with this id, as game {game.public_id}, but that"
            " record has different events. If this is a different game, give its record a"
            " different id."
        )
        raise Refusal(Code.ALREADY_IMPORTED, detail, game=game)
    return game


def _counted_twin(connection: Connection, game: Game) -> Game | None:
    """The game itself, or for a plain import the counted game that it is a copy of."""
    if game.counted:
        return game
    dealt = Filters(since=game.created_at, until=game.created_at + timedelta(microseconds=1))
    twins = history.page(connection, ("player_id", game.player.id), dealt, None, PART)
    return next((each for each in twins if each.counted and each.origin == game.origin), None)


def _hashes(record: Record) -> Hashes:
    """These are stored, so they must never change."""
    played = hashlib.sha256(pack_position(record.start))
    for kind, move, at in record.events:
        played.update(f"{kind} {at.isoformat()} ".encode() + (pack_move(move) if move else b""))
    return Hashes(counted_imports.hash_of(record.id), played.digest())
