"""Games, and the queries over them."""

from datetime import date
from enum import StrEnum
from typing import Any

from marshmallow import ValidationError, validates_schema

from ...deals.starts import has_begun
from ...model import Status
from ...model.refusals import no_such_race
from ...rules import Variant
from ...solver import Difficulty, Verdict
from .. import paging
from .base import (
    OPTIONAL,
    VARIANT,
    AsksForGrades,
    PageQuery,
    PageSchema,
    PublicId,
    RaceId,
    RequestSchema,
    ResponseSchema,
    list_of,
    nested,
)
from .cards import MoveSchema, PositionSchema, RulesSchema, StepSchema
from .fields import Choice, Cursor, Date, Day, Deal, Flag, Text, Time, UrlFlag, Whole
from .metadata import Metadata, MetadataChanges, metadata_filter
from .players import PlayerSchema
from .puzzles import PuzzleChoice, PuzzleTrySchema
from .starts import DIFFICULTY, StartFields

_PUBLIC = "Anyone who has the id may watch the game, without a token."
_COACH = (
    "True to have `verdict` in every answer. It counts as one hint, so the game does not rank, and"
    " it cannot be turned off again."
)
_BY_FINISH = "The list is then in order of `finished_at`."


class Order(StrEnum):
    """Which games come first: `asc` for the oldest, `desc` for the newest."""

    ASC = "asc"
    DESC = "desc"


def _require_begun(day: date) -> None:
    if not has_begun(day):
        raise ValidationError("That day has not begun anywhere yet, so it has no deal.")


