"""First tries, and the leaderboard entries of those that were won."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, exists, func, insert, select, tuple_

from ..model import Game, Player, seconds_played
from .games import note_tried
from .history import Pair, has_pairs
from .players import PLAYER_COLUMNS, player_from
from .tables import first_tries, game_metadata, games, players
from .tables import leaderboard_entries as entries

Score = tuple[int, datetime, int]
"""What ranks an entry, lowest first: card moves, the time of finishing, the game's row number."""

_SCORE = entries.c["card_moves", "finished_at", "game_id"]
_ENTRIES = (
    select(*_SCORE, games.c.created_at, games.c.timed, *PLAYER_COLUMNS)
    .select_from(entries)
    .join(games, games.c.id == entries.c.game_id)
    .join(players, players.c.id == entries.c.player_id)
)


class Board(NamedTuple):
    """One leaderboard: a deal among an application's players or the guests, perhaps narrowed."""

    deal: int
    application_id: int | None
    metadata: Sequence[Pair] = ()


class Entry(NamedTuple):
    score: Score
    seconds: float | None
    player: Player


def take_first_try(connection: Connection, player: Player, deal: int) -> None:
    connection.execute(insert(first_tries), {"player_id": player.id, "deal": deal})
    note_tried(connection, player, [deal])


def enter(connection: Connection, game: Game, deal: int) -> None:
    row = {
        "game_id": game.id,
        "player_id": game.player.id,
        "community": game.player.application_id or 0,
        "deal": deal,
        "card_moves": game.head.card_moves,
        "finished_at": game.finished_at,
    }
    connection.execute(insert(entries), row)


def page(connection: Connection, board: Board, after: Score | None, limit: int) -> list[Entry]:
    query = _ENTRIES.where(*_on(board)).order_by(*_SCORE).limit(limit)
    if after:
        query = query.where(tuple_(*_SCORE) > after)
    return [_entry(row) for row in connection.execute(query)]


def entry_of(connection: Connection, board: Board, player: Player) -> Entry | None:
    query = _ENTRIES.where(entries.c.player_id == player.id, *_on(board))
    row = connection.execute(query).first()
    return None if row is None else _entry(row)


def rank_of(connection: Connection, board: Board, entry: Entry) -> int:
    ahead = select(func.count()).where(*_on(board), tuple_(*_SCORE) < entry.score)
    return connection.execute(ahead).scalar_one() + 1


def _on(board: Board) -> list[ColumnElement[Any]]:
    return [
        entries.c.community == (board.application_id or 0),
        entries.c.deal == board.deal,
        *_narrowing(board),
    ]


def _narrowing(board: Board) -> list[ColumnElement[Any]]:
    if board.application_id is None:
        return has_pairs(entries.c.game_id, board.metadata)
    # Naming the application lets PostgreSQL start from the pair's games, when they are the fewer.
    row = game_metadata.c
    ours = exists().where(
        row.game_id == entries.c.game_id, row.application_id == board.application_id
    )
    return [ours.where(row.key == key, row.value == value) for key, value in board.metadata]


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    seconds = seconds_played(row.created_at, row.finished_at, row.timed)
    return Entry((row.card_moves, row.finished_at, row.game_id), seconds, player_from(row))
