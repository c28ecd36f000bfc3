"""The record of a game, as it is exported and imported."""

from typing import Any

from marshmallow import ValidationError, fields, post_load, pre_load, validate

from ...games.timeline import MAX_EVENTS, MAX_HINTS
from ...model import EventType, Status, TakenHint
from ...records.exports import FORMAT, RecordedEvent
from ...rules import Move
from .base import RequestSchema, nested
from .cards import PositionSchema, RulesRequestSchema
from .fields import (
    VERSIONS,
    CardField,
    Choice,
    Date,
    Deal,
    PlaceField,
    ShortList,
    Text,
    Time,
    UrlFlag,
    Whole,
    about,
)
from .metadata import Metadata


class ImportQuery(RequestSchema):
    counted = UrlFlag("True for play made offline, which is to count in statistics.")


class RecordMoveSchema(RequestSchema):
    """A move in full."""

    card = CardField("For a run, its highest card.", required=True)
    source = PlaceField("Where the card lay.", data_key="from", required=True)
    target = PlaceField("Where it went.", data_key="to", required=True)
    count = Whole("How many cards moved.", required=True, validate=validate.Range(1, 13))

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> Move:
        return Move(**data)


class RecordEventSchema(RequestSchema):
    """An event, less what replaying it gives."""

    type = Choice(EventType, "What happened.", open=True, required=True)
    move = nested(
        RecordMoveSchema, "Null unless the type is `move`.", required=True, allow_none=True
    )
    at = Time("When it happened.", required=True)

    @pre_load
    def _null_if_left_out(self, data: Any, **_: Any) -> Any:
        return {"move": None, **data} if isinstance(data, dict) else data

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> RecordedEvent:
        if (data["type"] is EventType.MOVE) != (data["move"] is not None):
            raise ValidationError("An event of type move has a move, and no other does.", "move")
        return RecordedEvent(**data)


class RecordHintSchema(RequestSchema):
    """A hint that was taken."""

    version = Whole("The version that it was for.", required=True, validate=VERSIONS)
    at = Time("When it was taken.", required=True)

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> TakenHint:
        return TakenHint(**data)


class GameRecordSchema(RequestSchema):
    """A game's play in portable form. It is not signed, so an import replays it.

    Its positions name its variant. It leaves out the game's puzzle and race, and has the coach
    only as a hint.
    """

    format = Whole(f"The format's version, now {FORMAT}.", required=True)
    id = Text(
        "The game's id where it was exported. For a game made offline, any text that is new for"
        " the player, such as a UUID.",
        required=True,
    )
    external_id = Text("Its player's `external_id` there.", required=True, allow_none=True)
    deal = Deal("The deal number.", required=True, allow_none=True)
    daily = Date("The date, if the game was made as a daily.", required=True, allow_none=True)
    start = nested(PositionSchema, "The untouched layout.", required=True)
    rules = nested(RulesRequestSchema, required=True)
    metadata = Metadata("The game's labels.", required=True)
    hints = ShortList(
        fields.Nested(RecordHintSchema),
        MAX_HINTS,
        required=True,
        metadata=about("Each hint taken."),
    )
    events = ShortList(
        fields.Nested(RecordEventSchema),
        MAX_EVENTS + 2,  # The deal and a resignation are beyond the limit.
        required=True,
        validate=validate.Length(min=1),
        metadata=about("The whole log, the deal first. An event's index is its version."),
    )
    status = Choice(Status, "The status that the events end in.", required=True)
    position = nested(PositionSchema, "The position that they end in.", required=True)

    @pre_load
    def _known_format(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        """Asked first, since the fields of another format would only give misleading errors."""
        found = data.get("format")
        if type(found) is int and found > FORMAT:
            message = f"The record is from a newer release. This server reads format {FORMAT}."
            raise ValidationError(message, "format")
        if found != FORMAT:
            raise ValidationError(f"Must be {FORMAT}. This does not look like a record.", "format")
        # JSON libraries may leave a null out, or write one kind of empty value as another.
        data = dict.fromkeys(("external_id", "deal", "daily")) | data
        empty = {"hints": list, "metadata": dict}
        return data | {k: empty[k]() for k in empty if data.get(k, 0) in (None, [], {})}
