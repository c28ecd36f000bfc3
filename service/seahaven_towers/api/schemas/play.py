"""Requests that play, and the log that they leave."""

from enum import StrEnum
from typing import Any

from marshmallow import ValidationError, fields, post_load

from ...games.timeline import Action
from ...model import EventType
from ...rules import MoveRequest
from ...solver import Verdict
from .. import paging
from .base import PageQuery, PageSchema, RequestSchema, ResponseSchema, list_of, nested
from .cards import MAX_MOVES, MoveFields, MoveSchema, PositionSchema, StepSchema
from .fields import VERSIONS, CardField, Choice, Cursor, ShortList, Time, UrlWhole, Whole, about
from .games import GameSchema


class ActionType(StrEnum):
    """What an action in a batch does."""

    MOVE = "move"
    UNDO = "undo"
    REDO = "redo"
    RESTART = "restart"
    RESIGN = "resign"


class VersionRequestSchema(RequestSchema):
    """Guards against acting on a game that has moved on."""

    version = Whole(
        "The version that you last saw. If the game is at another, nothing happens and the"
        " answer is `stale_version`.",
        validate=VERSIONS,
    )


class PlayMoveRequestSchema(MoveFields, VersionRequestSchema):
    """A move to make in a game."""


class ActionSchema(MoveFields):
    """A move, or `{"type": "undo"}` and the like, which takes no other field."""

    type = Choice(ActionType, "`move` if left out.")
    card = CardField("The card to move. A move needs it.")

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> Action:
        kind = data.pop("type", ActionType.MOVE)
        if kind is not ActionType.MOVE:
            if data:
                raise ValidationError(f"An action of type {kind} takes no other field.", "type")
            return EventType(kind)
        if "card" not in data:
            raise ValidationError("A move needs a card.", "card")
        return MoveRequest(**data)


class BatchRequestSchema(VersionRequestSchema):
    """Actions to apply, all or none."""

    actions = ShortList(
        fields.Nested(ActionSchema), MAX_MOVES, required=True, metadata=about("In order.")
    )


class LineMoveSchema(ResponseSchema):
    """A move on a game's current line."""

    number = Whole("Its place on the line, from 1.")
    version = Whole("The version that it made. The position after it is in that event.")
    at = Time("When it was made.")
    move = nested(MoveSchema)


class LinePageSchema(PageSchema):
    """A page of the current line."""

    items = list_of(LineMoveSchema, "The moves, in order.")


class EventSchema(ResponseSchema):
    """An entry in a game's log. It never changes."""

    version = Whole("The game's version after it.")
    type = Choice(EventType, "What happened.", open=True)
    move = nested(MoveSchema, "The move, in an event of type `move`.", allow_none=True)
    steps = list_of(StepSchema, "What moved. For the deal, the opening autoplay.")
    position = nested(PositionSchema, "The position after it.")
    at = Time("When it happened.")


class EventPageSchema(PageSchema):
    """A page of the log."""

    items = list_of(EventSchema, "The events, in order.")


class LineQuery(PageQuery):
    cursor = Cursor(paging.MOVES)


class EventsQuery(PageQuery):
    cursor = Cursor(paging.EVENTS)
    after = UrlWhole("Only events after this version.", validate=VERSIONS)


class BoardQuery(RequestSchema):
    version = UrlWhole("The version to show. The newest if left out.", validate=VERSIONS)


class JudgedMoveSchema(ResponseSchema):
    """A legal move, and the truth about it."""

    move = nested(MoveSchema)
    verdict = Choice(Verdict, "Whether the game can be won after it.")


class HintSchema(ResponseSchema):
    """The truth about a game's position."""

    version = Whole("The version that the hint is for.")
    verdict = Choice(Verdict, "Whether the game can be won from here.")
    move = nested(
        MoveSchema,
        "A move on the way to a win. Following these wins within 400 moves."
        " Null unless the verdict is `winnable`.",
        allow_none=True,
    )
    moves = list_of(JudgedMoveSchema, "Every legal move, in the order of `legal_moves`.")
    undos_to_winnable = Whole(
        "For a lost position, the fewest undos that reach a winnable one. Null if none does,"
        " or if the position is not lost.",
        allow_none=True,
    )
    game = nested(GameSchema, "The game, whose `counts.hints` and `ranked` the hint has changed.")


class ReviewSchema(ResponseSchema):
    """Whether the deal or a move was to blame."""

    start_verdict = Choice(Verdict, "Whether the game could be won from its start.")
    losing_move = nested(
        LineMoveSchema,
        "The move on the final line after which the game could not be won. Null if there was"
        " none: the game was won, was resigned while it could be won, or never could be.",
        allow_none=True,
    )
    better_move = nested(
        MoveSchema, "A move in its place that kept the game winnable.", allow_none=True
    )
