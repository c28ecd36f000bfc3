"""The rows behind statistics."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, and_, select

from ..model import Owner, Status
from .history import Filters, Pair, SortKey, has_pairs, in_order
from .tables import events, games, head_of_game


class GameResult(NamedTuple):
    id: int
    player_id: int
    status: Status
    winnable: bool | None
    difficulty: str | None
    timed: bool
    created_at: datetime
    finished_at: datetime
    card_moves: int
    counts: bool | None
    """It is a counted game of a numbered deal, a move was made in it, and its metadata matches."""


def page(
    connection: Connection,
    owner: Owner,
    filters: Filters,
    metadata: Sequence[Pair],
    after: SortKey | None,
    limit: int,
) -> list[GameResult]:
    """Games that do not count come too, so that `limit` bounds the work however few do."""
    counts = and_(
        games.c.counted, games.c.played, games.c.deal.is_not(None), *has_pairs(games.c.id, metadata)
    )
    query = select(*games.c[GameResult._fields[:-2]], events.c.card_moves, counts.label("counts"))
    query = in_order(query.join(events, head_of_game), owner, filters, after)
    return list(map(GameResult._make, connection.execute(query.limit(limit)).all()))
