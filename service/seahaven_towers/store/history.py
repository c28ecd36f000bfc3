"""Pages of history."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, select, true, tuple_

from ..model import Game, Status
from .games import WHOLE_GAMES, game_from
from .tables import game_metadata, games

Owner = tuple[Literal["player_id", "application_id"], int]
Pair = tuple[str, str]
Bookmark = tuple[datetime, int]
"""A game's place in history: `created_at`, then its row number."""


@dataclass(frozen=True, kw_only=True)
class Filters:
    status: Status | None = None
    deal: int | None = None
    daily: date | None = None
    hinted: bool | None = None
    metadata: Sequence[Pair] = ()
    since: datetime | None = None
    until: datetime | None = None
    order: Literal["asc", "desc"] = "desc"


def page(
    connection: Connection, owner: Owner, filters: Filters, after: Bookmark | None, limit: int
) -> list[Game]:
    query, pairs = WHOLE_GAMES, list(filters.metadata)
    source, number = games, games.c.id
    leading = _leading_filter(filters)
    if leading == "metadata":
        source = game_metadata.alias("first_pair")  # type: ignore[assignment]
        number, (key, value) = source.c.game_id, pairs.pop(0)
        query = query.join(source, number == games.c.id)
        query = query.where(source.c.key == key, source.c.value == value)
    query = query.where(source.c[owner[0]] == owner[1], *has_pairs(games.c.id, pairs))
    for name in ("status", "deal", "daily", "hinted"):
        if (wanted := getattr(filters, name)) is not None:
            matches = games.c[name] == wanted
            # No index serves `(a = b) IS TRUE`, which keeps the planner to the leading filter's.
            query = query.where(matches if name == leading else matches.is_(true()))

    place = (source.c.created_at, number)
    lower, upper = _bounds(filters, after)
    if lower:
        query = query.where(tuple_(*place) > lower)
    if upper:
        query = query.where(tuple_(*place) < upper)
    order = [column.desc() if filters.order == "desc" else column.asc() for column in place]
    return [game_from(row) for row in connection.execute(query.order_by(*order).limit(limit))]


def has_pairs(game_id: ColumnElement[int], pairs: Sequence[Pair]) -> list[ColumnElement[Any]]:
    """Conditions that a game's metadata holds each of the pairs."""
    row = game_metadata.c
    # One look-up a game. Given EXISTS, PostgreSQL may scan everyone's metadata instead.
    return [
        select(row.value).where(row.game_id == game_id, row.key == key).scalar_subquery() == value
        for key, value in pairs
    ]


def _leading_filter(filters: Filters) -> str:
    """The filter likely to match the fewest games. Its index is walked; the others thin it out.

    SQLite has no statistics, and would as soon walk every game without a hint as one deal's.
    """
    narrowest_first = ("daily", "deal", "metadata", "hinted", "status")
    return next((name for name in narrowest_first if getattr(filters, name)), "hinted")


def _bounds(filters: Filters, after: Bookmark | None) -> tuple[Bookmark | None, Bookmark | None]:
    """One exclusive bound at each end. Given two, SQLite may seek by the looser one."""
    # No game is numbered 0, so `since` takes in its own instant and `until` leaves it out.
    lower = [(filters.since, 0)] if filters.since else []
    upper = [(filters.until, 0)] if filters.until else []
    if after:
        (upper if filters.order == "desc" else lower).append(after)
    return max(lower, default=None), min(upper, default=None)
