"""Each player's puzzle rating, and the date whose daily deal a game won."""

import hashlib
import math
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import count, groupby

import sqlalchemy as sa
from alembic import op

# Only documented names are used, since this file can never be edited to follow the others.
from seahaven_towers.rules import deal
from seahaven_towers.solver import Verdict, judge

revision = "0012"
down_revision = "0011"

_ROW_NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_Q = math.log(10) / 400


def upgrade() -> None:
    owner_key = sa.ForeignKey("players.id", name="fk_puzzle_progress_player_id", ondelete="CASCADE")
    progress = op.create_table(
        "puzzle_progress",
        sa.Column("player_id", _ROW_NUMBER, owner_key, nullable=False, autoincrement=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
        sa.Column("solved", sa.Integer, nullable=False),
        sa.Column("failed", sa.Integer, nullable=False),
        sa.Column("done", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("player_id", name="pk_puzzle_progress"),
    )
    op.bulk_insert(progress, _progress_of_all())
    op.create_index("ix_puzzle_results_player_at", "puzzle_results", ["player_id", "at"])

    op.add_column("games", sa.Column("daily_won", sa.Date))
    games = sa.table("games", sa.column("id"), sa.column("daily_won", sa.Date))
    if wins := _daily_wins():
        op.get_bind().execute(games.update().where(games.c.id == sa.bindparam("game")), wins)
    where = sa.text("daily_won IS NOT NULL")
    op.create_index(
        "ix_games_player_daily_won",
        "games",
        ["player_id", "daily_won"],
        sqlite_where=where,
        postgresql_where=where,
    )


def _progress_of_all() -> list[dict[str, object]]:
    query = "SELECT player_id, puzzle_id, rating, solved FROM puzzle_results ORDER BY player_id, at"
    rows = []
    for player_id, results in groupby(op.get_bind().exec_driver_sql(query), lambda row: row[0]):
        rating, deviation, solved, done = 1200.0, 350.0, 0, 0
        for _, puzzle_id, puzzle_rating, is_solved in results:
            deviation = min(math.hypot(deviation, 30), 350)
            expected = 1 / (1 + 10 ** ((puzzle_rating - rating) / 400))
            precision = 1 / deviation**2 + _Q**2 * expected * (1 - expected)
            rating += _Q * (is_solved - expected) / precision
            deviation = 1 / math.sqrt(precision)
            solved += is_solved
            done |= 1 << puzzle_id
        rows.append(
            {
                "player_id": player_id,
                "rating": rating,
                "deviation": deviation,
                "solved": solved,
                "failed": done.bit_count() - solved,
                "done": done.to_bytes(done.bit_length() // 8 + 1),
            }
        )
    return rows


def _daily_wins() -> list[dict[str, object]]:
    query = "SELECT id, deal, finished_at FROM games WHERE status = 'won' AND NOT imported"
    wins: list[dict[str, object]] = []
    for game_id, number, microseconds in op.get_bind().exec_driver_sql(query):
        ended = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=microseconds)
        days = {(ended + timedelta(hours=zone)).date() for zone in (-12, 0, 14)}
        wins += [{"game": game_id, "daily_won": day} for day in days if _daily(day) == number]
    return wins


@cache
def _daily(day: date) -> str:
    seeds = (f"seahaven-towers daily {day} {attempt}".encode() for attempt in count())
    numbers = (int.from_bytes(hashlib.sha256(seed).digest()) % (10**12 - 1) + 1 for seed in seeds)
    return str(next(each for each in numbers if judge(deal(each)) is Verdict.WINNABLE))
