"""Reading the past: a caller's games, and the events of one."""

from ..model import Event, Game, Owner
from ..players.callers import Caller
from ..refusals import Code, Refusal
from ..store import Connection, Database, changes, events, history, members
from ..store.history import Bookmark, Filters
from .news import Awaited, game_topic
from .visibility import visible_game


def games_page(
    database: Database,
    caller: Caller,
    player_id: str | None,
    filters: Filters,
    after: Bookmark | None,
    limit: int,
) -> list[Game]:
    with database.read() as connection:
        owner = _owner(connection, caller, player_id)
        return history.page(connection, owner, filters, after, limit) if owner else []


def line_page(
    database: Database, caller: Caller | None, game_id: str, after: int, limit: int
) -> list[Event]:
    """Moves of the current line, from the one after number `after`."""
    with database.snapshot() as connection:
        game = visible_game(connection, caller, game_id)
        if after >= game.head.moves:
            return []
        return events.line(connection, game, after + 1, after + limit)


def events_page(
    database: Database, caller: Caller | None, game_id: str, after: int, limit: int
) -> tuple[list[Event], Awaited | None]:
    """Events after a version. If there are none yet but may be, what to wait for too."""
    with database.read() as connection:
        seen = changes.head(connection).number  # First, so that no move can slip in between.
        game = visible_game(connection, caller, game_id)
        missed = game.head.version - after
        if missed > 1:
            return events.after(connection, game, after, min(limit, missed)), None
    if missed == 1:  # As for each watcher of a move.
        return [game.head], None
    return [], Awaited(game_topic(game_id), seen) if game.playing else None


def event_at(database: Database, caller: Caller | None, game_id: str, version: int | None) -> Event:
    """The event of a version, or the newest."""
    with database.snapshot() as connection:
        game = visible_game(connection, caller, game_id)
        if version is None:
            return game.head
        if version > game.head.version:
            raise Refusal(Code.NOT_FOUND, f"The game is only at version {game.head.version}.")
        return events.at_version(connection, game, version)


def _owner(connection: Connection, caller: Caller, player_id: str | None) -> Owner | None:
    if player_id is None:
        return caller.owner
    found = members.find(connection, player_id)
    return ("player_id", found.player.id) if found and caller.speaks_for(found.player) else None
