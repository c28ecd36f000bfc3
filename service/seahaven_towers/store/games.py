"""Games: one row each, read together with the player and the newest event."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, update

from ..model import ChangeType, Event, Game, Origin, Player, Status
from ..rules import Position, Rules
from . import marks
from .events import EVENT_COLUMNS
from .players import PLAYER_COLUMNS, player_from
from .tables import (
    counted_imports,
    events,
    first_tries,
    game_metadata,
    games,
    head_of_game,
    idempotency_keys,
    unindexed,
)
from .tables import players as players_table

_OWN_NAMES = tuple(name for name in Game._fields if name in games.c)
"""The fields of `Game` that are a column each."""
_event_fields, _origin_fields = attrgetter(*Event._fields), attrgetter(*Origin._fields)

WHOLE_GAMES = select(
    *PLAYER_COLUMNS,
    *EVENT_COLUMNS,
    *games.c[*Origin._fields, "sequence_moves", "autoplay"],
    *games.c[_OWN_NAMES],
    first_tries.c.player_id.is_not(None).label("deal_tried"),
).select_from(
    games.join(players_table)
    .join(events, head_of_game)
    .outerjoin(
        first_tries,
        (first_tries.c.player_id == games.c.player_id) & (first_tries.c.deal == games.c.deal),
    )
)
"""Selects the rows that `game_from` takes."""

_BY_PUBLIC_ID = WHOLE_GAMES.where(games.c.public_id == bindparam("public_id"))
_BY_PUBLIC_IDS = WHOLE_GAMES.where(games.c.public_id.in_(bindparam("public_ids")))
_START = select(games.c.start).where(games.c.id == bindparam("game_id"))
_ADD = insert(games).returning(games.c.id)
_CHANGE = update(games).where(games.c.id == bindparam("game_id"))
_TRIED = select(first_tries.c.player_id).where(
    first_tries.c.player_id == bindparam("player_id"), first_tries.c.deal == bindparam("deal")
)
_HOPING_TO_RANK = select(games.c.public_id).where(
    games.c.player_id == bindparam("player_id"),
    games.c.deal.in_(bindparam("deals")),
    unindexed((games.c.status == Status.PLAYING) & ~games.c.hinted & ~games.c.imported),
)


def game_from(row: Row[*tuple[Any, ...]]) -> Game:
    return Game(
        player=player_from(row),
        head=Event._make(_event_fields(row)),
        origin=Origin._make(_origin_fields(row)) if row.deal else None,
        rules=Rules(sequence_moves=row.sequence_moves, autoplay=row.autoplay),
        deal_tried=row.deal_tried,
        **{name: getattr(row, name) for name in _OWN_NAMES},
    )


def find(connection: Connection, public_id: str) -> Game | None:
    row = connection.execute(_BY_PUBLIC_ID, {"public_id": public_id}).first()
    return None if row is None else game_from(row)


def find_all(connection: Connection, public_ids: Sequence[str]) -> dict[str, Game]:
    rows = (
        connection.execute(_BY_PUBLIC_IDS, {"public_ids": public_ids}).all() if public_ids else ()
    )
    return {row.public_id: game_from(row) for row in rows}


def is_stored(connection: Connection, game: Game) -> bool:
    """Whether the game has a row, with all its events or not."""
    return bool(connection.scalar(select(exists().where(games.c.id == game.id))))


def start_of(connection: Connection, game: Game) -> Position:
    start: Position = connection.execute(_START, {"game_id": game.id}).scalar_one()
    return start


def add(connection: Connection, game: Game, start: Position) -> Game:
    """Store a new game, less its events, and return it as `find` would."""
    row = {
        "player_id": game.player.id,
        "application_id": game.player.application_id,
        "start": start,
        "sequence_moves": game.rules.sequence_moves,
        "autoplay": game.rules.autoplay,
        "version": game.head.version,
        "hinted": game.hints > 0,
        "played": game.total_moves > 0,
        **{name: getattr(game, name) for name in _OWN_NAMES if name != "id"},
    }
    tried = None
    if origin := game.origin:
        row.update(origin._asdict())
        tried = connection.scalar(_TRIED, {"player_id": game.player.id, "deal": origin.deal})
    game = game._replace(id=connection.execute(_ADD, row).scalar_one(), deal_tried=bool(tried))
    _index_metadata(connection, game)
    return game


def save(connection: Connection, before: Game, after: Game) -> None:
    """Write what differs. SQLite rewrites the index of every column that an UPDATE names."""
    fields = zip(Game._fields, before, after, strict=True)
    changes: dict[str, Any] = {
        name: new for name, old, new in fields if new != old and name in _OWN_NAMES
    }
    changes["version"] = after.head.version
    if "hints" in changes:
        changes["hinted"] = True
    if after.total_moves and not before.total_moves:
        changes["played"] = True
    connection.execute(_CHANGE, {"game_id": after.id, **changes})
    marks.note(connection, ChangeType.GAME, after.public_id, after.player)
    if "metadata" in changes:
        connection.execute(delete(game_metadata).where(game_metadata.c.game_id == after.id))
        _index_metadata(connection, after)


def note_tried(connection: Connection, player: Player, deals: Sequence[int]) -> None:
    """A first try ends `ranked` on the player's other games of its deal."""
    for public_id in connection.scalars(_HOPING_TO_RANK, {"player_id": player.id, "deals": deals}):
        marks.note(connection, ChangeType.GAME, public_id, player)


def remove(connection: Connection, player: Player, game_ids: Sequence[int]) -> None:
    replies = update(idempotency_keys).where(idempotency_keys.c.game_id.in_(game_ids))
    connection.execute(replies.values(game_id=None, reply=None))
    imports = update(counted_imports).where(counted_imports.c.game_id.in_(game_ids))
    connection.execute(imports.values(game_id=None, events_hash=None))
    gone = delete(games).where(games.c.id.in_(game_ids)).returning(games.c.public_id)
    for public_id in connection.scalars(gone):
        marks.note(connection, ChangeType.GAME_DELETED, public_id, player)


def remove_unseen(connection: Connection, game: Game) -> None:
    """Drop a game that never got its newest event, and so is in no feed."""
    connection.execute(delete(games).where(games.c.id == game.id, ~exists().where(head_of_game)))


def sizes_of_some(connection: Connection, player: Player, limit: int) -> dict[int, int]:
    """About how many rows each of some of the player's games takes up, by its row number."""
    query = select(*games.c["id", "version", "hints"]).where(games.c.player_id == player.id)
    rows = connection.execute(query.limit(limit))
    return {row.id: row.version + 1 + row.hints for row in rows}


def _index_metadata(connection: Connection, game: Game) -> None:
    shared = {
        "game_id": game.id,
        "player_id": game.player.id,
        "application_id": game.player.application_id,
        "created_at": game.created_at,
    }
    rows = [{"key": key, "value": value, **shared} for key, value in game.metadata.items()]
    if rows:
        connection.execute(insert(game_metadata), rows)