class CreateGameRequestSchema(StartFields, AsksForGrades):
    """At most one start: `deal`, `position`, `board`, `winnable`, `difficulty`, `daily`, `race` or
    `puzzle`.
    """

    starts = (*StartFields.starts, "winnable", "difficulty", "daily", "race", "puzzle")
    start_required = False

    winnable = Flag("True for a random deal that can be won. False is the same as leaving it out.")
    difficulty = Choice(Difficulty, f"For a random winnable deal of this difficulty. {DIFFICULTY}")
    daily = Day("For the deal of a date, or of `today` in UTC.", validate=_require_begun)
    race = PublicId(
        no_such_race, "For your one game of this race, in its own `variant` and `rules`."
    )
    puzzle = PuzzleChoice(
        "For a coached game from a puzzle, which is always of `seahaven`, with autoplay. Give its"
        " id, `daily` for today's in UTC, or `next` for one near your rating, which stays the same"
        " until you have a result for it."
    )
    coach = Flag(_COACH)
    resume = Flag(
        "Beside `deal`, `daily` or `puzzle`: give your unfinished game of that start, if one has"
        " the same `rules` and `coach` and all the given `metadata`, and deal only if none has."
        " A game of another variant never has the same start."
        " Your first try comes before the newest, and for `daily` it is resumed whatever those are."
        " Imports, races' games and puzzles with a result are never resumed. Requests that arrive"
        " together get one game."
    )
    public = Flag(f"{_PUBLIC} False if left out.")
    metadata = Metadata("Your own labels. History and leaderboards can be filtered by them.")

    @validates_schema(pass_original=True)
    def _no_rules_in_a_race(self, data: dict[str, Any], sent: Any, **_: Any) -> None:
        if "race" in data and (given := [name for name in ("variant", "rules") if name in sent]):
            fault = "Cannot go with `race`, which has its own."
            raise ValidationError({name: [fault] for name in given})

    @validates_schema
    def _autoplay_in_a_puzzle(self, data: dict[str, Any], **_: Any) -> None:
        if "puzzle" in data and not data["rules"].autoplay:
            fault = "Cannot be false for a puzzle, whose cards always go home by themselves."
            raise ValidationError({"rules": {"autoplay": [fault]}})

    @validates_schema
    def _resume_a_known_start(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("resume") and not data.keys() & {"deal", "daily", "puzzle"}:
            raise ValidationError("Goes only with `deal`, `daily` or `puzzle`.", "resume")

    @validates_schema
    def _coach_fits_the_start(self, data: dict[str, Any], **_: Any) -> None:
        if "race" in data and data.get("coach"):
            raise ValidationError("Cannot go with `race`, which allows no help.", "coach")
        if "puzzle" in data and data.get("coach") is False:
            raise ValidationError("Cannot be false for a puzzle, which is always coached.", "coach")


class UpdateGameRequestSchema(RequestSchema):
    """What to change. The rest stays."""

    coach = Flag(_COACH)
    public = Flag(_PUBLIC)
    metadata = MetadataChanges("Merged into the game's metadata. Null removes a key.")


class CountsSchema(ResponseSchema):
    """What has been done in a game."""

    moves = Whole("Moves on the current line: those that lead from the deal to the position.")
    card_moves = Whole(
        "Steps on the current line, automatic ones and the opening autoplay among them."
        " This does not depend on the rule options, so leaderboards rank by it."
    )
    total_moves = Whole("All moves made, undone ones too. A redo is no new move.")
    undos = Whole("Undos made.")
    restarts = Whole("Restarts made.")
    hints = Whole("Hints taken.")


class GameSummarySchema(ResponseSchema):
    """A game without its position and legal moves."""

    id = Text("Opaque and unguessable.")
    deal = Deal("The deal number; null for a game from a position or a board.", allow_none=True)
    variant = Choice(Variant, VARIANT)
    daily = Date("The date, if the game was made as a daily.", allow_none=True)
    race = Text("The id of the race that it was dealt in, if any.", allow_none=True)
    puzzle = nested(PuzzleTrySchema, "Null unless it began from a puzzle.", allow_none=True)
    winnable = Flag("Whether its deal can be won; null without a deal number.", allow_none=True)
    difficulty = Choice(
        Difficulty,
        "Its deal's; null without a deal number, if it cannot be won, or outside `seahaven`.",
        allow_none=True,
    )
    rules = nested(RulesSchema)
    coach = Flag("The coach is on.")
    public = Flag(_PUBLIC)
    imported = Flag("The game came from a record. It never ranks.")
    counted = Flag(
        "False only for an import that was not made with `counted=true`. Statistics also leave out"
        " games with no `deal`, and those in which no move was made."
    )
    metadata = Metadata("Your own labels. Absent from someone else's game.", metadata=OPTIONAL)
    player = nested(PlayerSchema)
    status = Choice(Status, "`won` and `resigned` are final.")
    version = Whole("0 at the deal, and 1 more for each move, undo, redo, restart and resignation.")
    stuck = Flag("Playing, with no legal move but useless ones. Undo and restart still work.")
    can_undo = Flag("False once finished.")
    can_redo = Flag("False once finished.")
    ranked = Flag("The game is on its deal's leaderboard, or would be if it were won from here.")
    counts = nested(CountsSchema)
    created_at = Time("When the game was dealt.")
    updated_at = Time("When it was last played, hinted or patched.")
    finished_at = Time("When it was won or resigned.", allow_none=True)


class GameSchema(GameSummarySchema):
    """A game as it stands."""

    verdict = Choice(
        Verdict,
        "Whether the position can be won. Null unless the game is coached, and is your own.",
        allow_none=True,
    )
    position = nested(PositionSchema)
    legal_moves = list_of(
        MoveSchema,
        "Every legal move, with each empty cell and column as an entry of its own."
        " Empty once the game is finished.",
    )


class NewGameSchema(GameSchema):
    """A game just dealt."""

    start = nested(PositionSchema, "The untouched layout.")
    steps = list_of(
        StepSchema,
        "The opening autoplay, which leads from `start` to `position`. Empty for a game that was"
        " there already and has been played since.",
    )


class PlayedGameSchema(GameSchema):
    """A game just played."""

    steps = list_of(
        StepSchema,
        "What moved, in order. An undo gives its move's steps backwards, but in `relaxed_seahaven`"
        " a run still goes highest card first. A restart gives none, so after one draw `position`"
        " afresh.",
    )


class GamePageSchema(PageSchema):
    """A page of history."""

    items = list_of(GameSummarySchema, "The games.")


class HistoryFilters(AsksForGrades):
    variant = Choice(Variant, "Only games of this variant. Without it, those of all variants.")
    status = Choice(Status, "Only games with this status.")
    deal = Deal("Only games of this deal number.")
    daily = Day("Only games made as the daily of this date, or of `today` in UTC.")
    race = RaceId("Only games that were dealt in this race.")
    since = Time("Only games with `created_at` at or after this time.")
    until = Time("Only games with `created_at` before this time.")
    finished_since = Time(f"Only games that finished at or after this time. {_BY_FINISH}")
    finished_until = Time(f"Only games that finished before this time. {_BY_FINISH}")
    difficulty = Choice(Difficulty, "Only games of deals of this difficulty.")
    played = UrlFlag("Only games in which a move was made, or only those with none.")
    hinted = UrlFlag("Only games in which a hint was taken, or only those with none.")
    puzzle = UrlFlag("Only games that began from a puzzle, or only the others.")
    player = Text("Only this player's games, by the server's id. For a key on its own.")
    metadata = metadata_filter("Only games whose metadata has this pair.")
    order = Choice(
        Order,
        "`desc`, the default, puts the newest first, and `asc` the oldest. Games are ordered by"
        " `created_at`, or by `finished_at` if a filter bounds that.",
    )


class HistoryQuery(HistoryFilters, PageQuery):
    cursor = Cursor(paging.GAMES)
