"""Errors and health."""

from marshmallow import fields

from ...model.refusals import Code
from ...rules import Reason
from .base import OPTIONAL, ResponseSchema, nested
from .fields import Choice, Text, Whole, about
from .games import GameSchema


class ProblemSchema(ResponseSchema):
    """An error, as RFC 9457 describes it. Branch on `code`, and show `detail`."""

    type = Text("Always `about:blank`.")
    title = Text("The name of the HTTP status.")
    status = Whole("The HTTP status.")
    code = Choice(Code, "What went wrong.", open=True)
    detail = Text("A sentence that can be shown to a player, as plain text.")
    reason = Choice(Reason, "With `illegal_move`: why.", open=True, metadata=OPTIONAL)
    limit = Whole("With `sequence_too_long`: the longest run that can move.", metadata=OPTIONAL)
    index = Whole("Which item of a list of moves, actions or events, from 0.", metadata=OPTIONAL)
    errors = fields.Dict(
        values=fields.List(fields.String()),
        metadata=about(
            "With `invalid_request`: the faults of each field, query parameter or header,"
            " under names such as `actions.3.card`.",
            **OPTIONAL,
        ),
    )
    game = nested(
        GameSchema,
        "With `stale_version`, `precondition_failed` or `already_imported`: the game as it stands.",
        metadata=OPTIONAL,
    )


class HealthSchema(ResponseSchema):
    """All is well."""

    status = Text("Always `ok`.")
