"""The HTTP side of a write to a game: `If-Match`, `Idempotency-Key` and the reply's headers."""

from collections.abc import Callable
from typing import Any

import orjson
from flask import Response, request, url_for

from ..games import timeline, writes
from ..games.loading import visible_game
from ..model import Game
from ..refusals import Code, Refusal
from ..store import games
from . import present
from .responses import etag_of, no_content, respond, to_json
from .routing import Call

REPLAYED_HEADER = "Idempotent-Replayed"

_METADATA_COPIES = 6
"""It takes up about so many times its size, in two tables and their indexes."""


def own_game(call: Call) -> Game:
    """The game in the path, if the request's conditions hold for it."""
    game = call.game
    # A proxy that compresses the game makes its tag weak, though it is still the same tag.
    if "If-Match" in request.headers and not request.if_match.contains_weak(
        etag_of(to_json(present.game(game)))
    ):
        detail = "The game does not have the ETag that If-Match names."
        raise Refusal(Code.PRECONDITION_FAILED, detail, game=game)
    timeline.require_version(game, call.body.get("version"))
    return game


def write(
    call: Call,
    decide: Callable[[], writes.Decided],
    show: Callable[[writes.Decided], object] = lambda decision: present.game(decision.game),
) -> Response:
    """`decide` is called again if another write comes before the commit."""
    reply = writes.run(call.loader, call.key, decide, lambda decision: to_json(show(decision)))
    if call.operation.status == 204:
        return no_content()
    body, headers = orjson.loads(reply.body), {}
    game = body.get("game", body)
    if reply.replayed:
        _add_newer_fields(call, game)
        headers[REPLAYED_HEADER] = "true"
    else:
        metadata = _METADATA_COPIES * len(to_json(call.body.get("metadata")))
        call.limiter.spent(bytes_kept=reply.bytes_kept + metadata)
    as_read = {name: value for name, value in game.items() if name not in ("start", "steps")}
    headers["ETag"] = f'"{etag_of(to_json(as_read))}"'
    if call.operation.status == 201:
        headers["Location"] = url_for("getGame", id=game["id"])
    return respond(body, 200 if reply.existed else call.operation.status, headers)


def _add_newer_fields(call: Call, shown: dict[str, Any]) -> None:
    """A reply that an earlier release kept lacks these, and would not fit the spec."""
    shown.setdefault("race", None)
    if "counted" not in shown:
        with call.database.read() as connection:
            found = games.find(connection, shown["id"])
        game = visible_game(call.database, call.caller, found)
        shown |= present.rating(game.origin) | {"counted": game.counted}
