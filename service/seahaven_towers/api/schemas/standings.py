"""Leaderboards and standings."""

from enum import StrEnum
from typing import Any

from marshmallow import ValidationError, validates_schema

from .. import paging
from .base import OPTIONAL, PageQuery, PageSchema, ResponseSchema, VariantQuery, list_of, nested
from .fields import Choice, Cursor, Day, Text, Time, Whole, optional_number
from .metadata import metadata_filter
from .players import PlayerSchema

MOST_DAYS = 62
_NARROWED = "Rank only the games whose metadata has this pair."


class Around(StrEnum):
    ME = "me"


class RankingQuery(PageQuery):
    around = Choice(
        Around,
        "Centre the page on the caller's row. It is the first page if they have none."
        " Not with `cursor`.",
    )

    @validates_schema
    def _one_place_to_begin(self, data: dict[str, Any], **_: Any) -> None:
        if "around" in data and "cursor" in data:
            raise ValidationError("Cannot go with `cursor`. Leave it out to page on.", "around")


class LeaderboardQuery(RankingQuery, VariantQuery):
    metadata = metadata_filter(_NARROWED)
    cursor = Cursor(paging.LEADERBOARD)


class LeaderboardEntrySchema(ResponseSchema):
    """A player's first try at a deal, won without a hint."""

    rank = Whole("From 1, with no ties: by `card_moves`, then by who finished first.")
    player = nested(PlayerSchema)
    card_moves = Whole("The game's `counts.card_moves`.")
    seconds = optional_number("From the deal to the win. Null if the first move came in a batch.")
    finished_at = Time("When the game was won.")
    game = Text("The game's id. Only for an application's key.", metadata=OPTIONAL)


class LeaderboardSchema(PageSchema):
    """A page of a deal's leaderboard."""

    items = list_of(LeaderboardEntrySchema, "The entries, best first.")
    me = nested(
        LeaderboardEntrySchema, "The caller's own entry, on this page or not.", allow_none=True
    )
    par = Whole(
        "The fewest card moves that win the deal. Null if none do, or if that has to be worked out"
        " and there is no room to search now. Always null in `freecell`.",
        allow_none=True,
    )


class StandingsQuery(RankingQuery, VariantQuery):
    metadata = metadata_filter(_NARROWED)
    cursor = Cursor(paging.STANDINGS)
    first = Day("The first date, or `today` in UTC.", data_key="from", required=True)
    last = Day(f"The last date, making at most {MOST_DAYS} in all.", data_key="to", required=True)

    @validates_schema
    def _few_enough_days(self, data: dict[str, Any], **_: Any) -> None:
        if not 0 <= (data["last"] - data["first"]).days < MOST_DAYS:
            raise ValidationError(f"Must be `from`, or up to {MOST_DAYS - 1} days after it.", "to")


class StandingSchema(ResponseSchema):
    """A player's leaderboard entries for some daily deals, added up."""

    rank = Whole(
        "From 1, with no ties: by `wins`, then by `over_par` or, where that is null, `card_moves`,"
        " then by who got there first."
    )
    player = nested(PlayerSchema)
    wins = Whole("The dates that the player has an entry for.")
    card_moves = Whole("The card moves of those wins, in all.")
    over_par = Whole(
        "By how many card moves those wins exceed their pars, in all. Null outside `seahaven`.",
        allow_none=True,
    )


class StandingsSchema(PageSchema):
    """A page of the standings."""

    items = list_of(StandingSchema, "The players, best first.")
    me = nested(StandingSchema, "The caller's own row, on this page or not.", allow_none=True)
