"""The rows behind statistics."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, Select, and_, case, func, select, type_coerce

from ..model import Owner, Player, Status
from ..rules import Variant
from .column_types import EPOCH, MICROSECOND
from .history import Filters, SortKey, by_value, has_pairs, in_order
from .schema import events, game_metadata, games, head_of_game


class Results(NamedTuple):
    """Some games, a column at a time, which is several times faster to add up."""

    finished_at: Sequence[int] = ()
    """In microseconds since 1970."""
    id: Sequence[int] = ()
    player_id: Sequence[int] = ()
    difficulty: Sequence[str | None] = ()
    winnable: Sequence[bool | None] = ()
    card_moves: Sequence[int | None] = ()
    """None unless it was won."""
    microseconds: Sequence[int | None] = ()
    """None unless it was won, and timed."""


Row = Sequence[Any]
_won = games.c.status == Status.WON
_created, _finished = (type_coerce(it, BigInteger) for it in games.c["created_at", "finished_at"])
_RESULT = (
    _finished,
    *games.c[Results._fields[1:-2]],
    case((_won, games.c.card_moves)),
    case((_won & games.c.timed, _finished - _created)),
)
# Not EXISTS, for which PostgreSQL may hash every event instead of looking one up.
_head = select(events.c.version).where(head_of_game).scalar_subquery()
# Not OR, of which SQLite works out both sides when it is a result column.
_IS_WHOLE = case((games.c.imported, _head.is_not(None)), else_=True)


def page(
    connection: Connection,
    owner: Owner,
    filters: Filters,
    narrowing: Filters,
    after: SortKey | None,
    limit: int,
) -> tuple[list[Row], int, SortKey | None]:
    """The games that count and fit `narrowing`, how many were looked at, and the last one's key."""
    counts = [games.c.counted, games.c.played, games.c.deal.is_not(None), _IS_WHOLE]
    counts += has_pairs(games.c.id, narrowing.metadata)
    counts += by_value(narrowing).values()
    counts += [games.c.finished_at >= narrowing.finished_since] if narrowing.finished_since else []
    counts += [games.c.finished_at < narrowing.finished_until] if narrowing.finished_until else []
    query = select(*_RESULT, _created, and_(*counts)).select_from(games)
    rows = connection.execute(in_order(query, owner, filters, after).limit(limit)).all()
    time = 0 if filters.ordered_by == "finished_at" else -2
    last = (EPOCH + rows[-1][time] * MICROSECOND, rows[-1].id) if rows else None
    return [row[:-2] for row in rows if row[-1]], len(rows), last


def days_won(connection: Connection, player: Player, variant: Variant) -> Sequence[date]:
    """The dates whose daily deal the player won in time, earliest first."""
    day = games.c.daily_won
    query = select(day).distinct().where(games.c.player_id == player.id, day.is_not(None))
    query = query.where(games.c.variant == variant)
    return connection.scalars(query.order_by(day)).all()


def rarest_filter(
    connection: Connection, owner: Owner, period: Filters, wanted: Filters, most: int
) -> Filters | None:
    """A pair, deal or daily that at most so many games have, and no more than are in the period.

    It reads only indexes.
    """

    def count(query: Select[Any], limit: int) -> int:
        counting = select(func.count()).select_from(query.limit(limit).subquery())
        return connection.execute(counting).scalar_one()

    rarest = None
    for one_filter, having in _each_with_an_index(owner, wanted):
        if (found := count(having, most + 1)) <= most:
            rarest, most = one_filter, found
    in_period = in_order(select(games.c.id), owner, period, None)
    return rarest if rarest and count(in_period, most) == most else None


def _each_with_an_index(owner: Owner, wanted: Filters) -> Iterator[tuple[Filters, Select[Any]]]:
    """Each of the filters that few games may fit, and what selects those games."""
    row = game_metadata.c
    for key, value in wanted.metadata:
        has_pair = row[owner[0]] == owner[1], row.key == key, row.value == value
        yield Filters(metadata=[(key, value)]), select(row.game_id).where(*has_pair)
    for one_filter in (Filters(deal=wanted.deal), Filters(daily=wanted.daily)):
        if one_filter != Filters():
            yield one_filter, in_order(select(games.c.id), owner, one_filter, None)
