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
    """An optional check that the game has not changed since you last saw it."""

    version = Whole(
        "The game's `version` as you last saw it. If the game is now at another version, nothing"
        " is changed and you get the error `stale_version`. If left out, no check is made.",
        validate=VERSIONS,
    )


class PlayMoveRequestSchema(MoveFields, VersionRequestSchema):
    """A move to make in a game."""


class ActionSchema(MoveFields):
    """A move, or another action such as `{"type": "undo"}`.

    An action that is not a move takes no field other than `type`.
    """

    type = Choice(ActionType, "Which action to take. `move` if left out.")

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> Action:
        kind = data.pop("type", ActionType.MOVE)
        if kind is not ActionType.MOVE:
            if data:
                raise ValidationError(
                    f"An action of type {kind} takes no other field. Send only `type`.", "type"
                )
            return EventType(kind)
        return move_in(data)


class BatchRequestSchema(VersionRequestSchema):
    """Actions to apply together. If any action is refused, none is applied."""

    actions = ShortList(
        fields.Nested(ActionSchema),
        MAX_MOVES,
        required=True,
        metadata=about("The actions, in the order in which to apply them."),
    )
