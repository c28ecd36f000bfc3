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
from .terms import CARD_MOVE, KEY_ALONE

MOST_ENTRANTS = 10_000

_SECONDS = validate.Range(1, int(LONGEST_RACE.total_seconds()))
_NAME = (
    "The race's name, or null for none. It can be any text, so show it as plain text and never as"
    " HTML."
)
_RANK_BY = (
    "Whether the entrants who win are ranked by fewest `seconds` or by fewest `card_moves`. The"
    " other of the two breaks a tie."
)
_TIME_LIMIT = (
    "How many seconds each entrant has to play, from the moment that they deal their own game."
)
_DURATION = (
    "How many seconds the race stays open, from `starts_at` to `ends_at`. Every entrant's clock"
    " stops at `ends_at`, even if they have some of their `time_limit` left."
)
_LATE_ENTRY = (
    "If true, players may enter until `ends_at`. If false, they may enter only before the race"
    " starts."
)
_MAX_ENTRANTS = "The most players that may enter the race."


def _within_a_year(starts_at: datetime) -> None:
    if starts_at > now() + timedelta(days=366):
        raise ValidationError("Must be at most a year ahead.")


class RacePath(RequestSchema):
    race_id = PublicId(no_such_race, "The race's id.", data_key="id")
    player_id = PublicId(no_such_player, "The server's id for the entrant.")


