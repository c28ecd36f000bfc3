"""Standings: the entries of several leaderboards, added up for each player."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import compress
from typing import Any, NamedTuple

from sqlalchemy import (
    CTE,
    BigInteger,
    ColumnElement,
    Connection,
    Row,
    Select,
    Table,
    cast,
    false,
    func,
    select,
    tuple_,
    union_all,
)

from ..model import DealId, Player
from .leaderboards import Board, hidden_players, rows_of
from .players import PLAYER_COLUMNS, player_from
from .ranks import Wanted
from .schema import players

Total = tuple[int, int, datetime, int]
"""What ranks a player, lowest first: minus wins, card moves, the last win's time, row number.

Where pars are given, the card moves are those over par.
"""
_TOTAL = ("minus_wins", "figure", "last_win", "player")


class Round(NamedTuple):
    """The entries of a leaderboard that finished from one moment to another, both included."""

    board: Board
    first: datetime
    last: datetime


class Standing(NamedTuple):
    rank: int
    total: Total
    player: Player
    card_moves: int


def with_entries(connection: Connection, rounds: Sequence[Round]) -> list[Round]:
    firsts = [_in_order(each).limit(1).scalar_subquery().is_not(None) for each in rounds]
    return list(compress(rounds, connection.execute(select(*firsts)).one())) if rounds else []


def page(
    connection: Connection,
    rounds: Sequence[Round],
    pars: Mapping[DealId, int],
    me: Player | None,
    wanted: Wanted,
) -> tuple[list[Standing], Standing | None]:
    """A page, and the standing of `me`. If given, it begins so many places ahead of them.

    The totals are worked out once. Picking a few from them takes far less than ranking them all.
    """
    limit, after, ahead_of_me = wanted
    own = connection.execute(_totals(rounds, pars, me)).first() if me else None
    mine = _total(own) if own else None
    around = mine is not None and ahead_of_me is not None
    totals = _totals(rounds, pars).cte("totals")
    behind = select(totals).where(~_up_to(totals, mine if around else after))
    parts = [behind.order_by(*totals.c[_TOTAL]).limit(limit)]
    if around:
        ahead = select(totals).where(_up_to(totals, mine)).limit((ahead_of_me or 0) + 1)
        parts.append(ahead.order_by(*(part.desc() for part in totals.c[_TOTAL])))
    elif me:
        parts.append(select(totals).where(totals.c.player == me.id))
    # Without a limit of its own, SQLite would make the counts again for each part.
    picked = (
        union_all(*(select(part.subquery()) for part in parts)).limit(2 * limit).subquery("picked")
    )
    counting = select(func.count()).select_from(totals)
    rows = connection.execute(
        select(picked, *PLAYER_COLUMNS)
        .add_columns(counting.where(_up_to(totals, mine)).label("my_rank"))
        .add_columns(counting.where(_up_to(totals, after)).label("passed"))
        .join(players, players.c.id == picked.c.player)
    ).all()
    if not rows:
        return [], None

    found = {_total(row): (player_from(row), row.card_moves) for row in rows}
    shown = sorted(total for total in found if not after or total > after)[:limit]
    my_rank, passed = rows[0].my_rank, rows[0].passed
    first = my_rank - shown.index(mine) if mine and around else passed + 1
    standings = [Standing(rank, total, *found[total]) for rank, total in enumerate(shown, first)]
    return standings, mine and Standing(my_rank, mine, *found[mine])


def _up_to(totals: CTE, edge: Total | None) -> ColumnElement[bool]:
    return tuple_(*totals.c[_TOTAL]) <= edge if edge else false()


def _total(row: Row[*tuple[Any, ...]]) -> Total:
    return row.minus_wins, row.figure, row.last_win, row.player


def _totals(
    rounds: Sequence[Round], pars: Mapping[DealId, int], only: Player | None = None
) -> Select[*tuple[Any, ...]]:
    days = (_wins(each, pars.get(each.board.deal, 0), only) for each in rounds)
    wins = union_all(*days).subquery("wins")
    return (
        select(
            (-func.count()).label("minus_wins"),
            cast(func.sum(wins.c.figure), BigInteger).label("figure"),
            func.max(wins.c.finished_at).label("last_win"),
            wins.c.player_id.label("player"),
            cast(func.sum(wins.c.card_moves), BigInteger).label("card_moves"),
        )
        .group_by(wins.c.player_id)
        .having(wins.c.player_id.not_in(hidden_players(rounds[0].board.application_id)))
    )


def _wins(round_: Round, par: int, only: Player | None) -> Select[*tuple[Any, ...]]:
    table, in_round = _rows_of(round_)
    figure = (table.c.card_moves - par).label("figure")
    wins = select(figure, *table.c["player_id", "card_moves", "finished_at"]).where(*in_round)
    return wins.where(table.c.player_id == only.id) if only else wins


def _in_order(round_: Round) -> Select[int]:
    """The order keeps PostgreSQL to an index, where a limit would tempt it to scan."""
    table, in_round = _rows_of(round_)
    return select(table.c.card_moves).where(*in_round).order_by(table.c.card_moves)


def _rows_of(round_: Round) -> tuple[Table, list[ColumnElement[Any]]]:
    table, on_board = rows_of(round_.board)
    return table, [*on_board, table.c.finished_at.between(round_.first, round_.last)]
