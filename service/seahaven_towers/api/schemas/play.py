"""Requests that play."""

from enum import StrEnum
from typing import Any

from marshmallow import ValidationError, fields, post_load

from ...games.timeline import Action
from ...model import EventType
from .base import RequestSchema
from .cards import MAX_MOVES, MoveFields, move_in
from .fields import VERSIONS, Choice, ShortList, Whole, about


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

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> Action:
        kind = data.pop("type", ActionType.MOVE)
        if kind is not ActionType.MOVE:
            if data:
                raise ValidationError(f"An action of type {kind} takes no other field.", "type")
            return EventType(kind)
        return move_in(data)


class BatchRequestSchema(VersionRequestSchema):
    """Actions to apply, all or none."""

    actions = ShortList(
        fields.Nested(ActionSchema), MAX_MOVES, required=True, metadata=about("In order.")
    )
