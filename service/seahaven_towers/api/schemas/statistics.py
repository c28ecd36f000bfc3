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
from .terms import CARD_MOVE

_USUAL_PERIOD, _LONGEST_PERIOD = timedelta(days=30), timedelta(days=366)
_EACH_DAY = (
    "The figures for each day on which one of the games in these statistics finished, oldest first."
)
_EACH_WEEK = (
    "The figures for each week in which one of the games in these statistics finished, oldest"
    " first. Each `date` is the week's Monday."
)


class StatsQuery(VariantQuery, AsksForGrades):
    tz = TimeZone(
        "The IANA time zone that decides where the days of `by_day` and `by_week` begin and end."
        " UTC if left out.",
        load_default=lambda: ZoneInfo("UTC"),
        metadata={"examples": ["Europe/Paris"]},
    )
    finished_since = Time("Only games that finished at or after this time.")
    finished_until = Time("Only games that finished before this time.")
    deal = Deal("Only games of this deal number.")
    daily = Day("Only games started as the daily deal of this date, or of `today` in UTC.")
    difficulty = Choice(Difficulty, "Only games of deals of this difficulty.")
    metadata = metadata_filter("Only games whose metadata has this key and value.")


class ApplicationStatsQuery(StatsQuery):
    finished_since = Time(
        "Only games that finished at or after this time. The period ends at `finished_until`, or"
        " now if that is left out, and may be at most 366 days long. If `finished_since` is left"
        " out, the period is 30 days long."
    )

    @post_load
    def _bound_period(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        until = data.get("finished_until", now())
        try:
            since = data.get("finished_since") or until - _USUAL_PERIOD
        except OverflowError:
            since = until
        if until - since > _LONGEST_PERIOD:
            message = (
                "Must be at most 366 days before `finished_until`, or before now if you do not"
                " send `finished_until`. Ask for a shorter period."
            )
            raise ValidationError(message, "finished_since")
        return {**data, "finished_since": since}


class BestAndMeanSchema(ResponseSchema):
    """The best and the mean of one measure, such as seconds, over won games.

    Both are null if no won game has a value for the measure.
    """

    best = optional_number("The lowest value among the won games.")
    mean = optional_number("The mean, to three decimals.")


class _Figures(ResponseSchema):
    played = Whole("How many games were finished: `won` + `resigned`.")
    won = Whole("Games won, with hints or without.")
    resigned = Whole("Games resigned after at least one move.")
    win_rate = optional_number(
        "`won` divided by `played`, so unfinished games do not affect it. Null if `played` is 0."
    )
    card_moves = nested(
        BestAndMeanSchema,
        f"The best and the mean `counts.card_moves` of the won games. {CARD_MOVE}",
    )
    seconds = nested(
        BestAndMeanSchema,
        "The best and the mean time of the won games, in seconds from `created_at` to"
        " `finished_at`. Games that were not timed are left out: imported games, and games whose"
        " first move was sent in a batch.",
    )


class FiguresSchema(_Figures):
    """The figures for the deals of one difficulty."""

    unfinished = Whole(
        "How many games of this difficulty have had a move and are still being played. They are"
        " not in `played`."
    )


class DifficultyFiguresSchema(ResponseSchema):
    """The figures for each difficulty. Only winnable deals of `seahaven` have one."""

    easy = nested(FiguresSchema)
    medium = nested(FiguresSchema)
    hard = nested(FiguresSchema)


class DayFiguresSchema(_Figures):
    """The figures for the games that finished on one day, or in one week."""

    date = Date("The day, in the time zone `tz`. For a week, this is its Monday.")


class _StatsFields(_Figures):
    unfinished = Whole(
        "How many games would be in these statistics, except that they are still being played. If"
        " the statistics cover a period, only the games dealt in that period are counted."
    )
    winnable_win_rate = optional_number(
        "Like `win_rate`, but leaving out the games whose deal could not be won. Null if no game"
        " remains."
    )
    by_difficulty = nested(DifficultyFiguresSchema)
    tz = Text("The time zone that the dates in `by_day` and `by_week` are in.")


class DailyStreakSchema(ResponseSchema):
    """Days in a row on which the player won that day's daily deal on this server.

    A win counts on any attempt, not only the first, provided that it came while the deal's date was
    current somewhere on Earth. Imported games never count. Of the request's filters, only `variant`
    applies.
    """

    current = Whole(
        "The length in days of the streak that ends with the latest daily deal that the player"
        " won. It drops to 0 once the following date has ended everywhere on Earth without a win."
    )
    best = Whole(
        "The length in days of the longest streak. It never falls, unless games are deleted."
    )


class StatsSchema(_StatsFields):
    """A player's statistics in one variant.

    The statistics cover finished games that began from a numbered deal and had at least one move.
    Deleted games are left out, and so are games imported without `counted=true`. A game that was
    restarted is still one game.
    """

    current_streak = Whole(
        "How many games in a row the player has won, ending with their most recently finished"
        " game. Games are taken in order of `finished_at`."
    )
    best_streak = Whole("The most wins in a row among the games in these statistics.")
    daily_streak = nested(DailyStreakSchema)
    puzzles = nested(PuzzleFiguresSchema)
    by_day = list_of(DayFiguresSchema, _EACH_DAY)
    by_week = list_of(DayFiguresSchema, _EACH_WEEK)


class ApplicationDayFiguresSchema(DayFiguresSchema):
    """The figures for an application's games that finished on one day, or in one week."""

    players = Whole("How many players finished a game on this day, or in this week.")


class ApplicationStatsSchema(_StatsFields):
    """The statistics of all an application's players together.

    Games are included by the same rules as in one player's `Stats`.
    """

    players = Whole("How many players have at least one of the games counted in `played`.")
    winners = Whole("How many players have at least one of the games counted in `won`.")
    by_day = list_of(ApplicationDayFiguresSchema, _EACH_DAY)
    by_week = list_of(ApplicationDayFiguresSchema, _EACH_WEEK)
