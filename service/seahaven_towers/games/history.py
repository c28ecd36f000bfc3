"""Reading the past: a caller's games, and the events of one."""

from ..model import Event, Game
from ..players.callers import Caller
from ..refusals import Code, Refusal
from ..store import Connection, Database, events, history, players
from ..store.history import Bookmark, Filters, Owner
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


def bookmark(game: Game) -> Bookmark:
    return game.created_at, game.id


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
) -> list[Event]:
    with database.snapshot() as connection:
        return events.after(connection, visible_game(connection, caller, game_id), after, limit)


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
    if player_id is not None:
        player = players.by_public_id(connection, player_id)
        return ("player_id", player.id) if player and caller.speaks_for(player) else None
    if caller.is_whole_application and caller.application_id:
        return "application_id", caller.application_id
    return ("player_id", caller.player.id) if caller.player else None
