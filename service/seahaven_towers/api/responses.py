"""Builds responses. Bodies skip marshmallow for speed, so tests hold each one to the spec."""

import hashlib
from collections.abc import Callable, Mapping

import orjson
from flask import Response, request

from ..model.refusals import invalid_field

JSON = "application/json"
NDJSON = "application/x-ndjson"
CSV = "text/csv"
PLAIN_TEXT = "text/plain; charset=utf-8"
BYTES = "application/octet-stream"
FOR_GOOD = "public, max-age=31536000, immutable"
WHILE_UNCHANGED = "private, no-cache"
TIME_HEADER = "Seahaven-Time"
REPLAYED_HEADER = "Idempotent-Replayed"


def to_json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)


def respond(
    body: object, status: int = 200, headers: Mapping[str, str] = {}, media_type: str = JSON
) -> Response:
    """Send bytes as they are, and anything else as JSON."""
    data = body if isinstance(body, bytes) else to_json(body)
    return Response(data, status, {"Cache-Control": "no-store", **headers}, content_type=media_type)


def respond_if_changed(
    data: bytes,
    headers: Mapping[str, str],
    media_type: str = JSON,
    render: Callable[[], bytes] | None = None,
) -> Response:
    """With `render`, `data` is only what the body follows from."""
    tag = etag_of(data)
    # An <img> gets no CORS headers, so a cache must not give its copy to a later `fetch`.
    headers = {"ETag": f'"{tag}"', "Vary": "Accept, Origin", **headers}
    if request.if_none_match.contains_weak(tag):
        return Response(status=304, headers=headers)
    return respond(render() if render else data, 200, headers, media_type)


def etag_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def own_type_or(plain: str, media_type: str) -> str:
    """For the sake of client generators, a type that they do not know is offered as a plain one."""
    return plain if request.headers.get("Accept") == plain.partition(";")[0] else media_type


def refuse_stream_over_http_1_0() -> None:
    if request.environ["SERVER_PROTOCOL"] in ("HTTP/1.0", "HTTP/1"):
        message = (
            "This request needs HTTP/1.1 or later. Its answer is streamed, and over HTTP/1.0 a"
            " client cannot tell an answer that was cut off from a complete one. If the server is"
            " behind nginx, set `proxy_http_version 1.1` there."
        )
        raise invalid_field("protocol", message)


def no_content() -> Response:
    response = Response(status=204)
    del response.content_type
    return response
