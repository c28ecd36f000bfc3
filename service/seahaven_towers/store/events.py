"""A game's log of events, and its hints.

Both are only ever appended to, so a game that was loaded earlier can be read as it stood then.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, bindparam, func, insert, select

from ..model import Event, EventType, Game, TakenHint
from ..model.refusals import no_such_game
from .schema import events, hints

EVENT_COLUMNS = tuple(events.c[Event._fields])

_OF_GAME = (
    select(*EVENT_COLUMNS)
    .where(events.c.game_id == bindparam("game_id"))
    .order_by(events.c.version)
)
_BETWEEN = _OF_GAME.where(events.c.version.between(bindparam("first"), bindparam("last")))
# A new move drops every line but its own, so move N of the current line is the newest move N.
_NEWEST_OF_EACH_NUMBER = (
    select(func.max(events.c.version))
    .where(
        events.c.game_id == bindparam("game_id"),
        events.c.version <= bindparam("head"),
        events.c.type == EventType.MOVE,
        events.c.moves.between(bindparam("first"), bindparam("last")),
    )
    .group_by(events.c.moves)
    .correlate(None)
)
_LINE = _OF_GAME.where(events.c.version.in_(_NEWEST_OF_EACH_NUMBER))
_of_games = events.c.game_id.in_(bindparam("game_ids"))
_LOGS = select(events.c.game_id, *EVENT_COLUMNS).where(_of_games).order_by(*events.primary_key)
_APPEND = insert(events)
_HINTS = (
    select(hints.c.version, hints.c.at)
    .where(hints.c.game_id == bindparam("game_id"))
    .order_by(hints.c.number)
)


def at_version(connection: Connection, game: Game, version: int) -> Event:
    return between(connection, game, version, version)[0]


def between(connection: Connection, game: Game, first: int, last: int) -> list[Event]:
    return _read(connection, _BETWEEN, game, first, min(last, game.head.version))


def line(connection: Connection, game: Game, first: int, last: int) -> list[Event]:
    """The moves numbered `first` to `last` on the current line, whose first move is 1."""
    return _read(connection, _LINE, game, first, min(last, game.head.moves))


def _read(
    connection: Connection, query: Select[Any], game: Game, first: int, last: int
) -> list[Event]:
    values = {"game_id": game.id, "head": game.head.version, "first": first, "last": last}
    found = list(map(Event._make, connection.execute(query, values))) if first <= last else []
    if len(found) <= last - first:  # It has been deleted since.
        raise no_such_game()
    return found


def logs_of(connection: Connection, games: Sequence[Game]) -> dict[int, list[Event]]:
    """By row number. Read it in the snapshot that the games came from."""
    logs: dict[int, list[Event]] = {game.id: [] for game in games}
    for game_id, *fields in connection.execute(_LOGS, {"game_ids": list(logs)}):
        logs[game_id].append(Event._make(fields))
    return logs


def append(connection: Connection, game: Game, new: Sequence[Event]) -> None:
    if new:
        connection.execute(_APPEND, [{"game_id": game.id, **event._asdict()} for event in new])


def hints_of(connection: Connection, game: Game) -> list[TakenHint]:
    rows = connection.execute(_HINTS, {"game_id": game.id}) if game.hints else ()
    return list(map(TakenHint._make, rows))[: game.hints]


def append_hints(connection: Connection, game: Game, first: int, new: Sequence[TakenHint]) -> None:
    """Store hints under the numbers from `first` on. A game's first hint is number 1."""
    rows = [{"game_id": game.id, "number": n, **h._asdict()} for n, h in enumerate(new, first)]
    if rows:
        connection.execute(insert(hints), rows)
