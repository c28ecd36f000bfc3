"""Builds responses. Bodies skip marshmallow for speed, so tests hold each one to the spec."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import cast
from wsgiref.types import WSGIEnvironment

import orjson
from flask import Response

from ..games.retries import Write, write_once
from .operations import Call

REPLAYED_HEADER = "Idempotent-Replayed"
PLAIN_TEXT = "text/plain; charset=utf-8"


class _WholeResponse(Response):
    """Gives its body to the server as a list, which granian sends at once instead of streaming."""

    default_mimetype = None

    def get_wsgi_response(
        self, environ: WSGIEnvironment
    ) -> tuple[Iterable[bytes], str, list[tuple[str, str]]]:
        body = [] if environ["REQUEST_METHOD"] == "HEAD" else self.response
        return cast(list[bytes], body), self.status, list(self.headers)


def to_json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)


def respond(
    body: object,
    status: int = 200,
    headers: Mapping[str, str] | None = None,
    media_type: str = "application/json",
) -> Response:
    """Send bytes as they are, and anything else as JSON."""
    data = body if isinstance(body, bytes) else to_json(body)
    usual = {
        "Content-Type": media_type,
        "Content-Length": str(len(data)),
        "Cache-Control": "no-store",
    }
    return _WholeResponse([data], status, list({**usual, **(headers or {})}.items()))


def own_type_or_text(call: Call, media_type: str) -> str:
    """For the sake of client generators, a type that they do not know is offered as text too."""
    return PLAIN_TEXT if call.request.headers.get("Accept") == "text/plain" else media_type


def no_content() -> Response:
    response = Response(status=204)
    del response.content_type
    return response


def respond_if_changed(call: Call, body: object) -> Response:
    data = to_json(body)
    tag = hashlib.sha256(data).hexdigest()[:24]
    headers = {"ETag": f'"{tag}"', "Cache-Control": "private, no-cache"}
    if "HTTP_IF_NONE_MATCH" in call.request.environ and call.request.if_none_match.contains_weak(
        tag
    ):
        return Response(status=304, headers=headers)
    return respond(data, headers=headers)


def respond_once(call: Call, write: Write, status: int = 200) -> Response:
    """Make a write, or give its first reply again if the call repeats an `Idempotency-Key`."""
    reply = write_once(call.database, call.caller, call.retry_key, write)
    headers = {REPLAYED_HEADER: "true"} if reply.replayed else {}
    if status == 201:
        headers["Location"] = f"{call.request.script_root}/v1/games/{reply.game_id}"
    return respond(reply.body, status, headers)
