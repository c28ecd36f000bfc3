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
from .terms import CARD_MOVE, GAVE_UP, OR_UNKNOWN

DIFFICULTY = (
    "A deal's difficulty is the fewest cells that it can be won with, counting the two cells that"
    " start filled: 2 is `easy`, 3 is `medium` and 4 is `hard`. Only `seahaven` has difficulties."
)
PAR = (
    f"The fewest card moves that win from the start. {CARD_MOVE} Null if the start cannot be won,"
    f" or if {GAVE_UP} before it proved the number."
)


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
        "Which solitaire game to play. A `board`, or a `position` with no `variant` of its own,"
        " is read as this variant. A position that names a different variant is refused. If this"
        " field is left out, the variant is the one that the position names, or else"
        f" `{DEFAULT_VARIANT}`.",
    )
    deal = _TypedDeal(
        f"A deal number from 1 to {MAX_DEAL}, as a string or an integer. Forms such as `#7` and"
        " `32,000` are accepted too. In `seahaven` and `relaxed_seahaven`, you get PySolFC's deal"
        " of that number. In `freecell` and `bakers_game`, deals 1 to 8589934591 are those of"
        " Microsoft FreeCell, and may also be written like `ms617`."
    )
    position = nested(
        PositionSchema,
        "The position to start from. It must hold each of the 52 cards exactly once.",
    )
    board = _Board(
        "The position to start from, as text. The text may have one column on each line, as"
        " `board.txt` does, or show the cards in rows as they lie on the table, or be JSON."
    )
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
            message = f"Give {amount} one of these fields: {', '.join(self.starts)}."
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
    """What to solve. Send exactly one of `deal`, `position` and `board`."""

    shortest = Flag(
        f"True to ask for a solution with the fewest possible card moves (par). {CARD_MOVE} If the"
        " solver reaches its search limit first, you get a solution that may be longer, and the"
        " response's `shortest` is false. False if left out."
    )


class ValidateRequestSchema(StartFields):
    """A start, and moves to make from it. Send exactly one of `deal`, `position` and `board`."""

    moves = ShortList(
        fields.Nested(MoveRequestSchema), MAX_MOVES, metadata=about("Moves to make, in order.")
    )


class ValidationSchema(ResponseSchema):
    """The position that the request's moves led to."""

    position = nested(PositionSchema)
    legal_moves = list_of(MoveSchema, "Every legal move in `position`.")
    steps = list_of(
        StepSchema,
        "Each card that moved, in order, beginning with any automatic moves that came before your"
        " first move.",
    )
    won = Flag("True if all 52 cards are on the foundations.")


class SolveResultSchema(ResponseSchema):
    """Whether a deal or a position can be won, and how."""

    verdict = Choice(Verdict, f"Whether the deal or position can be won. {OR_UNKNOWN}")
    solution = list_of(
        MoveSchema,
        "Moves that win a game begun from the request's deal or position, under the request's"
        " `rules`. They are few enough to send as the `actions` of one batch. Null unless"
        " `verdict` is `winnable`.",
        allow_none=True,
    )
    card_moves = Whole(
        f"How many card moves the solution takes, as in a game's `counts.card_moves`. {CARD_MOVE}"
        " Null if there is no solution.",
        allow_none=True,
    )
    shortest = Flag("True if the solver proved that no win takes fewer card moves than `solution`.")


class DealParSchema(ResponseSchema):
    """A numbered deal's par, which is the length of its shortest possible win."""

    deal = Deal("The deal's number.")
    variant = Choice(Variant, VARIANT)
    verdict = Choice(Verdict, f"Whether the deal can be won. {OR_UNKNOWN}")
    par = Whole(PAR, allow_none=True)


class DealSchema(ResponseSchema):
    """A numbered deal."""

    deal = Deal("The deal's number.")
    variant = Choice(Variant, VARIANT)
    position = nested(PositionSchema, "The cards as dealt, before any card moves automatically.")
    winnable = Flag(
        f"Whether the deal can be won. Null if {GAVE_UP} before it could tell, which happens for"
        " no known deal.",
        allow_none=True,
    )
    difficulty = Choice(
        Difficulty,
        f"{DIFFICULTY} Null in the other variants, and for a deal that cannot be won.",
        allow_none=True,
    )


class DailySchema(ResponseSchema):
    """The deal of a day. It can always be won."""

    date = Date("The date that this is the daily deal of.")
    deal = Deal("The deal's number.")
    variant = Choice(Variant, VARIANT)
    position = nested(PositionSchema, "The cards as dealt, before any card moves automatically.")
    difficulty = Choice(Difficulty, f"{DIFFICULTY} Null in the other variants.", allow_none=True)
