"""Every error as RFC 9457 problem JSON."""

import logging
from http import HTTPStatus
from typing import Any

from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from ..model.refusals import Code, Refusal, RepeatedRefusal, invalid_field
from ..rules import InvalidPosition
from ..store import DatabaseUnavailable
from . import present
from .admission.heavy_work import ClientGone
from .auth import challenge
from .monitoring import request_id
from .responses import REPLAYED_HEADER, no_content, respond

MEDIA_TYPE = "application/problem+json"

STATUSES = {
    Code.MALFORMED_JSON: 400,
    Code.UNAUTHENTICATED: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.STALE_VERSION: 409,
    Code.GAME_OVER: 409,
    Code.GAME_NOT_FINISHED: 409,
    Code.NOTHING_TO_UNDO: 409,
    Code.NOTHING_TO_REDO: 409,
    Code.GAME_TOO_LONG: 409,
    Code.ALREADY_IMPORTED: 409,
    Code.CURSOR_AHEAD: 409,
    Code.RACE_CLOSED: 409,
    Code.RACE_NOT_STARTED: 409,
    Code.RACE_RUNNING: 409,
    Code.PRECONDITION_FAILED: 412,
    Code.BODY_TOO_LARGE: 413,
    Code.UNSUPPORTED_MEDIA_TYPE: 415,
    Code.INVALID_REQUEST: 422,
    Code.INVALID_POSITION: 422,
    Code.ILLEGAL_MOVE: 422,
    Code.IDEMPOTENCY_KEY_REUSED: 422,
    Code.RATE_LIMITED: 429,
    Code.INTERNAL_ERROR: 500,
    Code.UNAVAILABLE: 503,
}

_log = logging.getLogger(__name__)


def problem(refusal: Refusal) -> dict[str, Any]:
    status = STATUSES[refusal.code]
    body = {
        "type": "about:blank",
        # Python renamed these two phrases in 3.13.
        "title": {413: "Content Too Large", 422: "Unprocessable Content"}.get(status)
        or HTTPStatus(status).phrase,
        "status": status,
        "code": refusal.code,
        "detail": refusal.detail,
        **refusal.facts,
    }
    if "game" in refusal.facts:
        body["game"] = present.game(refusal.facts["game"])
    return body


def as_refusal(error: Exception, request_id: str) -> Refusal:
    match error:
        case Refusal():
            return error
        case InvalidPosition():
            return Refusal(Code.INVALID_POSITION, str(error))
        case DatabaseUnavailable():
            _log.warning("Request %s found the database unavailable: %s", request_id, error)
            return Refusal(
                Code.UNAVAILABLE,
                "The server cannot reach its stored games at the moment. Try again shortly.",
            )
        case HTTPException(code=404):
            root = request.script_root
            detail = (
                f"There is no such route. The API's routes begin with {root}/v1, and {root}/docs"
                " lists them."
            )
            return Refusal(Code.NOT_FOUND, detail)
        case MethodNotAllowed():
            return Refusal(
                Code.METHOD_NOT_ALLOWED,
                f"This route does not take that HTTP method. It takes only {_allowed(error)}.",
            )
        case HTTPException(code=400):
            return invalid_field("Host", "This header must be a valid host name or IP address.")
    _log.error("Request %s met a fault in the server", request_id, exc_info=error)
    return Refusal(
        Code.INTERNAL_ERROR,
        "The server failed because of an internal error. If it happens again, give the server's"
        f" operator this request id: {request_id}.",
    )


def handle(error: Exception) -> Response:
    if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
        return no_content()  # Lets a page make the request itself, and read why it fails.
    if isinstance(error, ClientGone):
        return Response(status=499)  # As nginx logs it. Nobody reads this answer.
    refusal = as_refusal(error, request_id(request.environ))
    headers = {"Allow": _allowed(error)} if isinstance(error, MethodNotAllowed) else {}
    if isinstance(refusal, RepeatedRefusal):
        headers[REPLAYED_HEADER] = "true"
    if refusal.code is Code.UNAUTHENTICATED:
        headers["WWW-Authenticate"] = challenge()
    if refusal.code in (Code.RATE_LIMITED, Code.UNAVAILABLE):
        headers["Retry-After"] = str(refusal.retry_after)
    return respond(problem(refusal), STATUSES[refusal.code], headers, MEDIA_TYPE)


def _allowed(error: MethodNotAllowed) -> str:
    return ", ".join(sorted(error.valid_methods or ()))
