"""Paging by rank, for a leaderboard or a race's entrants."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

Row = TypeVar("Row")


class Ranked(NamedTuple, Generic[Row]):
    rank: int
    row: Row


class Wanted(NamedTuple):
    limit: int
    after: Any = None
    """The score of the last row that was sent."""
    ahead_of_me: int | None = None
    """Begin so many places before the caller's row, if they have one."""


def page(
    wanted: Wanted,
    mine: Row | None,
    *,
    following: Callable[[Any, int], list[Row]],
    just_ahead: Callable[[Row, int], list[Row]],
    rank_of: Callable[[Row], int],
) -> tuple[list[Ranked[Row]], Ranked[Row] | None]:
    """Some rows and the caller's own, each with its rank. A row has a `score`."""
    rows, after = [], wanted.after
    if mine and wanted.ahead_of_me is not None:
        rows, after = [*just_ahead(mine, wanted.ahead_of_me), mine], attrgetter("score")(mine)
    rows += following(after, wanted.limit - len(rows))
    ranked = [Ranked(*it) for it in enumerate(rows, rank_of(rows[0]) if after and rows else 1)]
    if mine is None:
        return ranked, None
    # Finding it on the page spares a count, which walks every row ahead.
    return ranked, ranked[rows.index(mine)] if mine in rows else Ranked(rank_of(mine), mine)
