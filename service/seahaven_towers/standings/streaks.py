"""How many days in a row a player has won the daily deal while it was current."""

from datetime import date, timedelta
from typing import NamedTuple

from ..deals import starts
from ..model import Player, now
from ..rules import Variant
from ..store import Database, results

_DAY = timedelta(days=1)


class Streak(NamedTuple):
    current: int = 0
    best: int = 0


def daily_streak(database: Database, player: Player | None, variant: Variant) -> Streak:
    with database.read() as connection:
        won = results.days_won(connection, player, variant) if player else []
    lengths: dict[date, int] = {}
    for day in won:
        lengths[day] = lengths.get(day - _DAY, 0) + 1
    latest, earliest_open = max(won, default=date.min), starts.current_days(now())[0]
    current = lengths[latest] if latest + _DAY >= earliest_open else 0
    return Streak(current, max(lengths.values(), default=0))