class CreateRaceRequestSchema(NamingSchema):
    """A new race. Every field may be left out."""

    name = Text(_NAME, allow_none=True, validate=validate.Length(1, 64))
    metadata = Metadata(
        "Your own labels for the race. They are shown only to you, for as long as you are the"
        " race's host, and to callers with the application's key."
    )
    variant = Choice(Variant, f"Which solitaire game to race in. `{DEFAULT_VARIANT}` if left out.")
    difficulty = Choice(
        Difficulty,
        "The difficulty of the race's deal. If null or left out, the deal may have any"
        f" difficulty. {DIFFICULTY}",
        allow_none=True,
    )
    rules = nested(RulesRequestSchema)
    rank_by = Choice(RankBy, f"{_RANK_BY} The default is `seconds`.")
    time_limit = Whole(f"{_TIME_LIMIT} 600 if left out.", validate=_SECONDS)
    duration = Whole(
        f"{_DURATION} The duration may be up to 31 days. If left out, it equals `time_limit`.",
        validate=_SECONDS,
    )
    starts_at = Time(
        "When the race starts, up to a year ahead. A time in the past starts the race now. If"
        " null or left out, the race waits until you call `startRace`.",
        allow_none=True,
        validate=_within_a_year,
    )
    late_entry = Flag(f"{_LATE_ENTRY} False if left out.")
    max_entrants = Whole(
        f"{_MAX_ENTRANTS} 100 if left out.", validate=validate.Range(1, MOST_ENTRANTS)
    )
    rematch_of = RaceId(
        "The id of an earlier race, to make this race its rematch. You must have been an entrant"
        f" of the earlier race, but {KEY_ALONE} may name any of the application's races. The"
        " earlier race must be finished, or else meet three conditions: it has no `late_entry`, at"
        " least one entrant has a result, and no entrant is still playing. The rematch inherits"
        " each setting that you leave out, except `starts_at` and `metadata`. It always inherits"
        " `variant`, so do not send that field.",
        allow_none=True,
    )

    @validates_schema
    def _rematch_keeps_variant(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("rematch_of") and "variant" in data:
            raise ValidationError(
                "Cannot be sent with `rematch_of`, because a rematch keeps the variant of the"
                " earlier race. Leave `variant` out.",
                "variant",
            )


class EmptyRequestSchema(RequestSchema):
    """This request takes no fields, and its body may be left out."""


class EntrantSchema(ResponseSchema):
    """A player who has entered a race, with their rank and progress."""

    rank = Whole(
        "The entrant's place, counting from 1, with no ties. Entrants who have won come first,"
        " ordered by the race's `rank_by`. The others follow by most `cards_home`, and then by who"
        " reached that number first. Entrants who have not dealt their game are last."
    )
    player = nested(PlayerSchema)
    state = Choice(
        EntrantState,
        "`ready` until the entrant deals their game, and then `playing`. `won`, `resigned` and"
        " `timed_out` are final.",
    )
    cards_home = Whole(
        "How many cards the entrant has on the foundations. Moves made after their `deadline` do"
        " not count."
    )
    seconds = optional_number(
        "The seconds from when the entrant dealt their game to when they won it. Null unless they"
        " have won."
    )
    card_moves = Whole(
        "How many card moves the entrant's win took, as in the game's `counts.card_moves`. Null"
        " unless they have won.",
        allow_none=True,
    )
    deadline = Time(
        "When the entrant's time is up. Null until they deal their game.", allow_none=True
    )
    game = Text(
        "The id of the entrant's game. Until the race is finished, it is shown only to that"
        f" entrant and to {KEY_ALONE}, and is null for everyone else. It is also null before the"
        " entrant deals, and after they delete the game.",
        allow_none=True,
    )


class RaceSummarySchema(ResponseSchema):
    """A race without `leaders`, the list of its best entrants."""

    id = Text(
        "The race's id, which is opaque and cannot be guessed. It serves as an invitation: any"
        " guest who has the id may enter a guest's race, and any of an application's players who"
        " has the id may enter that application's race."
    )
    name = Text(_NAME, allow_none=True)
    metadata = Metadata(
        "The labels given by whoever made the race. The field is absent unless you are the host"
        " or ask with the application's key. A host who took the race over from its maker sees an"
        " empty object.",
        metadata=OPTIONAL,
    )
    host = nested(
        PlayerSchema,
        "The player who may start or cancel the race, at first the player who made it. Null if"
        f" the race was made by {KEY_ALONE}, if the host is a `hidden` player other than you, or if"
        " the host has gone from the race since it started.",
        allow_none=True,
    )
    status = Choice(
        RaceStatus,
        "`waiting` before the start, then `running`, then `finished`. Once the race is finished,"
        " no entrant's state or result changes.",
    )
    variant = Choice(Variant, VARIANT)
    difficulty = Choice(
        Difficulty,
        "The difficulty that was asked for when the race was made. Null if any difficulty was"
        " allowed.",
        allow_none=True,
    )
    rules = nested(RulesSchema)
    rank_by = Choice(RankBy, _RANK_BY)
    time_limit = Whole(_TIME_LIMIT)
    duration = Whole(_DURATION)
    late_entry = Flag(_LATE_ENTRY)
    max_entrants = Whole(_MAX_ENTRANTS)
    created_at = Time("When the race was made.")
    starts_at = Time(
        "The time from which entrants may deal their games. Null while the race has no start time"
        " and waits for `startRace`.",
        allow_none=True,
    )
    ends_at = Time(
        "The latest time at which the race finishes. Null while `starts_at` is null.",
        allow_none=True,
    )
    rematch_of = Text(
        "If this race is a rematch, the id of the earlier race. Otherwise null.", allow_none=True
    )
    rematch = Text(
        "The id of this race's rematch. Null if there is none, or if the rematch was cancelled.",
        allow_none=True,
    )
    deal = Deal(
        "The number of the deal that all entrants play. Null until the race is finished.",
        allow_none=True,
    )
    par = Whole(
        f"The fewest card moves that win the race's deal. {CARD_MOVE} Null until the race is"
        " finished, and always null in `freecell`.",
        allow_none=True,
    )
    entrant_count = Whole(
        "How many entrants the race has, leaving out `hidden` players other than you."
    )
    me = nested(
        EntrantSchema,
        "Your own rank and progress in the race. Null if you are not an entrant.",
        allow_none=True,
    )


class RaceSchema(RaceSummarySchema):
    """A race as it stands."""

    leaders = list_of(EntrantSchema, f"The first {LEADERS} entrants, by rank.")


class RaceQuery(RequestSchema):
    wait = UrlWhole(
        "Use this with the race's last `ETag` in `If-None-Match`. The server then waits up to"
        " this many seconds for the race to change before it answers (long polling). The answer"
        " may still come early and be unchanged, so ask in a loop. 0 if left out.",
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
    """A page of a race's entrants."""

    items = list_of(EntrantSchema, "The entrants, by rank.")
    me = nested(
        EntrantSchema,
        "Your own rank and progress, even if you are not on this page. Null if you are not an"
        " entrant.",
        allow_none=True,
    )
