"""A player's statistics. The field names here are the API's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby
from statistics import fmean
from typing import Any
from zoneinfo import ZoneInfo

from ..model import Status, seconds_played
from ..players.callers import Caller
from ..solver import Difficulty
from ..store import Database, history
from ..store.history import Result


def statistics_of(database: Database, caller: Caller, zone: ZoneInfo) -> dict[str, Any]:
    if caller.player is None:
        return summarize([], zone)
    with database.read() as connection:
        return summarize(list(history.results_of(connection, caller.player)), zone)


def summarize(results: Sequence[Result], zone: ZoneInfo) -> dict[str, Any]:
    """Figures for results that are in order of finishing."""
    finished = [result for result in results if result.status is not Status.PLAYING]
    streaks = [len(list(run)) if won else 0 for won, run in groupby(finished, _is_won)]
    days: dict[date, list[Result]] = defaultdict(list)
    for result in finished:
        days[result.finished_at.astimezone(zone).date()].append(result)
    return {
        **_figures(finished),
        "unfinished": len(results) - len(finished),
        "winnable_win_rate": _win_rate([r for r in finished if r.winnable is not False]),
        "current_streak": streaks[-1] if streaks else 0,
        "best_streak": max(streaks, default=0),
        "by_difficulty": {
            level.value: _figures([r for r in finished if r.difficulty == level])
            for level in Difficulty
        },
        "tz": zone.key,
        "by_day": [{"date": day, **_figures(days[day])} for day in sorted(days)],
    }


def _figures(finished: Sequence[Result]) -> dict[str, Any]:
    wins = list(filter(_is_won, finished))
    return {
        "played": len(finished),
        "won": len(wins),
        "resigned": len(finished) - len(wins),
        "win_rate": _win_rate(finished),
        "card_moves": _best_and_mean(win.card_moves for win in wins),
        "seconds": _best_and_mean(
            seconds_played(w.created_at, w.finished_at, w.timed) for w in wins
        ),
    }


def _is_won(result: Result) -> bool:
    return result.status is Status.WON


def _win_rate(finished: Sequence[Result]) -> float | None:
    return sum(map(_is_won, finished)) / len(finished) if finished else None


def _best_and_mean(measures: Iterable[float | None]) -> dict[str, float | None]:
    known = [measure for measure in measures if measure is not None]
    return {"best": min(known, default=None), "mean": round(fmean(known), 3) if known else None}
