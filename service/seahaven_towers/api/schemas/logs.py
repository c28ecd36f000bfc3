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
    wait = wait_field("Needs `after`. If the game is in play and there are no such events")

    @validates_schema
    def _wait_needs_after(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("wait") and "after" not in data:
            raise ValidationError("Needs `after`, the last version that you have.", "wait")


class BoardQuery(RequestSchema):
    version = UrlWhole("The version to show. The newest if left out.", validate=VERSIONS)


class Highlight(StrEnum):
    LAST = "last"


class PictureQuery(BoardQuery):
    highlight = Choice(Highlight, "Mark the cards that the version's event moved.")
