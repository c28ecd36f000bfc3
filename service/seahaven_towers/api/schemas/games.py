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
from .terms import FIRST_TRY, KEY_ALONE, OR_UNKNOWN

_PUBLIC = "If true, anyone who has the game's id may watch the game, without a token."
_COACH = (
    "True to turn the coach on. The game's `verdict` then says, in every response to its player,"
    " whether the game can still be won. This counts as one hint, so the game cannot get onto a"
    " leaderboard. The coach cannot be turned off again."
)
_BY_FINISH = "With this filter, games are sorted by `finished_at` instead of `created_at`."


class Order(StrEnum):
    """Which games come first: `asc` for the oldest, `desc` for the newest."""

    ASC = "asc"
    DESC = "desc"


def _require_begun(day: date) -> None:
    if not has_begun(day):
        raise ValidationError(
            "That date has not begun anywhere on Earth yet, so it has no deal. Send an earlier"
            " date, or `today`."
        )


class CreateGameRequestSchema(StartFields, AsksForGrades):
    """How to start a new game.

    Send at most one of `deal`, `position`, `board`, `winnable`, `difficulty`, `daily`, `race` and
    `puzzle`. With none of them you get a random deal, which may not be winnable.
    """

    starts = (*StartFields.starts, "winnable", "difficulty", "daily", "race", "puzzle")
    start_required = False

    winnable = Flag("True for a random deal that can be won. False is the same as leaving it out.")
    difficulty = Choice(Difficulty, f"Play a random winnable deal of this difficulty. {DIFFICULTY}")
    daily = Day(
        "Play the daily deal of this date, such as `2026-01-31`. Send `today` for the current"
        " date in UTC.",
        validate=_require_begun,
    )
    race = PublicId(
        no_such_race,
        "The id of a race to play in. Each player gets only one game in a race. The game uses the"
        " race's `variant` and `rules`, so do not send those fields.",
    )
    puzzle = PuzzleChoice(
        "Play a puzzle. Send a puzzle's id, `daily` for today's puzzle (in UTC), or `next` for a"
        " puzzle near your rating. `next` gives the same puzzle until you have solved or failed"
        " it. A puzzle's game is always of the variant `seahaven`, with `coach` and `autoplay` on."
    )
    coach = Flag(_COACH)
    resume = Flag(
        "True to get your unfinished game of this `deal`, `daily` or `puzzle` back, and to start"
        " a new game only if you have none. It requires one of those three fields. A game is"
        " resumed only if it has the same variant, `rules` and `coach` as this request, and every"
        " `metadata` pair that you send. If several games match, you get your first try (the first"
        " game of that deal in which you made a move or took a hint), or else the newest. With"
        " `daily`, an unfinished first try is resumed even if its `rules`, `coach` or `metadata`"
        " differ. Imported games, games in a race, and puzzles already solved or failed are never"
        " resumed. If several such requests arrive at once, they all get the same game."
    )
    public = Flag(f"{_PUBLIC} False if left out.")
    metadata = Metadata(
        "Your own labels for the game, as keys with string values. History and leaderboards can"
        " be filtered by these labels."
    )

    @validates_schema(pass_original=True)
    def _no_rules_in_a_race(self, data: dict[str, Any], sent: Any, **_: Any) -> None:
        if "race" in data and (given := [name for name in ("variant", "rules") if name in sent]):
            fault = (
                "Cannot be sent with `race`, because the race sets the variant and the rules."
                " Leave this field out."
            )
            raise ValidationError({name: [fault] for name in given})

    @validates_schema
    def _autoplay_in_a_puzzle(self, data: dict[str, Any], **_: Any) -> None:
        if "puzzle" in data and not data["rules"].autoplay:
            fault = (
                "Cannot be false for a puzzle, because a puzzle's cards always go to the"
                " foundations automatically. Leave it out, or send true."
            )
            raise ValidationError({"rules": {"autoplay": [fault]}})

    @validates_schema
    def _resume_a_known_start(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("resume") and not data.keys() & {"deal", "daily", "puzzle"}:
            raise ValidationError(
                "Needs `deal`, `daily` or `puzzle`, to say which game to resume. Send one of"
                " those, or leave `resume` out.",
                "resume",
            )

    @validates_schema
    def _coach_fits_the_start(self, data: dict[str, Any], **_: Any) -> None:
        if "race" in data and data.get("coach"):
            raise ValidationError(
                "Cannot be true with `race`, because a race allows no help. Leave `coach` out.",
                "coach",
            )
        if "puzzle" in data and data.get("coach") is False:
            raise ValidationError(
                "Cannot be false for a puzzle, which is always coached. Leave `coach` out.", "coach"
            )


class UpdateGameRequestSchema(RequestSchema):
    """What to change about a game. A field that is left out stays as it is."""

    coach = Flag(_COACH)
    public = Flag(_PUBLIC)
    metadata = MetadataChanges(
        "Changes to the game's metadata. A key with a string is set, a key with null is removed,"
        " and the keys that you leave out stay as they are."
    )


class CountsSchema(ResponseSchema):
    """What has been done in a game."""

    moves = Whole(
        "How many of the player's moves lead from the start to the current position. Undone moves"
        " and automatic moves are not counted."
    )
    card_moves = Whole(
        "How many times a single card went from one place to another, on the way from the start"
        " to the current position. Automatic moves count, including those right after the deal,"
        " and undone moves do not. When several cards move together, each of the move's `steps`"
        " counts. This number does not depend on the rule options, so leaderboards rank by it."
    )
    total_moves = Whole(
        "How many moves the player made in all, including undone ones. A redo does not count as a"
        " new move."
    )
    undos = Whole("Undos made.")
    restarts = Whole("Restarts made.")
    hints = Whole("Hints taken.")


class GameSummarySchema(ResponseSchema):
    """A game without its position and legal moves."""

    id = Text("The game's id, which is opaque and cannot be guessed.")
    deal = Deal(
        "The deal number. Null for a game that began from a position, a text board or a puzzle.",
        allow_none=True,
    )
    variant = Choice(Variant, VARIANT)
    daily = Date(
        "If the game was started as a daily deal, the date of that deal. Otherwise null.",
        allow_none=True,
    )
    race = Text(
        "The id of the race that the game belongs to. Null if it is in no race.", allow_none=True
    )
    puzzle = nested(
        PuzzleTrySchema,
        "The puzzle that the game began from, and the player's result. Null for any other game.",
        allow_none=True,
    )
    winnable = Flag(
        "Whether the game's deal can be won from its start, whatever has been played since. Null"
        " if the game has no deal number.",
        allow_none=True,
    )
    difficulty = Choice(
        Difficulty,
        "The difficulty of the game's deal. Null if the game has no deal number, if the deal"
        " cannot be won, or if the variant is not `seahaven`.",
        allow_none=True,
    )
    rules = nested(RulesSchema)
    coach = Flag(
        "True if the coach is on. The game's `verdict` then tells its player whether the game can"
        " still be won."
    )
    public = Flag(_PUBLIC)
    imported = Flag(
        "True if the game was imported from a record. An imported game never gets onto a"
        " leaderboard."
    )
    counted = Flag(
        "False if the game was imported without `counted=true`, which keeps it out of statistics."
        " True for every other game. Even when this is true, statistics leave out a game that has"
        " no `deal`, or in which no move was made."
    )
    metadata = Metadata(
        "Your own labels for the game. The field is absent when you read someone else's game.",
        metadata=OPTIONAL,
    )
    player = nested(PlayerSchema)
    status = Choice(
        Status, "Whether the game is still being played. `won` and `resigned` are final."
    )
    version = Whole(
        "Starts at 0 when the game is dealt, and goes up by 1 with each move, undo, redo, restart"
        " and resignation."
    )
    stuck = Flag(
        "True if the game is still being played but has no useful legal move. Moving a card from"
        " cell to cell, or a lone King to another empty column, is not useful. Undo and restart"
        " still work."
    )
    can_undo = Flag("Whether there is a move to undo. Always false once the game is finished.")
    can_redo = Flag(
        "Whether there is an undone move to redo. Always false once the game is finished."
    )
    ranked = Flag(
        "True if the game is on its deal's leaderboard, or would get there if it were won from"
        f" here. Only a first try that is won without a hint gets there. {FIRST_TRY}"
    )
    counts = nested(CountsSchema)
    created_at = Time("When the game was dealt.")
    updated_at = Time("When the game last had an action such as a move, a hint or a `PATCH`.")
    finished_at = Time(
        "When the game was won or resigned. Null while it is being played.", allow_none=True
    )


class GameSchema(GameSummarySchema):
    """A game as it stands."""

    verdict = Choice(
        Verdict,
        f"Whether the current position can be won. {OR_UNKNOWN} Null unless the game is your own"
        " and has `coach` on.",
        allow_none=True,
    )
    position = nested(PositionSchema)
    legal_moves = list_of(
        MoveSchema,
        "Every legal move. If a card can go to several empty cells or columns, each of those"
        " moves is listed. The list is empty once the game is finished.",
    )


class NewGameSchema(GameSchema):
    """A game that has just been dealt or resumed, with its starting position."""

    start = nested(PositionSchema, "The starting position, before any card moved automatically.")
    steps = list_of(
        StepSchema,
        "The automatic moves to the foundations that followed the deal, which lead from `start`"
        " to `position`. The list is empty if the request returned an existing game that has been"
        " played since it was dealt.",
    )


class PlayedGameSchema(GameSchema):
    """A game after an action such as a move or an undo, with the cards that moved."""

    steps = list_of(
        StepSchema,
        "Each card that moved, in order, for animation. An undo gives the steps of the undone"
        " move backwards, except that in `relaxed_seahaven` cards that moved together still go"
        " highest card first. A restart gives no steps, so after a restart redraw the board from"
        " `position`.",
    )


class GamePageSchema(PageSchema):
    """A page of a list of games."""

    items = list_of(GameSummarySchema, "The games.")


class HistoryFilters(AsksForGrades):
    variant = Choice(
        Variant, "Only games of this variant. If left out, games of all variants are included."
    )
    status = Choice(Status, "Only games with this status.")
    deal = Deal("Only games of this deal number.")
    daily = Day("Only games started as the daily deal of this date, or of `today` in UTC.")
    race = RaceId("Only games that belong to the race with this id.")
    since = Time("Only games with `created_at` at or after this time.")
    until = Time("Only games with `created_at` before this time.")
    finished_since = Time(f"Only games that finished at or after this time. {_BY_FINISH}")
    finished_until = Time(f"Only games that finished before this time. {_BY_FINISH}")
    difficulty = Choice(Difficulty, "Only games of deals of this difficulty.")
    played = UrlFlag(
        "True for only the games in which a move was made, or false for only the others."
    )
    hinted = UrlFlag(
        "True for only the games in which a hint was taken, or false for only the others."
    )
    puzzle = UrlFlag(
        "True for only the games that began from a puzzle, or false for only the others."
    )
    player = Text(
        "Only the games of the player with this id, which is the server's id and not"
        f" `external_id`. This filter is for {KEY_ALONE}."
    )
    metadata = metadata_filter("Only games whose metadata has this key and value.")
    order = Choice(
        Order,
        "`desc`, the default, puts the newest first, and `asc` the oldest. Games are sorted by"
        " `created_at`, or by `finished_at` if you send `finished_since` or `finished_until`.",
    )


class HistoryQuery(HistoryFilters, PageQuery):
    cursor = Cursor(paging.GAMES)
