"""Games: one row each, read together with the player and the newest event."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from ..model import Event, Game, Origin, Player
from ..rules import Position, Rules
from .events import EVENT_COLUMNS
from .players import PLAYER_COLUMNS
from .prepared import Prepared
from .tables import events, first_tries, game_metadata, games, head_of_game, idempotency_keys
from .tables import players as players_table

_OWN_NAMES = Game._fields[Game._fields.index("public_id") : Game._fields.index("deal_tried")]
"""The fields of `Game` that are a column each."""
_RULES = {
    (runs, autoplay): Rules(sequence_moves=runs, autoplay=autoplay)
    for runs in (False, True)
    for autoplay in (False, True)
}

_PLAYER_END = len(PLAYER_COLUMNS)
_EVENT_END = _PLAYER_END + len(EVENT_COLUMNS)

WHOLE_GAMES = select(
    *PLAYER_COLUMNS,
    *EVENT_COLUMNS,
    *games.c["deal", "daily", "winnable", "difficulty", "sequence_moves", "autoplay"],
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

_BY_PUBLIC_ID = Prepared(WHOLE_GAMES.where(games.c.public_id == bindparam("public_id")))
_START = select(games.c.start).where(games.c.id == bindparam("game_id"))
_ADD = insert(games).returning(games.c.id)
_CHANGE = Prepared(update(games).where(games.c.id == bindparam("game_id")))
_TRIED = select(first_tries.c.player_id).where(
    first_tries.c.player_id == bindparam("player_id"), first_tries.c.deal == bindparam("deal")
)


def game_from(row: Sequence[Any]) -> Game:
    deal, daily, winnable, difficulty, runs, autoplay, *rest = row[_EVENT_END:]
    origin = deal and Origin(deal, daily, winnable, difficulty)
    player, head = Player(*row[:_PLAYER_END]), Event(*row[_PLAYER_END:_EVENT_END])
    return Game(player, head, origin, _RULES[runs, autoplay], *rest)


def find(connection: Connection, public_id: str) -> Game | None:
    row = _BY_PUBLIC_ID.run(connection, {"public_id": public_id})
    return None if row is None else game_from(row)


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
        **{name: getattr(game, name) for name in _OWN_NAMES if name != "id"},
    }
    tried = None
    if origin := game.origin:
        row.update(deal=origin.deal, daily=origin.daily)
        row.update(winnable=origin.winnable, difficulty=origin.difficulty)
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
    _CHANGE.run(connection, {"game_id": after.id, **changes})
    if "metadata" in changes:
        connection.execute(delete(game_metadata).where(game_metadata.c.game_id == after.id))
        _index_metadata(connection, after)


def remove(connection: Connection, game_ids: Sequence[int]) -> None:
    replies = update(idempotency_keys).where(idempotency_keys.c.game_id.in_(game_ids))
    connection.execute(replies.values(game_id=None, reply=None))
    connection.execute(delete(games).where(games.c.id.in_(game_ids)))


def some_ids_of(connection: Connection, player: Player, limit: int) -> Sequence[int]:
    query = select(games.c.id).where(games.c.player_id == player.id).limit(limit)
    return connection.scalars(query).all()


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
