"""Records: a whole game in a form that can be carried to another server."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from ..model import Event, EventType, Game, Status, TakenHint
from ..players.callers import Caller
from ..rules import Move, Position, Rules
from ..store import Connection, Database, events, games
from ..store.history import Filters
from . import history
from .visibility import private_game
from .work import Work

FORMAT = 1

_EXPORT_PAGE = 100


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


def record_of(database: Database, caller: Caller, game_id: str, work: Work) -> Record:
    with database.snapshot() as connection:
        game = private_game(connection, caller, game_id)
        work.events(game.head.version + game.hints)
        return _read(connection, game)


def export(
    database: Database, caller: Caller, player_id: str | None, filters: Filters
) -> Iterator[Record]:
    """One record at a time. No connection is held while the reader has its turn."""
    after = None
    while page := history.games_page(database, caller, player_id, filters, after, _EXPORT_PAGE):
        after = filters.bookmark(page[-1])
        game_ids = [listed.public_id for listed in page]
        page.clear()  # A slow reader would keep it all in memory.
        for game_id in game_ids:
            with database.snapshot() as connection:
                game = games.find(connection, game_id)  # It may have moved on, or gone.
                record = game and _read(connection, game)
            if record:
                yield record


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


def _read(connection: Connection, game: Game) -> Record:
    log = events.after(connection, game, -1, game.head.version + 1)
    hints = events.hints_of(connection, game) if game.hints else []
    return as_record(game, games.start_of(connection, game), log, hints)
