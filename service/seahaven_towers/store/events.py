"""A game's log of events, which is only ever appended to, and its hints."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, func, insert, select

from ..model import ChangeType, Event, EventType, Game, TakenHint
from . import marks
from .tables import events, hints

EVENT_COLUMNS = tuple(events.c[Event._fields])

_OF_GAME = select(*EVENT_COLUMNS).where(events.c.game_id == bindparam("game_id"))
_AT_VERSION = _OF_GAME.where(events.c.version == bindparam("version"))
_AFTER = (
    _OF_GAME.where(events.c.version > bindparam("after"))
    .order_by(events.c.version)
    .limit(bindparam("limit"))
)
# A new move drops every line but its own, so move N of the current line is the newest move N.
_NEWEST_OF_EACH_NUMBER = (
    select(func.max(events.c.version))
    .where(
        events.c.game_id == bindparam("game_id"),
        events.c.type == EventType.MOVE,
        events.c.moves.between(bindparam("first"), bindparam("last")),
    )
    .group_by(events.c.moves)
    .correlate(None)
)
_LINE = _OF_GAME.where(events.c.version.in_(_NEWEST_OF_EACH_NUMBER)).order_by(events.c.version)
_APPEND = insert(events)
_HINTS = (
    select(hints.c.version, hints.c.at)
    .where(hints.c.game_id == bindparam("game_id"))
    .order_by(hints.c.number)
)


def at_version(connection: Connection, game: Game, version: int) -> Event:
    values = {"game_id": game.id, "version": version}
    return Event(**connection.execute(_AT_VERSION, values).mappings().one())


def after(connection: Connection, game: Game, version: int, limit: int) -> list[Event]:
    values = {"game_id": game.id, "after": version, "limit": limit}
    return [Event(**row) for row in connection.execute(_AFTER, values).mappings()]


def line(connection: Connection, game: Game, first: int, last: int) -> list[Event]:
    """The moves numbered `first` to `last` on the current line, whose first move is 1."""
    values = {"game_id": game.id, "first": first, "last": min(last, game.head.moves)}
    return [Event(**row) for row in connection.execute(_LINE, values).mappings()]


def append(connection: Connection, game: Game, new: Sequence[Event]) -> None:
    if new:
        connection.execute(_APPEND, [{"game_id": game.id, **event._asdict()} for event in new])
        if new[-1] == game.head:  # The newest event is what makes a new game visible.
            marks.note(connection, ChangeType.GAME, game.public_id, game.player)


def hints_of(connection: Connection, game: Game) -> list[TakenHint]:
    return [TakenHint(**row) for row in connection.execute(_HINTS, {"game_id": game.id}).mappings()]


def append_hints(connection: Connection, game: Game, first: int, new: Sequence[TakenHint]) -> None:
    """Store hints under the numbers from `first` on. A game's first hint is number 1."""
    rows = [{"game_id": game.id, "number": n, **h._asdict()} for n, h in enumerate(new, first)]
    if rows:
        connection.execute(insert(hints), rows)
