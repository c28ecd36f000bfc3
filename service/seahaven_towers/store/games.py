"""Games: one row each, read together with the player and the newest event."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from ..model import Game, Origin, Player
from ..rules import Position, Rules
from .events import EVENT_COLUMNS, event_from
from .players import PLAYER_COLUMNS
from .tables import events, first_tries, game_metadata, games, head_of_game, idempotency_keys
from .tables import players as players_table

_SAME_NAME = (
    *("public_id", "metadata", "public", "imported", "status"),
    *("total_moves", "undos", "restarts", "hints", "timed", "first_try"),
    *("created_at", "updated_at", "finished_at"),
)
"""The fields of `Game` that are a column each."""

_PLAYER_END = len(PLAYER_COLUMNS)
_EVENT_END = _PLAYER_END + len(EVENT_COLUMNS)

WHOLE_GAMES = select(
    *PLAYER_COLUMNS,
    *EVENT_COLUMNS,
    *games.c["id", "deal", "daily", "winnable", "difficulty", "sequence_moves", "autoplay"],
    first_tries.c.player_id,
    *games.c[_SAME_NAME],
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
_START = select(games.c.start).where(games.c.id == bindparam("game_id"))
_ADD = insert(games).returning(games.c.id)
_CHANGE = update(games).where(games.c.id == bindparam("game_id"))
_TRIED = select(first_tries.c.player_id).where(
    first_tries.c.player_id == bindparam("player_id"), first_tries.c.deal == bindparam("deal")
)


def game_from(row: Sequence[Any]) -> Game:
    number, deal, daily, winnable, difficulty, sequences, autoplay, tried, *rest = row[_EVENT_END:]
    return Game(
        id=number,
        player=Player(*row[:_PLAYER_END]),
        head=event_from(row[_PLAYER_END:_EVENT_END]),
        origin=deal and Origin(deal=deal, daily=daily, winnable=winnable, difficulty=difficulty),
        rules=Rules(sequence_moves=sequences, autoplay=autoplay),
        deal_tried=tried is not None,
        **dict(zip(_SAME_NAME, rest, strict=True)),
    )


def find(connection: Connection, public_id: str) -> Game | None:
    row = connection.execute(_BY_PUBLIC_ID, {"public_id": public_id}).first()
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
        **_changeable(game),
    }
    tried = None
    if origin := game.origin:
        row.update(deal=origin.deal, daily=origin.daily)
        row.update(winnable=origin.winnable, difficulty=origin.difficulty)
        tried = connection.scalar(_TRIED, {"player_id": game.player.id, "deal": origin.deal})
    game = replace(game, id=connection.execute(_ADD, row).scalar_one(), deal_tried=bool(tried))
    _index_metadata(connection, game)
    return game


def save(connection: Connection, before: Game, after: Game) -> None:
    """Write what differs. SQLite rewrites the index of every column that an UPDATE names."""
    old = _changeable(before)
    changes = {name: value for name, value in _changeable(after).items() if value != old[name]}
    if changes:
        connection.execute(_CHANGE, {"game_id": after.id, **changes})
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


def _changeable(game: Game) -> dict[str, Any]:
    values = {name: getattr(game, name) for name in _SAME_NAME}
    return values | {"version": game.head.version, "hinted": game.hints > 0}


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
