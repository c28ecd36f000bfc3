"""A player's statistics. The field names here are the API's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from statistics import fmean
from typing import Any
from zoneinfo import ZoneInfo

from ..model import Status, seconds_played
from ..players.callers import Caller
from ..solver import Difficulty
from ..store import Database, history
from ..store.history import Result


@dataclass(slots=True)
class _Tally:
    """Some finished games: how many, and the measures of those that were won."""

    played: int = 0
    card_moves: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def figures(self) -> dict[str, Any]:
        won = len(self.card_moves)
        return {
            "played": self.played,
            "won": won,
            "resigned": self.played - won,
            "win_rate": won / self.played if self.played else None,
            "card_moves": _best_and_mean(self.card_moves),
            "seconds": _best_and_mean(self.seconds),
        }


def statistics_of(database: Database, caller: Caller, zone: ZoneInfo) -> dict[str, Any]:
    if caller.player is None:
        return summarize([], zone)
    with database.read() as connection:
        return summarize(history.results_of(connection, caller.player), zone)


def summarize(results: Iterable[Result], zone: ZoneInfo) -> dict[str, Any]:
    """Figures for results that are in order of finishing. One pass, as there may be very many."""
    overall = _Tally()
    by_winnable: dict[bool, _Tally] = defaultdict(_Tally)
    by_difficulty: dict[str | None, _Tally] = defaultdict(_Tally)
    by_day: dict[date, _Tally] = defaultdict(_Tally)
    unfinished = streak = best_streak = 0
    for status, winnable, difficulty, card_moves, timed, created_at, finished_at in results:
        if status is Status.PLAYING:
            unfinished += 1
            continue
        won = status is Status.WON
        streak = streak + 1 if won else 0
        best_streak = max(best_streak, streak)
        seconds = seconds_played(created_at, finished_at, timed) if won else None
        day = by_day[finished_at.astimezone(zone).date()]
        for tally in (overall, by_winnable[winnable is not False], by_difficulty[difficulty], day):
            tally.played += 1
            if won:
                tally.card_moves.append(card_moves)
            if seconds is not None:
                tally.seconds.append(seconds)
    return {
        **overall.figures(),
        "unfinished": unfinished,
        "winnable_win_rate": by_winnable[True].figures()["win_rate"],
        "current_streak": streak,
        "best_streak": best_streak,
        "by_difficulty": {level.value: by_difficulty[level].figures() for level in Difficulty},
        "tz": zone.key,
        "by_day": [{"date": day, **by_day[day].figures()} for day in sorted(by_day)],
    }


def _best_and_mean(measures: Sequence[float]) -> dict[str, float | None]:
    if not measures:
        return {"best": None, "mean": None}
    return {"best": min(measures), "mean": round(fmean(measures), 3)}
