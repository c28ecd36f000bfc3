"""The HTTP side of a write: `If-Match`, `Idempotency-Key` and the reply's headers."""

from collections.abc import Callable
from typing import TypeVar

from flask import Response, request, url_for

from ..games import timeline
from ..games.saving import GameWrite
from ..model import Game
from ..model.refusals import Code, Refusal
from ..writes import loop
from . import present
from .responses import REPLAYED_HEADER, etag_of, no_content, respond, to_json
from .routing import Call

AnyGameWrite = TypeVar("AnyGameWrite", bound=GameWrite)

_METADATA_COPIES = 6
"""It takes up about so many times its size, in two tables and their indexes."""
_EVENT_BYTES = 100
"""About what is stored for each action of a batch, and each event or hint of a record."""


def own_game(call: Call) -> Game:
    """The game in the path, if the request's conditions hold for it."""
    game = call.game
    # A proxy that compresses the game makes its tag weak, though it is still the same tag.
    if "If-Match" in request.headers and not request.if_match.contains_weak(
        etag_of(to_json(present.game(game)))
    ):
        detail = (
            "The game's current ETag is not the one in If-Match, so nothing was changed. Read"
            " the game again, and send its new ETag if you still want this change."
        )
        raise Refusal(Code.PRECONDITION_FAILED, detail, game=game)
    timeline.require_version(game, call.body.get("version"))
    return game


def write(
    call: Call,
    decide: Callable[[], AnyGameWrite],
    show: Callable[[AnyGameWrite], present.Json] = lambda decided: present.game(decided.game),
) -> Response:
    """`decide` is called again if another write comes before the commit."""
    # With nothing to tie it to one position, a refused action could be made by its late repeat.
    is_unguarded = "version" not in call.body and not request.if_match.as_set(include_weak=True)
    keeps = call.operation.takes_if_match and is_unguarded
    reply = loop.run(call.loader, call.idempotency_key, decide, show, to_json, keeps_refusals=keeps)
    if call.operation.status == 204:
        return no_content()
    game = reply.shown.get("game", reply.shown)
    as_read = {name: value for name, value in game.items() if name not in ("start", "steps")}
    headers = {"ETag": f'"{etag_of(to_json(as_read))}"'}
    if call.operation.status == 201:
        headers["Location"] = url_for("getGame", id=game["id"])
    return respond_with(call, reply, headers)


def respond_with(call: Call, reply: loop.Reply, headers: dict[str, str]) -> Response:
    if reply.replayed:
        headers[REPLAYED_HEADER] = "true"
    else:
        metadata = _METADATA_COPIES * len(to_json(call.body.get("metadata")))
        events = sum(len(each) for each in call.body.values() if isinstance(each, list))
        call.usage.limiter.charge_storage(reply.bytes_kept + metadata + _EVENT_BYTES * events)
    return respond(reply.body, 200 if reply.existed else call.operation.status, headers)
