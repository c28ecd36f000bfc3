"""Checks a request against its operation, in the promised order: who it is from, then its form."""

import hashlib
import json
import re
from typing import Any

import flask
from flask import Request, Response

from ..games.retries import RetryKey
from ..refusals import invalid_field
from ..settings import Settings
from ..store import Database
from .access import admit
from .operations import Call, Operation, View
from .parsing import load, read_json, read_path, read_query
from .schemas.base import EmptyRequest

RETRY_HEADER = "Idempotency-Key"
RETRY_KEY = re.compile(r"[ -~]{1,255}")

_CANONICAL = json.JSONEncoder(sort_keys=True)


def view_for(operation: Operation, settings: Settings, database: Database) -> View:
    query_schema = (operation.query or EmptyRequest)()
    body_schema = operation.body() if operation.body else None
    takes_retry_key = operation.takes_retry_key

    def view(**path: str) -> Response:
        request: Request = flask.request._get_current_object()  # type: ignore[attr-defined]
        caller = admit(request, operation.access, settings, database)
        query, body, key = {}, {}, None
        if operation.query or request.query_string:
            query = load(query_schema, read_query(request, query_schema))
        if body_schema:
            sent = read_json(request, operation.max_body)
            body = load(body_schema, sent)
            key = _retry_key(request, sent) if takes_retry_key else None
        call = Call(request, settings, database, caller, query, body, key)
        return operation.view(call, **read_path(path))

    # Flask-Limiter tells views apart by name.
    view.__name__ = view.__qualname__ = operation.id
    return view


def _retry_key(request: Request, body: dict[str, Any]) -> RetryKey | None:
    text = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    if text is None:
        return None
    if not RETRY_KEY.fullmatch(text):
        raise invalid_field(RETRY_HEADER, "Must be 1 to 255 printable ASCII characters.")
    canonical = _CANONICAL.encode([request.path, body])
    return RetryKey(text, hashlib.sha256(canonical.encode()).digest()[:16])
