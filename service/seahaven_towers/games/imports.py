"""Bringing a record in as a new game."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import NamedTuple

from ..model import Event, EventType, Game, Player, Start, TakenHint, now
from ..players.callers import Caller
from ..refusals import Refusal, invalid_field
from ..rules import Position
from ..store import Connection, Database, DatabaseUnavailable, events, games
from . import starts, timeline, writes
from .commands import Change
from .records import Record
from .visibility import no_such_game

PART = 300
"""How many events, and how many hints, one transaction stores."""

_CLOCK_SKEW = timedelta(hours=1)
_NO_ONE = Player(id=0, public_id="")


class StorePart(NamedTuple):
    """A part of an imported game. The last holds its newest event, which makes it visible."""

    game: Game
    start: Position
    log: Sequence[Event]
    hints: Sequence[TakenHint]
    first_hint: int

    def apply(self, connection: Connection, player: Player) -> Change:
        game = self.game._replace(player=player)
        if game.id:
            _require_row(connection, game)
        else:
            game = games.add(connection, game, self.start)
        events.append(connection, game, self.log)
        events.append_hints(connection, game, self.first_hint, self.hints)
        return Change(game)


class _DropIfUnfinished(NamedTuple):
    game: Game

    def apply(self, connection: Connection, player: Player) -> None:
        _require_row(connection, self.game)
        if games.find(connection, self.game.public_id) is None:
            games.remove(connection, [self.game.id])


@contextmanager
def last_part(database: Database, caller: Caller, record: Record) -> Iterator[StorePart]:
    """Check a record, store all but its last part, and give the command that stores that."""
    game, (*log, head) = _replay(record)

    def part(first: int, *more: Event) -> StorePart:
        share = slice(first, first + PART)
        return StorePart(game, record.start, [*log[share], *more], record.hints[share], first + 1)

    *early, last = range(0, max(len(log), len(record.hints), 1), PART)
    try:
        for first in early:
            game = writes.run(database, caller, part(first)).game
        yield part(last, head)
    finally:
        if game.id:  # The last part may have failed, or lost a race with its own retry.
            with suppress(Refusal, DatabaseUnavailable):
                writes.run(database, caller, _DropIfUnfinished(game))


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
    return game._replace(imported=True, hints=len(record.hints), updated_at=updated_at), log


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
