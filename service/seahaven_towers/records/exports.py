"""Records: a whole game in a form that can be carried to another server."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from ..games import history
from ..model import Caller, Event, EventType, Game, Status, TakenHint
from ..rules import Move, Position, Rules
from ..store import Connection, Database, events, games
from ..store.history import Filters
from ..writes.loading import require_same_caller

FORMAT = 1

_EXPORT_PAGE = 20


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


def record_of(database: Database, game: Game) -> Record:
    with database.snapshot() as connection:
        return read_record(connection, game)


def export(
    database: Database, caller: Caller, player_id: str | None, filters: Filters
) -> Iterator[Record]:
    """One record at a time, with no connection held between two. It fails if the caller ends."""

    def read(game_id: str | None) -> Record | None:
        with database.snapshot() as connection:
            game = require_same_caller(connection, caller, game_id)
            return game and read_record(connection, game)  # It may have moved on, or gone.

    after = None
    while page := history.games_page(database, caller, player_id, filters, after, _EXPORT_PAGE):
        after = filters.sort_key(page[-1])
        game_ids = [listed.public_id for listed in page]
        page.clear()  # A slow reader would keep it all in memory.
        yield from filter(None, map(read, game_ids))
    read(None)  # A merge or an erasure may be why the list has ended.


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


def read_record(connection: Connection, game: Game) -> Record:
    log, hints = (
        events.between(connection, game, 0, game.head.version),
        events.hints_of(connection, game),
    )
    return as_record(game, games.start_of(connection, game), log, hints)
