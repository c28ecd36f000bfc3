"""Requests that name a start, and what is said of deals and positions."""

from collections.abc import Mapping
from typing import Any, ClassVar

from marshmallow import ValidationError, fields, post_load, pre_load, validates_schema

from ...model.variants import rules_in
from ...rules import Position, Rules, Variant, deal, read_board
from ...rules.deals import MAX_DEAL
from ...rules.positions import agreed_variant
from ...rules.variants import DEFAULT_VARIANT
from ...solver import Difficulty, Verdict
from .base import VARIANT, RequestSchema, ResponseSchema, list_of, nested
from .cards import (
    MAX_MOVES,
    MoveRequestSchema,
    MoveSchema,
    PositionSchema,
    RulesRequestSchema,
    StepSchema,
)
from .fields import Choice, Date, Deal, Flag, ShortList, Text, Whole, about, variant_in

DIFFICULTY = (
    "The fewest cells that the deal can be won with, the two dealt ones among them:"
    " 2 is easy, 3 medium and 4 hard. Only `seahaven` has difficulties."
)
PAR = "The fewest card moves that win. Null if none do, or if the budget ran out before a proof."


class _Board(Text):
    wanted = f"{Text.wanted}. A JSON object goes in `position`"

    def parse_in(self, sent: Mapping[str, Any], value: str) -> Position:
        return read_board(self.parse(value), variant_in(sent))


class _TypedDeal(Deal):
    in_spec: ClassVar = {"type": ["string", "integer"], "minimum": 1}


class StartFields(RequestSchema):
    starts: ClassVar[tuple[str, ...]] = ("deal", "position", "board")
    start_required: ClassVar[bool] = True

    variant = Choice(
        Variant,
        "The game of the family to play. A `board`, or a `position` that names no variant, is read"
        " as this one, and one that names another is refused. If left out, it is the one that the"
        f" position names, or else `{DEFAULT_VARIANT}`.",
    )
    deal = _TypedDeal(
        f"A deal number from 1 to {MAX_DEAL}, as a string or an integer; `#7` and `32,000` do too."
        " With ten columns it is PySolFC's deal of that number. With eight, deals 1 to 8589934591"
        " are Microsoft's, and may be typed as `ms617`."
    )
    position = nested(PositionSchema, "Any position that holds each card once.")
    board = _Board("A position as text: in columns as `board.txt` has it, in rows, or as JSON.")
    rules = nested(RulesRequestSchema, load_default=Rules)

    @pre_load
    def _read_in_variant(self, sent: dict[str, Any], **_: Any) -> dict[str, Any]:
        """An unknown variant is refused first, since its start would give a misleading error."""
        if "variant" not in sent:
            return sent
        try:
            variant = self.fields["variant"].deserialize(sent["variant"])
        except ValidationError as error:
            raise ValidationError(error.messages, "variant") from None
        if not isinstance(position := sent.get("position"), dict):
            return sent
        agreed_variant(variant_in(position), variant)
        return sent | {"position": {"variant": variant} | position}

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
        given = data.get("position") or data.get("board")
        variant = given.variant if given else data.get("variant", DEFAULT_VARIANT)
        start = deal(data["deal"], variant) if "deal" in data else given
        return data | {
            "start": start,
            "variant": variant,
            "rules": rules_in(variant, data["rules"]),
        }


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
    variant = Choice(Variant, VARIANT)
    verdict = Choice(Verdict, "Whether the deal can be won.")
    par = Whole(PAR, allow_none=True)


class DealSchema(ResponseSchema):
    """A numbered deal."""

    deal = Deal("The deal's number.")
    variant = Choice(Variant, VARIANT)
    position = nested(PositionSchema, "The layout, before any autoplay.")
    winnable = Flag("Null if the search ran out, which no known deal makes it do.", allow_none=True)
    difficulty = Choice(
        Difficulty, f"{DIFFICULTY} Null in the others, or if it cannot be won.", allow_none=True
    )


class DailySchema(ResponseSchema):
    """The deal of a day. It can always be won."""

    date = Date("The day.")
    deal = Deal("The deal's number.")
    variant = Choice(Variant, VARIANT)
    position = nested(PositionSchema, "The layout, before any autoplay.")
    difficulty = Choice(Difficulty, f"{DIFFICULTY} Null in the others.", allow_none=True)
