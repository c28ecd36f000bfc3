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
    counted = UrlFlag(
        "True to include the imported game in the player's statistics, for example because it was"
        " played offline. If left out, statistics ignore the game. An imported game never gets"
        " onto a leaderboard either way."
    )


class RecordMoveSchema(RequestSchema):
    """A move in a game's record, with all its details."""

    card = CardField(
        "The card that moved. If several cards moved together, this is the highest of them.",
        required=True,
    )
    source = PlaceField(
        "The place that the card moved from, such as `column:6`.", data_key="from", required=True
    )
    target = PlaceField(
        "The place that the card moved to, such as `cell:2`.", data_key="to", required=True
    )
    count = Whole("How many cards moved.", required=True, validate=validate.Range(1, 13))

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> Move:
        return Move(**data)


class RecordEventSchema(RequestSchema):
    """An event in a game's record.

    It has no version, steps or position, because replaying the record gives those.
    """

    type = Choice(EventType, "What happened.", open=True, required=True)
    move = nested(
        RecordMoveSchema,
        "The move that was made. Null unless `type` is `move`.",
        required=True,
        allow_none=True,
    )
    at = Time("When it happened.", required=True)

    @pre_load
    def _null_if_left_out(self, data: Any, **_: Any) -> Any:
        return {"move": None, **data} if isinstance(data, dict) else data

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> RecordedEvent:
        if (data["type"] is EventType.MOVE) != (data["move"] is not None):
            raise ValidationError(
                "Must be a move if the event's `type` is `move`, and null for any other type.",
                "move",
            )
        return RecordedEvent(**data)


class RecordHintSchema(RequestSchema):
    """A hint that was taken."""

    version = Whole(
        "The game's `version` when the hint was taken.", required=True, validate=VERSIONS
    )
    at = Time("When the hint was taken.", required=True)

    @post_load
    def _build(self, data: dict[str, Any], **_: Any) -> TakenHint:
        return TakenHint(**data)


class GameRecordSchema(RequestSchema):
    """A game in portable form, for export and import.

    A record is not signed, so the server checks an imported record by replaying it. The game's
    variant is given by the `variant` of `start` and `position`. A record does not say which puzzle
    or race the game belonged to. If the coach was on, the record shows that only as one hint.
    """

    format = Whole(f"The version of the record format, which is currently {FORMAT}.", required=True)
    id = Text(
        "The game's id on the server that exported it. For a game played offline, make up an id"
        " that this player has not used before, such as a UUID.",
        required=True,
    )
    external_id = Text(
        "The `external_id` of the game's player on the server that exported the game. Null for a"
        " guest.",
        required=True,
        allow_none=True,
    )
    deal = Deal(
        "The deal number. Null if the game did not begin from a numbered deal.",
        required=True,
        allow_none=True,
    )
    daily = Date(
        "If the game was started as a daily deal, the date of that deal. Otherwise null.",
        required=True,
        allow_none=True,
    )
    start = nested(
        PositionSchema, "The starting position, before any card moved automatically.", required=True
    )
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
        metadata=about(
            "Every event of the game in order, beginning with the deal. An event's index in this"
            " list is the game's `version` after that event."
        ),
    )
    status = Choice(Status, "The game's status after the last event.", required=True)
    position = nested(PositionSchema, "The position after the last event.", required=True)

    @pre_load
    def _known_format(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        """Asked first, since the fields of another format would only give misleading errors."""
        found = data.get("format")
        if type(found) is int and found > FORMAT:
            message = f"The record is from a newer release. This server reads format {FORMAT}."
            raise ValidationError(message, "format")
        if found != FORMAT:
            raise ValidationError(
                f"Must be {FORMAT}. This does not look like a record. Send a game as `GET"
                " /v1/games/ID/record` gives it.",
                "format",
            )
        # JSON libraries may leave a null out, or write one kind of empty value as another.
        data = dict.fromkeys(("external_id", "deal", "daily")) | data
        empty = {"hints": list, "metadata": dict}
        return data | {k: empty[k]() for k in empty if data.get(k, 0) in (None, [], {})}
