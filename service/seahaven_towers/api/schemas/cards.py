"""Positions, rules, moves and steps."""

from typing import Any, ClassVar

from marshmallow import ValidationError, post_load, validate, validates_schema

from ...rules import MoveRequest, Position, Rules, Variant
from ...rules.cards import KING, SUITS
from .base import RequestSchema, ResponseSchema
from .fields import (
    CardField,
    Choice,
    Flag,
    MoveText,
    Parsed,
    PlaceField,
    ShortList,
    Source,
    Target,
    Text,
    Whole,
    about,
)

MAX_MOVES = 1000

_CARD = {"pattern": "^[A2-9TJQK][CDHS]$"}
_SEQUENCE_MOVES = (
    "A run may go to another column as one move. Its longest is the empty cells + 1 in `seahaven`,"
    " and twice that for each other empty column in `bakers_game` and `freecell`. In"
    " `relaxed_seahaven` it may have any length."
)
_AUTOPLAY = (
    "After the deal and after each move, every card that can go to a foundation goes. In `freecell`"
    " only an Ace, a 2, or a card whose two next lower cards of the other colour are home goes."
)
_COLUMN_COUNTS = [len(variant.columns) for variant in Variant]


class Foundations(Parsed):
    """A map in the spec, since openapi-python-client breaks on a property that is named D."""

    accepts = dict
    wanted = "an object with a rank for each of C, D, H and S"
    named = True
    in_spec: ClassVar = {
        "type": "object",
        "required": list(SUITS),
        "propertyNames": {"enum": list(SUITS)},
        "additionalProperties": {"type": "integer", "minimum": 0, "maximum": KING},
    }


class PositionSchema(RequestSchema):
    """Where all 52 cards lie. A card is its rank (A, 2 to 9, T, J, Q, K) and suit (C, D, H, S)."""

    error_messages = {"type": "Must be a JSON object. Text goes in `board`."}  # noqa: RUF012

    variant = Choice(
        Variant,
        "A position of Seahaven Towers leaves it out. In a request, a position without it is of the"
        " request's `variant`.",
    )
    # Only the shape is checked here. The rules check the rest, and name the cards at fault.
    columns = ShortList(
        ShortList(Text(), 52),
        52,
        required=True,
        metadata=about(
            "The columns, each with its playable card last: ten in `seahaven` and"
            " `relaxed_seahaven`, and eight in `bakers_game` and `freecell`.",
            minItems=min(_COLUMN_COUNTS),
            maxItems=max(_COLUMN_COUNTS),
        ),
    )
    cells = ShortList(
        Text(allow_none=True),
        52,
        required=True,
        metadata=about("Four cells, each a card or null.", minItems=4, maxItems=4),
    )
    foundations = Foundations(
        "The top rank of each suit, C, D, H and S: 0 for none, 1 for the Ace, up to 13.",
        required=True,
    )

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> Position:
        return Position.from_dict(data)


class RulesRequestSchema(RequestSchema):
    """The rule options to play by. Neither changes whether a position can be won."""

    sequence_moves = Flag(
        f"{_SEQUENCE_MOVES} If left out, it is false in `seahaven` and true in the others."
        " `relaxed_seahaven` refuses false."
    )
    autoplay = Flag(f"{_AUTOPLAY} True if left out.")

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> Rules:
        return Rules(**data)


class RulesSchema(ResponseSchema):
    """The rule options of a game."""

    sequence_moves = Flag(_SEQUENCE_MOVES)
    autoplay = Flag(_AUTOPLAY)


class MoveSchema(ResponseSchema):
    """A move in full. It can be posted back unchanged."""

    card = CardField("For a run, its highest card.", metadata=_CARD)
    source = PlaceField("Where the card lies.", data_key="from")
    target = PlaceField("Where it goes.", data_key="to")
    count = Whole("How many cards move.")


class StepSchema(ResponseSchema):
    """One card's trip, for animation.

    A run travels a card at a time, through the empty cells and any empty columns that take its
    cards. In `relaxed_seahaven` each of its cards goes straight to the new column, the highest
    first, so take a step's card by its name and not from the end of its column.
    """

    card = CardField("The card that travels.", metadata=_CARD)
    source = PlaceField("Where it starts.", data_key="from")
    target = PlaceField("Where it ends.", data_key="to")
    auto = Flag("Autoplay made this step, or it takes such a step back.")


class MoveFields(RequestSchema):
    card = CardField(
        "The card, or a run's highest. `TH`, `10h` and `10♥` all do. It may be left out with"
        " `from`, and is then that place's playable card, or the head of its last `count` cards."
    )
    target = Target(
        "A place (`column:0` to the variant's last column, `cell:0` to `cell:3`, `foundation`),"
        " also as people type it, such as `7`, `stack 7`, `a free cell` or `home`; the card to go"
        " onto; or `column` or `cell` for the first that takes the card, where `column` prefers a"
        " card to an empty column. Leave it out for a tap: the foundation, else a card to lie on,"
        " else a cell, else an empty column, and never a useless move. A King tries an empty"
        " column before a cell, and a card that already lies on one that takes it tries a cell"
        " before the other such card.",
        data_key="to",
    )
    text = MoveText(
        "In place of `card` and `to`: a card, then perhaps anything that `to` takes, with or"
        " without `to`, `on`, `onto` or `->` between them. `8C`, `8c 9`, `8C to 9C` and"
        " `eight of clubs to a cell` all do. It is at most 100 characters."
    )
    source = Source("The place where the card must be. Checked if present.", data_key="from")
    count = Whole("How many cards must move. Checked if present.", validate=validate.Range(1, 13))

    @validates_schema
    def _names_a_card(self, data: dict[str, Any], **_: Any) -> None:
        if "text" in data and data.keys() & {"card", "target"}:
            raise ValidationError(
                "Send `text` in place of `card` and `to`, not beside them.", "text"
            )
        if data.get("type", "move") == "move" and not data.keys() & {"card", "source", "text"}:
            message = "A move needs a `card`, a `text`, or the place that it is `from`."
            raise ValidationError(message, "card")


def move_in(data: dict[str, Any]) -> MoveRequest:
    """What a body with the `MoveFields` asks for."""
    named = data.get("text") or MoveRequest(data.get("card"), data.get("target"))
    return MoveRequest(named.card, named.target, data.get("source"), data.get("count"))


class MoveRequestSchema(MoveFields):
    """A move as a player asks for it."""

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> MoveRequest:
        return move_in(data)
