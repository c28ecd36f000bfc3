"""Races and their entrants."""

from datetime import datetime, timedelta
from typing import Any

from marshmallow import ValidationError, validate, validates_schema

from ...model import now
from ...model.races import LONGEST_RACE, EntrantState, RaceStatus, RankBy
from ...model.refusals import no_such_player, no_such_race
from ...races.reading import LEADERS
from ...rules import Variant
from ...rules.variants import DEFAULT_VARIANT
from ...solver import Difficulty
from .. import paging
from .base import (
    OPTIONAL,
    VARIANT,
    PageQuery,
    PageSchema,
    PublicId,
    RaceId,
    RequestSchema,
    ResponseSchema,
    list_of,
    nested,
)
from .cards import RulesRequestSchema, RulesSchema
from .fields import Choice, Cursor, Deal, Flag, Text, Time, UrlWhole, Whole, optional_number
from .metadata import Metadata
from .players import NamingSchema, PlayerSchema
from .standings import RankingQuery
from .starts import DIFFICULTY

MOST_ENTRANTS = 10_000

_SECONDS = validate.Range(1, int(LONGEST_RACE.total_seconds()))
_NAME = "Whatever its maker chose, so show it as plain text."
_RANK_BY = "What ranks the winners. The other figure breaks a tie."
_TIME_LIMIT = "Seconds that each entrant has, from the moment that they deal."
_DURATION = "Seconds from `starts_at` to `ends_at`. No entrant's time runs past `ends_at`."
_LATE_ENTRY = "Players may enter until `ends_at`, and not only before the start."
_MAX_ENTRANTS = "How many may enter."


def _within_a_year(starts_at: datetime) -> None:
    if starts_at > now() + timedelta(days=366):
        raise ValidationError("Must be at most a year ahead.")


class RacePath(RequestSchema):
    race_id = PublicId(no_such_race, "The race's id.", data_key="id")
    player_id = PublicId(no_such_player, "The server's id for the entrant.")


class CreateRaceRequestSchema(NamingSchema):
    """A new race. Every field may be left out."""

    name = Text(_NAME, allow_none=True, validate=validate.Length(1, 64))
    metadata = Metadata("Your own labels, shown only to you while you are the host, and to keys.")
    variant = Choice(
        Variant, f"The game of the family to race in. `{DEFAULT_VARIANT}` if left out."
    )
    difficulty = Choice(Difficulty, f"Any, if null or left out. {DIFFICULTY}", allow_none=True)
    rules = nested(RulesRequestSchema)
    rank_by = Choice(RankBy, f"{_RANK_BY} `seconds` if left out.")
    time_limit = Whole(f"{_TIME_LIMIT} 600 if left out.", validate=_SECONDS)
    duration = Whole(f"{_DURATION} Up to 31 days; `time_limit` if left out.", validate=_SECONDS)
    starts_at = Time(
        "Up to a year ahead. A time that has passed means now. If null or left out, the race"
        " waits for `startRace`.",
        allow_none=True,
        validate=_within_a_year,
    )
    late_entry = Flag(f"{_LATE_ENTRY} False if left out.")
    max_entrants = Whole(
        f"{_MAX_ENTRANTS} 100 if left out.", validate=validate.Range(1, MOST_ENTRANTS)
    )
    rematch_of = RaceId(
        "A race that you were in, or for a key alone any of its application's. It must be finished,"
        " or else have no `late_entry`, someone with a result, and nobody who is playing. The new"
        " race inherits each setting that you leave out, but for `starts_at` and `metadata`."
        " It always inherits `variant`, which cannot be given beside this.",
        allow_none=True,
    )

    @validates_schema
    def _rematch_keeps_variant(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("rematch_of") and "variant" in data:
            raise ValidationError("Cannot go with `rematch_of`, which has its own.", "variant")


class EmptyRequestSchema(RequestSchema):
    """This request takes no fields, and its body may be left out."""


class EntrantSchema(ResponseSchema):
    """A player's row in a race."""

    rank = Whole(
        "From 1, with no ties. Winners come first, by `rank_by`. The rest follow by most"
        " `cards_home`, then by who got there first. Those who have not dealt are last."
    )
    player = nested(PlayerSchema)
    state = Choice(EntrantState, "`ready` until they deal. The last three are final.")
    cards_home = Whole("Cards on the foundations, in the last position before their deadline.")
    seconds = optional_number("From their deal to their win. Null unless they have won.")
    card_moves = Whole("Their win's `counts.card_moves`, or null.", allow_none=True)
    deadline = Time("When their time is up. Null until they deal.", allow_none=True)
    game = Text(
        "Their game's id: for them and for a key alone, and for all once the race is finished."
        " Otherwise null, as it is before they deal and after they delete it.",
        allow_none=True,
    )


class RaceSummarySchema(ResponseSchema):
    """A race without its leaders."""

    id = Text("Opaque and unguessable. Anyone in the race's community who has it may enter.")
    name = Text(_NAME, allow_none=True)
    metadata = Metadata(
        "Absent unless you are the host or hold the key. Empty for a host who did not make it.",
        metadata=OPTIONAL,
    )
    host = nested(
        PlayerSchema,
        "Null if a key alone made the race, or if the host is hidden or has gone since the start.",
        allow_none=True,
    )
    status = Choice(RaceStatus, "`finished` is for good: no state or figure changes after it.")
    variant = Choice(Variant, VARIANT)
    difficulty = Choice(Difficulty, "As it was asked for; null for any.", allow_none=True)
    rules = nested(RulesSchema)
    rank_by = Choice(RankBy, _RANK_BY)
    time_limit = Whole(_TIME_LIMIT)
    duration = Whole(_DURATION)
    late_entry = Flag(_LATE_ENTRY)
    max_entrants = Whole(_MAX_ENTRANTS)
    created_at = Time("When the race was made.")
    starts_at = Time("From when entrants may deal. Null until it is started.", allow_none=True)
    ends_at = Time("When it finishes at the latest. Null until it is started.", allow_none=True)
    rematch_of = Text("The race that this is a rematch of.", allow_none=True)
    rematch = Text("The id of this race's rematch, unless that is cancelled.", allow_none=True)
    deal = Deal("Null until the race is finished.", allow_none=True)
    par = Whole(
        "The fewest card moves that win. Null until it is finished, and in `freecell`.",
        allow_none=True,
    )
    entrant_count = Whole("How many rows there are.")
    me = nested(EntrantSchema, "The caller's own row.", allow_none=True)


class RaceSchema(RaceSummarySchema):
    """A race as it stands."""

    leaders = list_of(EntrantSchema, f"The first {LEADERS} rows.")


class RaceQuery(RequestSchema):
    wait = UrlWhole(
        "With `If-None-Match`, hold the answer until it would differ, for up to so many seconds."
        " It may come early and unchanged, so ask in a loop. 0 if left out.",
        validate=validate.Range(0, 30),
    )


class RacesQuery(PageQuery):
    cursor = Cursor(paging.RACES)


class RacePageSchema(PageSchema):
    """A page of races."""

    items = list_of(RaceSummarySchema, "The races, newest first.")


class EntrantsQuery(RankingQuery):
    cursor = Cursor(paging.ENTRANTS)


class EntrantPageSchema(PageSchema):
    """A page of a race's rows."""

    items = list_of(EntrantSchema, "The rows, by rank.")
    me = nested(EntrantSchema, "The caller's own row, on this page or not.", allow_none=True)
