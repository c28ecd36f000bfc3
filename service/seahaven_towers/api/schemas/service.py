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
    reason = Choice(
        Reason,
        "Why the move is illegal. Present when `code` is `illegal_move`.",
        open=True,
        metadata=OPTIONAL,
    )
    limit = Whole(
        "The most cards that can move together in this position. Present when `reason` is"
        " `sequence_too_long`.",
        metadata=OPTIONAL,
    )
    index = Whole(
        "If the request had a list of moves, actions or events, the index of the item that was"
        " refused, counting from 0.",
        metadata=OPTIONAL,
    )
    errors = fields.Dict(
        values=fields.List(fields.String()),
        metadata=about(
            "Present when `code` is `invalid_request`. It maps each faulty field, query parameter"
            " or header to a list of messages. A nested field has a name such as `actions.3.card`.",
            **OPTIONAL,
        ),
    )
    game = nested(
        GameSchema,
        "The game as it stands now. Present when `code` is `stale_version`, `precondition_failed`"
        " or `already_imported`.",
        metadata=OPTIONAL,
    )


class HealthSchema(ResponseSchema):
    """The answer of a healthy server."""

    status = Text("Always `ok`.")
