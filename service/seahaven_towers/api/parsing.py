"""Turns the bytes of a body or a query into checked values, or into a refusal."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, islice
from typing import Any, NoReturn
from urllib.parse import parse_qs

from flask import request
from marshmallow import Schema, ValidationError, fields
from werkzeug.exceptions import ClientDisconnected

from ..model.refusals import Code, Refusal, invalid_field
from ..store.idempotency_keys import IdempotencyKey
from .schemas.fields import UNSTORABLE

KEY_HEADER = "Idempotency-Key"
KEY_PATTERN = re.compile(r"[ -~]{1,255}")
MAX_DEPTH = 16
MAX_QUERY_PARAMETERS = 64
_MAX_ERRORS = 20
_CUT_OFF = "It ends too soon, and may have been cut off"

# The closing quote is optional so that a string left open is scanned once, not once a quote.
_STRINGS_AND_FILLER = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^][{}"]++', re.DOTALL)
_CANONICAL = json.JSONEncoder(sort_keys=True)
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
_INDEXED = re.compile(r"(?:moves|actions|events)\.(\d+)(?:\.|$)", re.ASCII)


def read_body(limit: int) -> bytes:
    """The whole body. Some servers pass on one that was cut off as if it had ended."""
    length, data = request.content_length or 0, b""
    with suppress(ClientDisconnected):
        # A chunked body has no length to check, so read until it is over the limit.
        while max(length, len(data)) <= limit and (more := request.stream.read(length or 65536)):
            data += more
    if max(length, len(data)) > limit:
        raise Refusal(
            Code.BODY_TOO_LARGE,
            f"The request body is too large. It may be at most {limit // 1024:,} KiB.",
        )
    if len(data) < length:
        raise Refusal(
            Code.MALFORMED_JSON,
            "The request body was cut off, or took too long to arrive. Send the request again.",
        )
    return data


def read_json(data: bytes) -> dict[str, Any]:
    """The JSON object in a body; an empty one if there is no body, or if it is `null`."""
    if not data:
        return {}
    if not request.is_json:
        detail = "The body must be JSON, sent with the header Content-Type: application/json"
        raise Refusal(Code.UNSUPPORTED_MEDIA_TYPE, detail)
    try:
        # Takes a byte-order mark and UTF-16 too, as an editor may leave them in a record.
        text = data.decode(json.detect_encoding(data))
        _check_depth(text)
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise _malformed(f"{_cause(error)} (line {error.lineno}, column {error.colno})") from None
    except UnicodeDecodeError as error:
        cut_off = error.end == len(data) and not error.reason.startswith("invalid")
        raise _malformed(_CUT_OFF if cut_off else "It is not UTF-8") from None
    except ValueError:
        raise _malformed("It holds a number with too many digits") from None
    if value is None:  # Generated Java clients send this for a body that was left out.
        return {}
    if not isinstance(value, dict):
        raise invalid_field("body", "Must be a JSON object.")
    return value


def read_idempotency_key(sent: dict[str, Any], query: Mapping[str, Any]) -> IdempotencyKey | None:
    text = request.headers.get(KEY_HEADER)
    if text is None:
        return None
    if not KEY_PATTERN.fullmatch(text):
        raise invalid_field(KEY_HEADER, "Must be 1 to 255 printable ASCII characters.")
    switches = sorted(name for name, value in query.items() if value)
    canonical = _CANONICAL.encode([request.path, sent, *switches])
    return IdempotencyKey(text, hashlib.sha256(canonical.encode()).digest()[:16])


def read_query(schema: Schema) -> dict[str, Any]:
    try:
        found = parse_qs(
            request.query_string.decode(),
            keep_blank_values=True,
            errors="strict",
            max_num_fields=MAX_QUERY_PARAMETERS,
        )
    except ValueError:
        message = f"Must be UTF-8, with at most {MAX_QUERY_PARAMETERS} parameters."
        raise invalid_field("query", message) from None
    query: dict[str, Any] = {}
    known = {field.data_key or name: field for name, field in schema.fields.items()}
    for name, values in found.items():
        if name not in known:
            raise invalid_field(_printable(name), "This route has no such query parameter.")
        repeatable = isinstance(known[name], fields.List)
        if len(values) > 1 and not repeatable:
            raise invalid_field(name, "Must be given only once.")
        query[name] = values if repeatable else values[0]
    return load(schema, query)


def load(schema: Schema, data: Mapping[str, Any]) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = schema.load(data)
    except ValidationError as error:
        errors = dict(islice(_flatten(error.messages, ()), _MAX_ERRORS))
        by_message = {found[0]: name for name, found in reversed(errors.items())}
        detail = " ".join([f"{name}: {text}" for text, name in reversed(by_message.items())][:3])
        refusal = Refusal(Code.INVALID_REQUEST, detail, errors=errors)
        if in_list := _INDEXED.match(next(iter(errors))):
            refusal.facts["index"] = int(in_list[1])
        raise refusal from None
    return loaded


def _check_depth(text: str) -> None:
    """Refuse deep nesting before the parser recurses into it."""
    if text.count("[") + text.count("{") > MAX_DEPTH:
        brackets = _STRINGS_AND_FILLER.sub("", text)
        if MAX_DEPTH + 1 in accumulate(map(_DEPTH_CHANGE.__getitem__, brackets)):
            raise _malformed(f"It is nested more than {MAX_DEPTH} levels deep")


def _cause(error: json.JSONDecodeError) -> str:
    if error.msg == "Extra data":
        return "More text follows the first JSON value; send only one object in each request"
    if error.msg.startswith("Invalid control"):
        return r"A string holds a raw line break or tab; write those as \n and \t"
    unclosed = "{" in error.doc and "}" not in error.doc[error.pos :]
    return _CUT_OFF if unclosed or error.msg.startswith("Unterminated") else error.msg


def _refuse_constant(name: str) -> NoReturn:
    raise _malformed(f"It holds {name}, which JSON does not allow")


def _number(text: str) -> int | float:
    """Some JSON libraries write 1 as 1.0. Past 2**53 a float may have lost digits."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_DECODER = json.JSONDecoder(parse_float=_number, parse_constant=_refuse_constant)


def _malformed(cause: str) -> Refusal:
    if request.headers.get("Content-Encoding", "identity").lower() != "identity":
        detail = "The body must not be compressed. Send it as it is, with no Content-Encoding."
        return Refusal(Code.UNSUPPORTED_MEDIA_TYPE, detail)
    return Refusal(Code.MALFORMED_JSON, f"The body cannot be read as JSON. {cause}.")


def _flatten(messages: Any, path: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    """marshmallow's nested messages, under names such as `actions.3.card`."""
    if not isinstance(messages, dict):
        yield ".".join(path) or "body", messages
        return
    for name, nested in messages.items():
        yield from _flatten(nested, path if name == "_schema" else (*path, _printable(name)))


def _printable(name: object) -> str:
    """An unknown field's name is the sender's text, and may be long or not even encodable."""
    return UNSTORABLE.sub("\ufffd", str(name)[:64])
