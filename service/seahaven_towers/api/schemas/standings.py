"""Leaderboards and standings."""

from enum import StrEnum
from typing import Any

from marshmallow import ValidationError, validates_schema

from .. import paging
from .base import OPTIONAL, PageQuery, PageSchema, ResponseSchema, VariantQuery, list_of, nested
from .fields import Choice, Cursor, Day, Text, Time, Whole, optional_number
from .metadata import metadata_filter
from .players import PlayerSchema
from .terms import CARD_MOVE

MOST_DAYS = 62
_NARROWED = "Rank only the games whose metadata has this key and value."


class Around(StrEnum):
    ME = "me"


class RankingQuery(PageQuery):
    around = Choice(
        Around,
        "Send `me` to get a page that is centred on your own entry. If you have no entry, you get"
        " the first page. It cannot be combined with `cursor`.",
    )

    @validates_schema
    def _one_place_to_begin(self, data: dict[str, Any], **_: Any) -> None:
        if "around" in data and "cursor" in data:
            raise ValidationError(
                "Cannot be sent with `cursor`. To get the next page, send `cursor` and leave"
                " `around` out.",
                "around",
            )


class LeaderboardQuery(RankingQuery, VariantQuery):
    metadata = metadata_filter(_NARROWED)
    cursor = Cursor(paging.LEADERBOARD)


class LeaderboardEntrySchema(ResponseSchema):
    """A player's win of a deal, on their first try and without a hint.

    The first try is the first game of that deal in which the player made a move or took a hint.
    """

    rank = Whole(
        "The entry's place, counting from 1, with no ties. Fewest `card_moves` comes first, and"
        " then whoever finished first."
    )
    player = nested(PlayerSchema)
    card_moves = Whole(
        f"How many card moves the win took, as in the game's `counts.card_moves`. {CARD_MOVE}"
    )
    seconds = optional_number(
        "The seconds from the deal to the win. Null if the game's first move was sent in a batch,"
        " because such a game is not timed."
    )
    finished_at = Time("When the game was won.")
    game = Text(
        "The game's id. Present only if you ask with an application's key.", metadata=OPTIONAL
    )


class LeaderboardSchema(PageSchema):
    """A page of a deal's leaderboard."""

    items = list_of(LeaderboardEntrySchema, "The entries, best first.")
    me = nested(
        LeaderboardEntrySchema,
        "Your own entry, even if it is not on this page. Null if you have no entry.",
        allow_none=True,
    )
    par = Whole(
        f"The fewest card moves that win the deal. {CARD_MOVE} Null if the deal cannot be won, or"
        " if the number is not known yet and the server is too busy to work it out now. Always"
        " null in `freecell`.",
        allow_none=True,
    )


class StandingsQuery(RankingQuery, VariantQuery):
    metadata = metadata_filter(_NARROWED)
    cursor = Cursor(paging.STANDINGS)
    first = Day(
        "The date of the first daily deal to include, or `today` in UTC.",
        data_key="from",
        required=True,
    )
    last = Day(
        "The date of the last daily deal to include, or `today` in UTC. The period may have at"
        f" most {MOST_DAYS} days, counting both `from` and `to`.",
        data_key="to",
        required=True,
    )

    @validates_schema
    def _few_enough_days(self, data: dict[str, Any], **_: Any) -> None:
        if not 0 <= (data["last"] - data["first"]).days < MOST_DAYS:
            raise ValidationError(
                f"Must be the same date as `from`, or up to {MOST_DAYS - 1} days after it.", "to"
            )


class StandingSchema(ResponseSchema):
    """A player's totals over the leaderboards of the daily deals in a range of dates."""

    rank = Whole(
        "The player's place, counting from 1, with no ties. Most `wins` comes first. Ties go to"
        " the lowest `over_par`, or to the fewest `card_moves` in variants where `over_par` is"
        " null, and then to the player whose last win came first."
    )
    player = nested(PlayerSchema)
    wins = Whole(
        "How many of the daily deals the player has a leaderboard entry for, which takes a win on"
        " the first try without a hint. A win counts only if it came while the deal's date was"
        " current somewhere on Earth."
    )
    card_moves = Whole(f"The total card moves of the games counted in `wins`. {CARD_MOVE}")
    over_par = Whole(
        "How many more card moves the games counted in `wins` took than the shortest possible"
        " wins of their deals (par), in total. Null in variants other than `seahaven`.",
        allow_none=True,
    )


class StandingsSchema(PageSchema):
    """A page of the standings, which rank players over the daily deals of a range of dates."""

    items = list_of(StandingSchema, "The players, best first.")
    me = nested(
        StandingSchema,
        "Your own totals, even if they are not on this page. Null if you are not in the standings.",
        allow_none=True,
    )
