"""The JSON forms of statistics, leaderboards and standings."""

from ...puzzles.progress import Summary
from ...rules import Variant
from ...solver import Difficulty
from ...standings.statistics import Measure, Periods, Statistics, Tally
from ...standings.streaks import Streak
from ...store.leaderboards import Entry
from ...store.ranks import Ranked
from ...store.standings import Standing
from . import Json, player


def player_statistics(value: Statistics, puzzles: Summary, daily: Streak) -> Json:
    streaks = {"current_streak": value.streak, "best_streak": value.best_streak}
    apart = {"puzzles": puzzles._asdict(), "daily_streak": daily._asdict()}
    return _statistics(value, with_players=False) | streaks | apart


def application_statistics(value: Statistics) -> Json:
    counts = {"players": value.players, "winners": value.winners}
    return _statistics(value, with_players=True) | counts


def _statistics(value: Statistics, *, with_players: bool) -> Json:
    def listed(periods: Periods) -> list[Json]:
        return [
            {"date": day, **_figures(tally)}
            | ({"players": periods.players[day]} if with_players else {})
            for day, tally in sorted(periods.tallies.items())
        ]

    return {
        **_figures(value.overall),
        "unfinished": value.unfinished.total(),
        "winnable_win_rate": value.winnable.win_rate,
        "by_difficulty": {
            each.value: _figures(value.by_difficulty[each]) | {"unfinished": value.unfinished[each]}
            for each in Difficulty
        },
        "tz": value.zone.key,
        "by_day": listed(value.days),
        "by_week": listed(value.weeks),
    }


def _figures(tally: Tally) -> Json:
    return {
        "played": tally.played,
        "won": tally.won,
        "resigned": tally.played - tally.won,
        "win_rate": tally.win_rate,
        "card_moves": _best_and_mean(tally.card_moves),
        "seconds": _best_and_mean(tally.seconds),
    }


def _best_and_mean(measure: Measure) -> Json:
    return {"best": measure.best, "mean": measure.mean}


def leaderboard_entry(ranked: Ranked[Entry], *, private: bool) -> Json:
    rank, entry = ranked
    card_moves, finished_at, _ = entry.score
    return {
        "rank": rank,
        "player": player(entry.player, private=private),
        "card_moves": card_moves,
        "seconds": entry.seconds,
        "finished_at": finished_at,
        **({"game": entry.game_id} if private else {}),
    }


def standing(value: Standing, variant: Variant, *, private: bool) -> Json:
    minus_wins, figure, _, _ = value.total
    return {
        "rank": value.rank,
        "player": player(value.player, private=private),
        "wins": -minus_wins,
        "card_moves": value.card_moves,
        "over_par": figure if variant.traits.is_graded else None,
    }
