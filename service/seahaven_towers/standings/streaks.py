"""How many days in a row a player has won the daily deal while it was current."""

from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from ..deals import starts
from ..model import Player, now
from ..store import Database, results
from ..work import Work

_WINS_AT_ONCE = 1000
_DAY = timedelta(days=1)


class Streak(NamedTuple):
    current: int = 0
    best: int = 0


def daily_streak(database: Database, player: Player | None, work: Work) -> Streak:
    won = _days_won(database, player, work) if player else set()
    lengths: dict[date, int] = {}
    for day in sorted(won):
        lengths[day] = lengths.get(day - _DAY, 0) + 1
    latest, earliest_open = max(won, default=date.min), starts.current_days(now())[0]
    current = lengths[latest] if latest + _DAY >= earliest_open else 0
    return Streak(current, max(lengths.values(), default=0))


def _days_won(database: Database, player: Player, work: Work) -> set[date]:
    deals: dict[date, set[int]] = defaultdict(set)
    after = None
    while True:
        with database.read() as connection:
            wins, after = results.wins(connection, player, after, _WINS_AT_ONCE)
        for deal, finished_at in wins:
            for day in starts.current_days(finished_at):
                deals[day].add(deal)
        work.games(len(wins))
        if after is None:
            break
    work.expect(dailies=len(deals))
    return {day for day in deals if starts.daily_origin(day).deal in deals[day]}
