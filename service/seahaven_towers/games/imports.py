"""Bringing a record in as a new game."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ..model import Event, EventType, Game, Player, Start, TakenHint, now
from ..players.callers import Caller
from ..refusals import Code, Refusal, invalid_field
from ..rules import Position
from ..store import (
    Connection,
    Database,
    DatabaseUnavailable,
    counted_imports,
    events,
    games,
    idle_guests,
)
from ..store.counted_imports import Hashes
from ..store.packing import pack_move, pack_position
from . import starts, timeline, writes
from .commands import Change
from .records import Record
from .visibility import no_such_game

PART = 300
"""How many events, and how many hints, one transaction stores."""

_CLOCK_SKEW = timedelta(hours=1)
_EARLIEST_COUNTED = datetime(1900, 1, 1, tzinfo=UTC)
"""Statistics turn each time into a local date, which fails near the year 1."""
_NO_ONE = Player(id=0, public_id="")


class StorePart(NamedTuple):
    """A part of an imported game. The last holds its newest event, which makes it visible."""

    game: Game
    start: Position
    log: Sequence[Event]
    hints: Sequence[TakenHint]
    first_hint: int
    counted_as: Hashes | None

    def apply(self, connection: Connection, player: Player) -> Change:
        if self.counted_as and (first := _first_import(connection, player, self.counted_as)):
            return Change(first, existed=True)
        game = self.game._replace(player=player)
        if game.id:
            _require_row(connection, game)
        else:
            game = games.add(connection, game, self.start)
        events.append(connection, game, self.log)
        events.append_hints(connection, game, self.first_hint, self.hints)
        if game.head in self.log:
            idle_guests.note_activity(connection, player)
            if self.counted_as:
                counted_imports.add(connection, game, self.counted_as)
        return Change(game)


class _FindFirstImport(NamedTuple):
    counted_as: Hashes

    def apply(self, connection: Connection, player: Player) -> Change:
        if first := _first_import(connection, player, self.counted_as):
            return Change(first, existed=True)
        raise no_such_game()  # Its player has been erased meanwhile.


class _DropIfUnfinished(NamedTuple):
    game: Game

    def apply(self, connection: Connection, player: Player) -> None:
        _require_row(connection, self.game)
        games.remove_unseen(connection, self.game)


@contextmanager
def last_part(
    database: Database, caller: Caller, record: Record, *, counted: bool
) -> Iterator[writes.Command[Change]]:
    """Check a record, store all but its last part, and give the command that ends the import."""
    game, (*log, head) = _replay(record)
    if counted and not record.id:
        raise invalid_field(
            "id", "A counted import needs one, to tell it from the player's others."
        )
    if counted and game.created_at < _EARLIEST_COUNTED:
        raise invalid_field("events.0.at", "A counted game must be from 1900 or later.")
    game, hashes = game._replace(counted=counted), _hashes(record) if counted else None

    def part(first: int, *more: Event) -> StorePart:
        share = slice(first, first + PART)
        some = [*log[share], *more]
        return StorePart(game, record.start, some, record.hints[share], first + 1, hashes)

    *early, last = range(0, max(len(log), len(record.hints), 1), PART)
    try:
        for first in early:
            stored = writes.run(database, caller, part(first))
            if hashes and stored.existed:
                yield _FindFirstImport(hashes)
                return
            game = stored.game
        yield part(last, head)
    finally:
        if game.id:  # The last part may have failed, or lost a race with its own retry.
            with suppress(Refusal, DatabaseUnavailable):
                writes.run(database, caller, _DropIfUnfinished(game))


def _first_import(connection: Connection, player: Player, hashes: Hashes) -> Game | None:
    earlier = counted_imports.find(connection, player, hashes.record_hash)
    if earlier is None:
        return None
    if earlier.game_id is None:
        raise Refusal(Code.NOT_FOUND, "This record was imported before, and its game was deleted.")
    if earlier.events_hash != hashes.events_hash:
        detail = f"A record with this id and other events was imported as game {earlier.game_id}."
        raise Refusal(Code.ALREADY_IMPORTED, detail)
    return games.find(connection, earlier.game_id)


def _hashes(record: Record) -> Hashes:
    """These are stored, so they must never change."""
    played = hashlib.sha256(pack_position(record.start))
    for kind, move, at in record.events:
        played.update(f"{kind} {at.isoformat()} ".encode() + (pack_move(move) if move else b""))
    return Hashes(hashlib.sha256(record.id.encode()).digest(), played.digest())


def _require_row(connection: Connection, game: Game) -> None:
    if not games.is_stored(connection, game):  # Its player has been erased meanwhile.
        raise no_such_game()


def _replay(record: Record) -> tuple[Game, list[Event]]:
    """Play a record through the rules, trusting nothing in it. The game has no player yet."""
    dealt, *actions = record.events
    if dealt.type is not EventType.DEAL:
        raise invalid_field("events.0.type", "The first event must be the deal.")
    _check_times(record)
    start = _checked_start(record)
    game = timeline.open_game(_NO_ONE, start, dealt.at, record.rules, record.metadata)
    log = [game.head]
    for index, event in enumerate(actions, 1):
        if event.type is EventType.DEAL:
            raise invalid_field(f"events.{index}.type", "Only the first event can be the deal.")
        with timeline.refusing_at(index):
            game = timeline.advance(game, event.move or event.type, event.at, log.__getitem__)
        log.append(game.head)

    if game.head.position != record.position:
        raise invalid_field("position", "The record's events do not lead to this position.")
    if game.status is not record.status:
        raise invalid_field("status", f"The record's events leave the game {game.status}.")
    for index, hint in enumerate(record.hints):
        if hint.version > game.head.version:
            raise invalid_field(f"hints.{index}.version", "The game never had this version.")
    updated_at = max([game.updated_at, *(hint.at for hint in record.hints)])
    game = game._replace(imported=True, timed=False, hints=len(record.hints), updated_at=updated_at)
    return game, log


def _checked_start(record: Record) -> Start:
    day = record.daily
    if day and not (starts.has_begun(day) and starts.daily_origin(day).deal == record.deal):
        raise invalid_field("daily", "The record's deal is not the deal of that day.")
    if record.deal is None:
        return Start(record.start)
    start = starts.numbered(record.deal, record.daily)
    if start.position != record.start:
        raise invalid_field("start", f"This is not the layout of deal {record.deal}.")
    return start


def _check_times(record: Record) -> None:
    latest = now() + _CLOCK_SKEW
    times = {"events": [e.at for e in record.events], "hints": [h.at for h in record.hints]}
    for field, series in times.items():
        previous = record.events[0].at
        for index, at in enumerate(series):
            if not previous <= at <= latest:
                message = "Times must be in order from the deal on, and not in the future."
                raise invalid_field(f"{field}.{index}.at", message)
            previous = at
