"""Requests that name a start, and what is said of deals and positions."""

from typing import Any, ClassVar

from marshmallow import ValidationError, fields, post_load, validates_schema

from ...rules import Position, Rules, deal, read_board
from ...rules.deals import MAX_DEAL
from ...solver import Difficulty, Verdict
from .base import RequestSchema, ResponseSchema, list_of, nested
from .cards import (
    MAX_MOVES,
    MoveRequestSchema,
    MoveSchema,
    PositionSchema,
    RulesRequestSchema,
    StepSchema,
)
from .fields import Choice, Date, Deal, Flag, ShortList, Text, Whole, about

DIFFICULTY = (
    "The fewest cells that the deal can be won with, the two dealt ones among them:"
    " 2 is easy, 3 medium and 4 hard."
)
PAR = "The fewest card moves that win. Null if none do, or if the budget ran out before a proof."


class _Board(Text):
    wanted = f"{Text.wanted}. A JSON object goes in `position`"

    def parse(self, value: str) -> Position:
        return read_board(super().parse(value))


class _TypedDeal(Deal):
    in_spec: ClassVar = {"type": ["string", "integer"], "minimum": 1}


class StartFields(RequestSchema):
    starts: ClassVar[tuple[str, ...]] = ("deal", "position", "board")
    start_required: ClassVar[bool] = True

    deal = _TypedDeal(
        f"A deal number from 1 to {MAX_DEAL}, as a string or an integer; `#7` and `32,000` do too."
        " The columns are those of PySolFC's deal of that number."
    )
    position = nested(PositionSchema, "Any position that holds each card once.")
    board = _Board("A position as text: in columns as `board.txt` has it, in rows, or as JSON.")
    rules = nested(RulesRequestSchema, load_default=Rules)

    @validates_schema
    def _one_start(self, data: dict[str, Any], **_: Any) -> None:
        given = [name for name in self.starts if data.get(name)]
        if given == ["winnable", "difficulty"]:
            return  # The second implies the first.
        if len(given) > 1 or (self.start_required and not given):
            amount = "exactly" if self.start_required else "at most"
            message = f"Give {amount} one of {', '.join(self.starts)}."
            raise ValidationError({name: [message] for name in given or self.starts[:1]})

    @post_load
    def _find_start(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        start = deal(data["deal"]) if "deal" in data else data.get("position") or data.get("board")
        return {**data, "start": start}


class SolveRequestSchema(StartFields):
    """Exactly one of `deal`, `position` and `board`."""

    shortest = Flag(
        "Ask for a solution that takes exactly par. If the budget runs out, the solution is an"
        " ordinary one. False if left out."
    )


class ValidateRequestSchema(StartFields):
    """Exactly one of `deal`, `position` and `board`, and moves to make from there."""

    moves = ShortList(
        fields.Nested(MoveRequestSchema), MAX_MOVES, metadata=about("Moves to make, in order.")
    )


class ValidationSchema(ResponseSchema):
    """Where the moves led."""

    position = nested(PositionSchema)
    legal_moves = list_of(MoveSchema, "Every legal move from there.")
    steps = list_of(StepSchema, "Every step from the start, the opening autoplay first.")
    won = Flag("All 52 cards are on the foundations.")


class SolveResultSchema(ResponseSchema):
    """The truth about a start."""

    verdict = Choice(Verdict, "Whether the start can be won.")
    solution = list_of(
        MoveSchema,
        "Moves that win a game begun from this start under these rules. They fit one batch."
        " Null unless the verdict is `winnable`.",
        allow_none=True,
    )
    card_moves = Whole("The `counts.card_moves` of a game won by the solution.", allow_none=True)
    shortest = Flag("It is proved that no win takes fewer card moves.")


class DealParSchema(ResponseSchema):
    """The best that can be done with a numbered deal."""

    deal = Deal("The deal's number.")
    verdict = Choice(Verdict, "Whether the deal can be won.")
    par = Whole(PAR, allow_none=True)


class DealSchema(ResponseSchema):
    """A numbered deal."""

    deal = Deal("The deal's number.")
    position = nested(PositionSchema, "The layout, before any autoplay.")
    winnable = Flag("Null if the search ran out, which no known deal makes it do.", allow_none=True)
    difficulty = Choice(Difficulty, f"{DIFFICULTY} Null if it cannot be won.", allow_none=True)


class DailySchema(ResponseSchema):
    """The deal of a day. It can always be won."""

    date = Date("The day.")
    deal = Deal("The deal's number.")
    position = nested(PositionSchema, "The layout, before any autoplay.")
    difficulty = Choice(Difficulty, DIFFICULTY)
