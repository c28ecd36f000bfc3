"""The HTTP side of a write to a game: `If-Match` and `Idempotency-Key`."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps

import orjson
from flask import Response, request, url_for

from ..games import writes
from ..games.commands import Change
from ..games.visibility import OwnGame, private_game
from ..refusals import Refusal
from . import present
from .responses import etag_of, respond, to_json
from .routing import Call, View

REPLAYED_HEADER = "Idempotent-Replayed"

_METADATA_COPIES = 6
"""It takes up about so many times its size, in two tables and their indexes."""


def own_game(call: Call, game_id: str) -> OwnGame:
    """The game that a write is for. An ETag comes from a body, so it is matched here."""
    states = None
    if "If-Match" in request.headers and not request.if_match.star_tag:
        with call.database.read() as connection, suppress(Refusal):
            states = []
            game = OwnGame(game_id).load(connection, call.caller.player)
            if etag_of(to_json(present.game(game))) in request.if_match:
                states.append(game)
    return OwnGame(game_id, call.body.get("version"), states)


def write(
    call: Call, command: writes.Command[Change], show: Callable[[Change], object]
) -> Response:
    def render(change: Change) -> bytes:
        return to_json(show(change))

    if call.key:
        reply = writes.run(call.database, call.caller, command, (call.key, render))
    else:
        change = writes.run(call.database, call.caller, command)
        reply = writes.Reply(change.game.public_id, render(change), change.existed)
    if not reply.replayed:
        metadata = _METADATA_COPIES * len(to_json(call.body.get("metadata")))
        call.meter.spent(bytes_kept=reply.bytes_kept + metadata)
    return _answer(call, reply)


def replays_first(view: View) -> View:
    """For a view with slow work to do before it writes, which a repeated request is spared."""

    @wraps(view)
    def checked(call: Call, **path: object) -> Response:
        def replay() -> Response | None:
            reply = call.key and writes.earlier_reply(call.database, call.caller, call.key)
            return _answer(call, reply) if reply else None

        if response := replay():
            return response
        try:
            return view(call, **path)
        except Refusal:
            if response := replay():  # The first request got through in the meantime.
                return response
            raise

    return checked


def _answer(call: Call, reply: writes.Reply) -> Response:
    body, headers = reply.body, {}
    if reply.replayed:
        body, headers[REPLAYED_HEADER] = _with_newer_fields(call, reply), "true"
    if call.operation.status == 201:
        headers["Location"] = url_for("getGame", id=reply.game_id)
    return respond(body, 200 if reply.existed else call.operation.status, headers)


def _with_newer_fields(call: Call, reply: writes.Reply) -> bytes:
    """A reply that release 1.0.0 kept lacks these, and would not fit the spec."""
    body = orjson.loads(reply.body)
    shown = body.get("game", body)
    if "counted" in shown:
        return reply.body
    with call.database.read() as connection:
        game = private_game(connection, call.caller, reply.game_id)
    shown |= present.rating(game.origin) | {"counted": game.counted}
    return to_json(body)
