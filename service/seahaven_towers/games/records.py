"""Records: a whole game in a form that can be carried to another server."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from ..model import Event, EventType, Game, Player, Status, TakenHint, now
from ..players.callers import Caller
from ..refusals import invalid_field
from ..rules import Move, Position, Rules
from ..store import Connection, Database, events, games
from ..store.history import Filters
from . import history, starts, timeline
from .visibility import private_game

FORMAT = 1

_EXPORT_PAGE = 100
_CLOCK_SKEW = timedelta(hours=1)
_NO_ONE = Player(id=0, public_id="")


class RecordedEvent(NamedTuple):
    type: EventType
    move: Move | None
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    id: str
    external_id: str | None
    deal: int | None
    daily: date | None
    start: Position
    rules: Rules
    metadata: Mapping[str, str]
    hints: Sequence[TakenHint]
    events: Sequence[RecordedEvent]
    status: Status
    position: Position


class Replay(NamedTuple):
    """A record that has been checked, as a game that has no player yet."""

    record: Record
    game: Game
    log: Sequence[Event]


def record_of(database: Database, caller: Caller, game_id: str) -> Record:
    with database.snapshot() as connection:
        return _read(connection, private_game(connection, caller, game_id))


def export(
    database: Database, caller: Caller, player_id: str | None, filters: Filters
) -> Iterator[Record]:
    """One record at a time. No connection is held while the reader has its turn."""
    after = None
    while page := history.games_page(database, caller, player_id, filters, after, _EXPORT_PAGE):
        for listed in page:
            with database.snapshot() as connection:
                game = games.find(connection, listed.public_id)  # It may have moved on, or gone.
                record = game and _read(connection, game)
            if record:
                yield record
        after = history.bookmark(page[-1])


def as_record(
    game: Game, start: Position, log: Sequence[Event], hints: Sequence[TakenHint]
) -> Record:
    return Record(
        id=game.public_id,
        external_id=game.player.external_id,
        deal=game.origin.deal if game.origin else None,
        daily=game.origin.daily if game.origin else None,
        start=start,
        rules=game.rules,
        metadata=game.metadata,
        hints=hints,
        events=[RecordedEvent(event.type, event.move, event.at) for event in log],
        status=game.status,
        position=game.head.position,
    )


def replay(record: Record) -> Replay:
    """Play a record through the rules, trusting nothing in it. Searches, so hold no transaction."""
    dealt, *actions = record.events
    if dealt.type is not EventType.DEAL:
        raise invalid_field("events.0.type", "The first event must be the deal.")
    _check_times(record)
    game = timeline.open_game(
        _NO_ONE,
        record.start,
        dealt.at,
        origin=_checked_start(record).origin,
        rules=record.rules,
        metadata=record.metadata,
    )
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
    game = game._replace(imported=True, hints=len(record.hints), updated_at=updated_at)
    return Replay(record, game, log)


def store(connection: Connection, player: Player, replayed: Replay) -> Game:
    game = games.add(connection, replayed.game._replace(player=player), replayed.record.start)
    events.append(connection, game, replayed.log)
    events.append_hints(connection, game, replayed.record.hints)
    return game


def _read(connection: Connection, game: Game) -> Record:
    log = events.after(connection, game, -1, game.head.version + 1)
    hints = events.hints_of(connection, game) if game.hints else []
    return as_record(game, games.start_of(connection, game), log, hints)


def _checked_start(record: Record) -> starts.Start:
    day = record.daily
    if day and not (starts.has_begun(day) and starts.daily_origin(day).deal == record.deal):
        raise invalid_field("daily", "The record's deal is not the deal of that day.")
    if record.deal is None:
        return starts.Start(record.start)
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
