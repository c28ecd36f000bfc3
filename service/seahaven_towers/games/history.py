"""Reading the past: a caller's games, and the events of one."""

from ..feed.notifications import Subscription, game_topic
from ..model import Caller, Event, Game, Owner
from ..model.refusals import Code, Refusal
from ..store import Database, changes, events, games, history, members
from ..store.history import Filters, SortKey
from .visibility import visible_game


def games_page(
    database: Database,
    caller: Caller,
    player_id: str | None,
    filters: Filters,
    after: SortKey | None,
    limit: int,
) -> list[Game]:
    owner = owner_for(database, caller, player_id)
    with database.read() as connection:
        return history.page(connection, owner, filters, after, limit) if owner else []


def owner_for(database: Database, caller: Caller, player_id: str | None) -> Owner | None:
    """Whose games the caller is asking for. None if they can have none."""
    if player_id is None:
        return caller.owner
    with database.read() as connection:
        found = members.find(connection, player_id)
    return ("player_id", found.player.id) if found and caller.speaks_for(found.player) else None


def line_page(database: Database, game: Game, after: int, limit: int) -> list[Event]:
    """Moves of the current line, from the one after number `after`."""
    with database.read() as connection:
        return events.line(connection, game, after + 1, after + limit)


def events_page(
    database: Database, caller: Caller | None, game: Game, after: int, limit: int
) -> tuple[list[Event], Subscription | None]:
    """Events after a version. If there are none yet but may be, what to wait for too."""
    if game.head.version == after + 1:  # As for each watcher of a move.
        return [game.head], None
    if game.head.version <= after:
        with database.read() as connection:
            seen = changes.head(connection).number
            # Read again, since a move that came before `seen` would wake no one.
            found = games.find(connection, game.public_id)
        game = visible_game(database, caller, found, if_public=True)
        if game.playing and game.head.version <= after:
            return [], Subscription(game_topic(game.public_id), seen)
    with database.read() as connection:
        return events.between(connection, game, after + 1, after + limit), None


def event_at(database: Database, game: Game, version: int | None) -> Event:
    """The event of a version, or the newest."""
    if version is None:
        return game.head
    if version > game.head.version:
        raise Refusal(
            Code.NOT_FOUND,
            f"The game has no version {version}. Its newest version is {game.head.version}.",
        )
    with database.read() as connection:
        return events.at_version(connection, game, version)
