"""Standings: the entries of several leaderboards, added up for each player."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    CTE,
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    cast,
    func,
    select,
    tuple_,
    union_all,
)

from ..model import Player
from .leaderboards import Board, hidden_players, rows_of
from .players import PLAYER_COLUMNS, player_from
from .tables import players

Total = tuple[int, int, datetime, int]
"""What ranks a player, lowest first: minus wins, over par, the last win's time, row number."""


class Round(NamedTuple):
    """The entries of a leaderboard that finished in a period. `until` is not in it."""

    board: Board
    since: datetime
    until: datetime


class Standing(NamedTuple):
    rank: int
    total: Total
    player: Player


def sizes(connection: Connection, rounds: Sequence[Round], most: int) -> list[int]:
    """How many entries each round has, counting no further than `most`."""
    some = (_entries(each, 0).limit(most).subquery() for each in rounds)
    counts = [select(func.count()).select_from(each).scalar_subquery() for each in some]
    return list(connection.execute(select(*counts)).one()) if rounds else []


def page(
    connection: Connection,
    rounds: Sequence[Round],
    pars: Mapping[int, int],
    *,
    me: Player | None,
    after: Total | None,
    ahead_of_me: int | None,
    limit: int,
) -> tuple[list[Standing], Standing | None]:
    """A page, and the standing of `me`. If given, it begins so many places ahead of them."""
    ranked = _ranked(rounds, pars)
    total, mine = ranked.c["minus_wins", "over_par", "last_win", "player"], me.id if me else 0
    start: ColumnElement[int] | int = 1
    if after:
        later = select(func.min(ranked.c.rank)).where(tuple_(*total) > after)
        start = later.correlate(None).scalar_subquery()
    elif ahead_of_me is not None:
        near = select(ranked.c.rank - ahead_of_me).where(ranked.c.player == mine)
        near = near.where(ranked.c.rank > ahead_of_me).correlate(None)
        start = func.coalesce(near.scalar_subquery(), 1)
    on_page = ranked.c.rank.between(start, start + (limit - 1))
    query = (
        select(ranked.c.rank, *total, *PLAYER_COLUMNS, on_page.label("on_page"))
        .join_from(ranked, players, players.c.id == ranked.c.player)
        .where(on_page | (ranked.c.player == mine))
    )
    found, own = [], None
    for row in connection.execute(query):
        standing = Standing(row.rank, tuple(row[1:5]), player_from(row))
        found += [standing] if row.on_page else []
        own = standing if row.player == mine else own
    return sorted(found), own


def _ranked(rounds: Sequence[Round], pars: Mapping[int, int]) -> CTE:
    wins = union_all(*(_entries(each, pars[each.board.deal]) for each in rounds)).subquery("wins")
    totals = (
        select(
            (-func.count()).label("minus_wins"),
            cast(func.sum(wins.c.over_par), BigInteger).label("over_par"),
            func.max(wins.c.finished_at).label("last_win"),
            wins.c.player_id.label("player"),
        )
        .group_by(wins.c.player_id)
        .subquery("totals")
    )
    rank = func.row_number().over(order_by=list(totals.c)).label("rank")
    shown = totals.c.player.not_in(hidden_players(rounds[0].board.application_id))
    return select(rank, totals).where(shown).cte("ranked")


def _entries(round_: Round, par: int) -> Select[*tuple[Any, ...]]:
    table, on_board = rows_of(round_.board)
    over_par, finished_at = (table.c.card_moves - par).label("over_par"), table.c.finished_at
    in_time = finished_at >= round_.since, finished_at < round_.until
    return select(table.c.player_id, over_par, finished_at).where(*on_board, *in_time)
