"""Tells the API's answers from those of a proxy, a gateway or a network's sign-in page."""

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from .problem import Problem

TABLE_TYPES = ("text/csv", "application/x-ndjson")
_TEXT_TYPES = ("image/svg+xml", "application/yaml", *TABLE_TYPES)
_PLAIN_TEXT_PATHS = (".txt", "/metrics")


def media_type_of(response: httpx2.Response) -> str:
    content_type: str = response.headers.get("Content-Type", "")
    return content_type.partition(";")[0].strip().lower()


def content_of(response: httpx2.Response, field: str | None) -> Any:
    """What a success holds. With `field`, that must be a JSON object which has the field."""
    media_type = media_type_of(response)
    if media_type == "application/json" and response.content:
        found = _json_in(response)
        if isinstance(found, dict) and (field is None or field in found):
            return found
    elif field is None:
        if response.status_code == 204 or response.request.method in ("HEAD", "OPTIONS"):
            return None
        if media_type == "image/png":
            return response.content
        is_plain = media_type == "text/plain" and response.url.path.endswith(_PLAIN_TEXT_PATHS)
        if is_plain or media_type in _TEXT_TYPES:
            return response.text
    raise foreign(response)


def problem_in(response: httpx2.Response) -> Problem:
    is_problem = media_type_of(response) == "application/problem+json"
    fields = _json_in(response) if is_problem else None
    if not isinstance(fields, dict):
        return foreign(response)
    if not all(isinstance(fields.get(name), str) for name in ("code", "detail")):
        return foreign(response, fields.get("detail") or fields.get("title"))
    return Problem({"status": response.status_code, **fields}, _retry_after(response))


def foreign(response: httpx2.Response, said: object = None) -> Problem:
    """For an answer that did not come from the API."""
    host, status = response.url.netloc.decode(), response.status_code
    kind = media_type_of(response) or "no content type"
    detail = (
        f"The answer from {host} (status {status}, {kind}) is not the API's. It may have come from"
        " a proxy or from another server."
    )
    if response.has_redirect_location:
        place = response.headers["Location"].partition("?")[0]
        detail += f" It redirects to {place}. If the server has moved, give the client its new url."
    elif said:
        detail += f" It says: {said}"
    fields = {"status": status, "code": "unreachable", "detail": detail}
    return Problem(fields, _retry_after(response))


def _json_in(response: httpx2.Response) -> Any:
    with suppress(ValueError):
        return response.json()


def _retry_after(response: httpx2.Response) -> float:
    """The header holds either seconds or a date."""
    asked = response.headers.get("Retry-After", "")
    with suppress(ValueError, TypeError):
        if asked.isdecimal():
            return int(asked)
        return max((parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds(), 0)
    return 0
