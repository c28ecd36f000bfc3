"""Statistics."""

from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from marshmallow import ValidationError, post_load

from ...model import now
from ...solver import Difficulty
from .base import AsksForGrades, ResponseSchema, VariantQuery, list_of, nested
from .fields import Choice, Date, Day, Deal, Text, Time, TimeZone, Whole, optional_number
from .metadata import metadata_filter
from .puzzles import PuzzleFiguresSchema

_USUAL_PERIOD, _LONGEST_PERIOD = timedelta(days=30), timedelta(days=366)
_EACH_DAY = "Each day on which a counted game finished, oldest first."
_EACH_WEEK = "The same for each week, with its Monday as `date`."


class StatsQuery(VariantQuery, AsksForGrades):
    tz = TimeZone(
        "The IANA time zone whose days `by_day` and `by_week` follow. UTC if left out.",
        load_default=lambda: ZoneInfo("UTC"),
        metadata={"examples": ["Europe/Paris"]},
    )
    finished_since = Time("Only games that finished at or after this time.")
    finished_until = Time("Only games that finished before this time.")
    deal = Deal("Only games of this deal number.")
    daily = Day("Only games made as the daily of this date, or of `today` in UTC.")
    difficulty = Choice(Difficulty, "Only games of deals of this difficulty.")
    metadata = metadata_filter("Only games whose metadata has this pair.")


class ApplicationStatsQuery(StatsQuery):
    finished_since = Time(
        "Only games that finished at or after this time, which is at most 366 days before"
        " `finished_until` or now. 30 days before if left out."
    )

    @post_load
    def _bound_period(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        until = data.get("finished_until", now())
        try:
            since = data.get("finished_since") or until - _USUAL_PERIOD
        except OverflowError:
            since = until
        if until - since > _LONGEST_PERIOD:
            message = "Must be at most 366 days before finished_until, or before now without it."
            raise ValidationError(message, "finished_since")
        return {**data, "finished_since": since}


class BestAndMeanSchema(ResponseSchema):
    """A measure of wins. Both figures are null if no win has it."""

    best = optional_number("The lowest.")
    mean = optional_number("The mean, to three decimals.")


class _Figures(ResponseSchema):
    played = Whole("Finished games: `won` + `resigned`.")
    won = Whole("Games won, with hints or without.")
    resigned = Whole("Games resigned after at least one move.")
    win_rate = optional_number(
        "`won` / `played`, so games that were left unfinished are not in it. Null without games."
    )
    card_moves = nested(BestAndMeanSchema, "`counts.card_moves` of the wins.")
    seconds = nested(
        BestAndMeanSchema,
        "`finished_at` - `created_at` of the wins, less those whose first move came in a batch.",
    )


class FiguresSchema(_Figures):
    """The figures for the deals of one difficulty."""

    unfinished = Whole("Games that would count, but are still being played.")


class DifficultyFiguresSchema(ResponseSchema):
    """The figures for each difficulty. Only winnable deals of `seahaven` have one."""

    easy = nested(FiguresSchema)
    medium = nested(FiguresSchema)
    hard = nested(FiguresSchema)


class DayFiguresSchema(_Figures):
    """The figures for the games that finished on one day, or in one week."""

    date = Date("The day, in `tz`.")


class _StatsFields(_Figures):
    unfinished = Whole(
        "Games that would count, but are still being played. With a period, those dealt in it."
    )
    winnable_win_rate = optional_number("`win_rate` without the deals that could not be won.")
    by_difficulty = nested(DifficultyFiguresSchema)
    tz = Text("The time zone of `by_day`.")


class DailyStreakSchema(ResponseSchema):
    """Days in a row on which the player won that day's deal of the variant here, in any try.

    No other filter applies. A win counts while its date is current somewhere on Earth. Imports
    never count.
    """

    current = Whole(
        "The run that ends on the latest day won. It is 0 once the day after that can no longer be"
        " won."
    )
    best = Whole("The longest run. It never falls, unless games are deleted.")


class StatsSchema(_StatsFields):
    """A player's statistics in one variant.

    They count finished games of numbered deals in which a move was made. Deleted games, and imports
    that are not `counted`, are left out. A game that was restarted is still one game.
    """

    current_streak = Whole("Wins in a row up to the last finished game, by `finished_at`.")
    best_streak = Whole("The most wins in a row among these games.")
    daily_streak = nested(DailyStreakSchema)
    puzzles = nested(PuzzleFiguresSchema)
    by_day = list_of(DayFiguresSchema, _EACH_DAY)
    by_week = list_of(DayFiguresSchema, _EACH_WEEK)


class ApplicationDayFiguresSchema(DayFiguresSchema):
    """The figures for an application's games that finished on one day, or in one week."""

    players = Whole("Players with such a game.")


class ApplicationStatsSchema(_StatsFields):
    """The statistics of all an application's players, counted as each player's are."""

    players = Whole("Players with a game among those `played`.")
    winners = Whole("Players with a game among those `won`.")
    by_day = list_of(ApplicationDayFiguresSchema, _EACH_DAY)
    by_week = list_of(ApplicationDayFiguresSchema, _EACH_WEEK)
