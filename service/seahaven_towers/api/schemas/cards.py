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
from .terms import RUN

MAX_MOVES = 1000

_CARD = {"pattern": "^[A2-9TJQK][CDHS]$"}
_SEQUENCE_MOVES = (
    f"Whether {RUN} may go to another column as one move. In `seahaven`, the run may have one card"
    " more than there are empty cells. In `bakers_game` and `freecell`, that limit doubles for"
    " each empty column other than the destination. In `relaxed_seahaven`, the run may have any"
    " length."
)
_AUTOPLAY = (
    "Whether cards go to the foundations automatically, after the deal and after each move. Every"
    " card that can go does so, except in `freecell`. There a card goes only if it is an Ace or a"
    " 2, or if both cards of the other colour and one rank lower are on the foundations. For"
    " example, a red 5 waits for both black 4s."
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
        "Which solitaire game the position belongs to. In a response, a position of Seahaven"
        " Towers leaves this field out. In a request, a position without this field takes the"
        " request's `variant`, which is `seahaven` by default.",
    )
    # Only the shape is checked here. The rules check the rest, and name the cards at fault.
    columns = ShortList(
        ShortList(Text(), 52),
        52,
        required=True,
        metadata=about(
            "The columns, each a list of cards with the playable card last. There are ten columns"
            " in `seahaven` and `relaxed_seahaven`, and eight in `bakers_game` and `freecell`.",
            minItems=min(_COLUMN_COUNTS),
            maxItems=max(_COLUMN_COUNTS),
        ),
    )
    cells = ShortList(
        Text(allow_none=True),
        52,
        required=True,
        metadata=about(
            "The four cells. Each is a card, or null if the cell is empty.", minItems=4, maxItems=4
        ),
    )
    foundations = Foundations(
        "For each suit (C, D, H and S), the rank of the top card on its foundation: 0 if the"
        " foundation is empty, 1 for the Ace, and so on up to 13 for the King.",
        required=True,
    )

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> Position:
        return Position.from_dict(data)


class RulesRequestSchema(RequestSchema):
    """The rule options to play by. Neither option changes whether a position can be won."""

    sequence_moves = Flag(
        f"{_SEQUENCE_MOVES} If left out, this option is false in `seahaven` and true in the other"
        " variants. Sending false for `relaxed_seahaven` is an error."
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
    """A move with all its details. To make the move, post this object back unchanged."""

    card = CardField(
        "The card that moves. If several cards move together, this is the highest of them.",
        metadata=_CARD,
    )
    source = PlaceField(
        "The place that the card moves from, such as `column:0` or `cell:2`.", data_key="from"
    )
    target = PlaceField(
        "The place that the card moves to, such as `column:0`, `cell:2` or `foundation`.",
        data_key="to",
    )
    count = Whole("How many cards move.")


class StepSchema(ResponseSchema):
    """One card going from one place to another, so that a front-end can animate a move.

    When several cards move together as a run, the steps move them one at a time, by way of the
    empty cells and any empty columns that can take them. In `relaxed_seahaven`, each card of the
    run instead goes straight to the new column, highest card first. A step's card may then not be
    the last of its column, so find the card by its name.
    """

    card = CardField("The card that travels.", metadata=_CARD)
    source = PlaceField("The place that the card leaves.", data_key="from")
    target = PlaceField("The place where the card arrives.", data_key="to")
    auto = Flag("True if the `autoplay` rule made this step, or if this step undoes such a step.")


class MoveFields(RequestSchema):
    card = CardField(
        f"The card to move, written like `TH`, `10h` or `10♥`. To move {RUN}, name its highest"
        " card. If you send `from`, you may leave `card` out. The playable card of that place then"
        " moves, or with `count`, the last `count` cards of that place."
    )
    target = Target(
        "Where the card should go. Send a place: `column:0` up to the variant's last column,"
        " `cell:0` to `cell:3`, or `foundation`. A place may also be written as people type it,"
        " such as `7`, `stack 7`, `a free cell` or `home` (the foundation). Or send the card to go"
        " onto, such as `9C`. Or send just `column` or `cell` for the first one that takes the"
        " card, where `column` prefers building on a card to using an empty column. If you leave"
        " `to` out, the server chooses, as if the player had tapped the card. It tries the"
        " foundation, a card to build on, a cell and an empty column, in that order, and never"
        " makes a useless move such as from cell to cell. There are two exceptions to that order."
        " A King tries an empty column before a cell. In FreeCell, a card that is already built on"
        " one card tries a cell before the other card that it could be built on.",
        data_key="to",
    )
    text = MoveText(
        "The move as a person would type it, in at most 100 characters. Send it instead of `card`"
        " and `to`. It is a card, optionally followed by any destination that the field `to`"
        " accepts. The word `to`, `on` or `onto`, or `->`, may come between the two. For example:"
        " `8C`, `8c 9`, `8C to 9C` or `eight of clubs to a cell`."
    )
    source = Source(
        "The place that the card moves from, such as `column:6`. It is optional. If you send it"
        " and the card is somewhere else, the move is refused.",
        data_key="from",
    )
    count = Whole(
        "How many cards move. It is optional. If you send it and the move would take another"
        " number of cards, the move is refused.",
        validate=validate.Range(1, 13),
    )

    @validates_schema
    def _names_a_card(self, data: dict[str, Any], **_: Any) -> None:
        if "text" in data and data.keys() & {"card", "target"}:
            raise ValidationError(
                "Cannot be sent together with `card` or `to`. Send either `text` alone, or `card`"
                " and `to`.",
                "text",
            )
        if data.get("type", "move") == "move" and not data.keys() & {"card", "source", "text"}:
            message = "The move does not say which card to move. Send `card`, `text` or `from`."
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
