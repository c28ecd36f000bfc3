"""Pages of history."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal, Protocol, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, func, select, tuple_

from ..model import Game, Owner, Status
from ..rules import Variant
from .games import WHOLE_GAMES, game_from
from .schema import game_metadata, games, unindexed

Pair = tuple[str, str]
SortKey = tuple[datetime, int]
"""What orders a list, and so what its cursors hold: a time, then the row number."""
Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])

_BY_VALUE = ("race", "daily", "deal", "status", "difficulty", "variant", "hinted", "played")


class _Numbered(Protocol):
    @property
    def id(self) -> int: ...


@dataclass(frozen=True, kw_only=True)
class Filters:
    variant: Variant | None = None
    status: Status | None = None
    deal: int | None = None
    daily: date | None = None
    race: str | None = None
    difficulty: str | None = None
    hinted: bool | None = None
    played: bool | None = None
    puzzle: bool | None = None
    metadata: Sequence[Pair] = ()
    since: datetime | None = None
    until: datetime | None = None
    finished_since: datetime | None = None
    finished_until: datetime | None = None
    order: Literal["asc", "desc"] = "desc"

    @property
    def ordered_by(self) -> Literal["created_at", "finished_at"]:
        return "finished_at" if self.finished_since or self.finished_until else "created_at"

    def sort_key(self, game: _Numbered) -> SortKey:
        return getattr(game, self.ordered_by), game.id


def page(
    connection: Connection,
    owner: Owner | None,
    filters: Filters,
    after: SortKey | None,
    limit: int,
    source: Select[*tuple[Any, ...]] = WHOLE_GAMES,
) -> list[Game]:
    """With no owner, everyone's games."""
    query = in_order(source, owner, filters, after).limit(limit)
    return list(map(game_from, connection.execute(query).all()))


def resumable(connection: Connection, wanted: Game) -> Game | None:
    """The unfinished game that its player may go on with, in place of this new one."""
    deal, daily = wanted.origin[:2] if wanted.origin else (None, None)
    rules, puzzle = wanted.rules, wanted.puzzle
    in_play = Filters(
        variant=wanted.variant, deal=deal, puzzle=True if puzzle else None, status=Status.PLAYING
    )
    first_try = unindexed(games.c.first_try)
    alike = [
        games.c.sequence_moves == rules.sequence_moves,
        games.c.autoplay == rules.autoplay,
        games.c.verdict.is_not(None) if wanted.coach else games.c.verdict.is_(None),
        *([games.c.puzzle_id == puzzle.id, games.c.puzzle_result.is_(None)] if puzzle else []),
        *has_pairs(games.c.id, list(wanted.metadata.items())),
    ]
    # No other game of a daily could rank, so its first try is taken on any terms.
    choices = (
        ([first_try], [*alike, unindexed(games.c.daily == daily)])
        if daily
        else ([first_try, *alike], alike)
    )
    query = in_order(WHOLE_GAMES, ("player_id", wanted.player.id), in_play, None).limit(1)
    query = query.where(~games.c.imported, unindexed(games.c.race.is_(None)))
    rows = (connection.execute(query.where(*conditions)).first() for conditions in choices)
    return next((game_from(row) for row in rows if row), None)


def count(connection: Connection, owner: Owner | None, filters: Filters) -> int:
    query = in_order(select(func.count()).select_from(games), owner, filters, None)
    return connection.execute(query.order_by(None)).scalar_one()


def in_order(query: Query, owner: Owner | None, filters: Filters, after: SortKey | None) -> Query:
    """Narrow and sort a query over games."""
    if owner is None:
        return _by_row_number(query, filters, after)
    source, number, pairs = games, games.c.id, list(filters.metadata)
    leading = _leading_filter(filters)
    if leading == "metadata":
        source = game_metadata.alias("first_pair")  # type: ignore[assignment]
        number, (key, value) = source.c.game_id, pairs.pop(0)
        query = query.join(source, number == games.c.id)
        query = query.where(source.c.key == key, source.c.value == value)
    query = query.where(source.c[owner[0]] == owner[1], *has_pairs(games.c.id, pairs))
    for name, matches in by_value(filters).items():
        query = query.where(matches if name == leading else unindexed(matches))

    period = filters.since, filters.until
    if leading == "finished_at":
        if filters.since:
            query = query.where(unindexed(games.c.created_at >= filters.since))
        if filters.until:
            query = query.where(unindexed(games.c.created_at < filters.until))
        query = query.where(games.c.finished_at.is_not(None))
        period = filters.finished_since, filters.finished_until
    sort_key, descending = (source.c[filters.ordered_by], number), filters.order == "desc"
    lower, upper = _bounds(*period, after, descending)
    if lower:
        query = query.where(tuple_(*sort_key) > lower)
    if upper:
        query = query.where(tuple_(*sort_key) < upper)
    return query.order_by(*(column.desc() if descending else column.asc() for column in sort_key))


def by_value(filters: Filters) -> dict[str, ColumnElement[bool]]:
    """The conditions of the filters that match one column each, by their names."""
    values = {name: getattr(filters, name) for name in _BY_VALUE}
    wanted = {name: games.c[name] == value for name, value in values.items() if value is not None}
    if filters.puzzle is not None:
        wanted["puzzle"] = games.c.of_puzzle == (filters.puzzle or None)
    return wanted


def _by_row_number(query: Query, filters: Filters, after: SortKey | None) -> Query:
    """Every index begins with an owner, so everyone's games come in the table's own order."""
    wanted = list(by_value(filters).values())
    for time, since, until in (
        (games.c.created_at, filters.since, filters.until),
        (games.c.finished_at, filters.finished_since, filters.finished_until),
    ):
        wanted += [time >= since] if since else []
        wanted += [time < until] if until else []
    number, descending = games.c.id, filters.order == "desc"
    if after:
        wanted.append(number < after[1] if descending else number > after[1])
    query = query.where(*wanted, *has_pairs(number, filters.metadata))
    return query.order_by(number.desc() if descending else number)


def has_pairs(game_id: ColumnElement[int], pairs: Sequence[Pair]) -> list[ColumnElement[Any]]:
    """Conditions that a game's metadata holds each of the pairs."""
    row = game_metadata.c
    # One look-up a game. Given EXISTS, PostgreSQL may scan everyone's metadata instead.
    return [
        select(row.value).where(row.game_id == game_id, row.key == key).scalar_subquery() == value
        for key, value in pairs
    ]


def _leading_filter(filters: Filters) -> str | None:
    """The filter likely to match the fewest games. Its index is walked; the others thin it out.

    SQLite has no statistics, and would as soon walk every game without a hint as one deal's.
    """
    if filters.ordered_by == "finished_at":
        return "finished_at"  # No other index is in that order.
    for name in ("race", "daily", "deal", "metadata", "puzzle", "hinted"):
        if getattr(filters, name):
            return name
    if filters.played is False:
        return "played"
    return next((name for name in _BY_VALUE if getattr(filters, name) is not None), None)


def _bounds(
    since: datetime | None, until: datetime | None, after: SortKey | None, descending: bool
) -> tuple[SortKey | None, SortKey | None]:
    """One exclusive bound at each end. Given two, SQLite may seek by the looser one."""
    # No game is numbered 0, so `since` takes in its own instant and `until` leaves it out.
    lower = [(since, 0)] if since else []
    upper = [(until, 0)] if until else []
    if after:
        (upper if descending else lower).append(after)
    return max(lower, default=None), min(upper, default=None)
