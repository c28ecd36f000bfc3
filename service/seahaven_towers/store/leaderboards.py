"""Reading leaderboards. A hidden player's entries stay stored, and every query leaves them out."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, func, select, tuple_

from ..model import DealId, Player, seconds_played
from .history import Pair, has_pairs
from .players import PLAYER_COLUMNS, player_from
from .schema import games, has_deal, leaderboard_metadata, players
from .schema import leaderboard_entries as entries

Score = tuple[int, datetime, int]
"""What ranks an entry, lowest first: card moves, the time of finishing, the game's row number."""

SCORE = ("card_moves", "finished_at", "game_id")


class Board(NamedTuple):
    """One leaderboard: a deal among an application's players or the guests, perhaps narrowed."""

    deal: DealId
    application_id: int | None
    metadata: Sequence[Pair] = ()


class Entry(NamedTuple):
    score: Score
    seconds: float | None
    player: Player
    game_id: str


def rows_of(board: Board) -> tuple[Table, list[ColumnElement[Any]]]:
    """The table that has a row for each of a board's entries, and what picks those rows out.

    The first pair's index is walked, and the other pairs thin it out.
    """
    table, narrowing = entries, []
    if board.metadata:
        table, ((key, value), *others) = leaderboard_metadata, board.metadata
        narrowing = [table.c.key == key, table.c.value == value]
        narrowing += has_pairs(table.c.game_id, others)
    community = board.application_id or 0
    return table, [table.c.community == community, has_deal(table, board.deal), *narrowing]


def hidden_players(application_id: int | None) -> Select[int]:
    ours = players.c.application_id == application_id
    return select(players.c.id).where(ours, players.c.hidden).correlate(None)


def page(connection: Connection, board: Board, after: Score | None, limit: int) -> list[Entry]:
    table, on_board = rows_of(board)
    score = table.c[SCORE]
    query = _shown(table).where(*on_board, *([tuple_(*score) > after] if after else []))
    return list(map(_entry, connection.execute(query.order_by(*score).limit(limit))))


def just_ahead(connection: Connection, board: Board, entry: Entry, limit: int) -> list[Entry]:
    """The entries that come last before one, best first."""
    table, on_board = rows_of(board)
    score = table.c[SCORE]
    query = _shown(table).where(*on_board, tuple_(*score) < entry.score)
    rows = connection.execute(query.order_by(*(part.desc() for part in score)).limit(limit))
    return list(map(_entry, rows))[::-1]


def entry_of(connection: Connection, board: Board, player: Player) -> Entry | None:
    query = _shown(entries).where(entries.c.player_id == player.id, *_among_own(board))
    row = connection.execute(query).first()
    return None if row is None else _entry(row)


def rank_of(connection: Connection, board: Board, entry: Entry) -> int:
    """Counts all who are ahead in an index alone, and takes away the few who are hidden."""
    table, on_board = rows_of(board)
    ahead = select(func.count()).where(*on_board, tuple_(*table.c[SCORE]) < entry.score)
    hidden = select(func.count()).where(
        entries.c.player_id.in_(hidden_players(board.application_id)),
        tuple_(*entries.c[SCORE]) < entry.score,
        *_among_own(board),
    )
    rank = ahead.scalar_subquery() - hidden.scalar_subquery() + 1
    return int(connection.execute(select(rank)).scalar_one())


def _among_own(board: Board) -> list[ColumnElement[Any]]:
    """What picks a board's entry out of those of one of its community's players."""
    return [has_deal(entries, board.deal), *has_pairs(entries.c.game_id, board.metadata)]


def _shown(table: Table) -> Select[*tuple[Any, ...]]:
    game = games.c["public_id", "created_at", "timed"]
    return (
        select(*table.c[SCORE], *game, *PLAYER_COLUMNS)
        .select_from(table)
        .join(games, games.c.id == table.c.game_id)
        .join(players, players.c.id == table.c.player_id)
        .where(~players.c.hidden)
    )


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    seconds = seconds_played(row.created_at, row.finished_at, row.timed)
    score = row.card_moves, row.finished_at, row.game_id
    return Entry(score, seconds, player_from(row), row.public_id)
