"""A game's log and its current line."""

from enum import StrEnum
from typing import Any

from marshmallow import ValidationError, validates_schema

from ...model import EventType
from .. import paging
from .base import PageQuery, PageSchema, RequestSchema, ResponseSchema, list_of, nested
from .cards import MoveSchema, PositionSchema, StepSchema
from .fields import VERSIONS, Choice, Cursor, Time, UrlWhole, Whole, wait_field


class LineMoveSchema(ResponseSchema):
    """A move on a game's current line.

    The current line is the moves that lead from the start to the current position, without undone
    ones.
    """

    number = Whole(
        "The move's place among the game's moves, counting from 1 and leaving out undone moves."
    )
    version = Whole(
        "The game's `version` just after this move was first made. The event with that version"
        " has the position after the move."
    )
    at = Time("When the move was made.")
    move = nested(MoveSchema)


class LinePageSchema(PageSchema):
    """A page of the moves that lead to a game's current position, without undone moves."""

    items = list_of(LineMoveSchema, "The moves, in order.")


class EventSchema(ResponseSchema):
    """An entry in a game's log, such as the deal, a move or an undo. It never changes."""

    version = Whole("The game's `version` after this event. The deal is version 0.")
    type = Choice(EventType, "What happened.", open=True)
    move = nested(
        MoveSchema, "The move that was made. Null unless `type` is `move`.", allow_none=True
    )
    steps = list_of(
        StepSchema,
        "Each card that moved, in order. For the event of type `deal`, these are the automatic"
        " moves to the foundations that followed the deal.",
    )
    position = nested(PositionSchema, "The position after this event.")
    at = Time("When the event happened.")


class EventPageSchema(PageSchema):
    """A page of a game's log of events."""

    items = list_of(EventSchema, "The events, in order.")


class LineQuery(PageQuery):
    cursor = Cursor(paging.MOVES)


class EventsQuery(PageQuery):
    cursor = Cursor(paging.EVENTS)
    after = UrlWhole("Only events whose `version` is greater than this.", validate=VERSIONS)
    wait = wait_field(
        "Requires `after`. If the game is still being played and has no event after that version"
    )

    @validates_schema
    def _wait_needs_after(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("wait") and "after" not in data:
            raise ValidationError(
                "Cannot be used without `after`. Also send `after`, set to the last version of"
                " the game that you have.",
                "wait",
            )


class BoardQuery(RequestSchema):
    version = UrlWhole(
        "Show the position at this `version` of the game, where 0 is the deal. If left out, the"
        " current position is shown.",
        validate=VERSIONS,
    )


class Highlight(StrEnum):
    LAST = "last"


class PictureQuery(BoardQuery):
    highlight = Choice(
        Highlight,
        "Send `last` to mark the cards that moved in the event that led to the position shown.",
    )
