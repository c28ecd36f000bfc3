"""The operations, a module for each group. A view's docstring is its description in the spec."""

import re
from wsgiref.types import WSGIEnvironment

from ..routing import MAX_BODY
from . import (
    analysis,
    changes,
    deals,
    games,
    logs,
    members,
    play,
    players,
    puzzles,
    races,
    records,
    service,
    standings,
    tables,
)

RESOURCES = [
    module.resource
    for module in (
        players,
        games,
        play,
        logs,
        changes,
        analysis,
        deals,
        puzzles,
        races,
        standings,
        members,
        records,
        tables,
        service,
    )
]
OPERATIONS = [operation for resource in RESOURCES for operation in resource.operations]

_MAX_BODIES: dict[str, int] = {each.path: each.max_body for each in OPERATIONS if each.body}
_DEBOUNCED = re.compile("|".join(it.path.format(id=r"\w+") for it in OPERATIONS if it.debounces))


def is_debounced(environ: WSGIEnvironment) -> bool:
    watches = "HTTP_IF_NONE_MATCH" in environ and "wait=" in environ["QUERY_STRING"]
    return watches and bool(_DEBOUNCED.fullmatch(environ["PATH_INFO"]))


def max_body_at(path: str) -> int:
    return _MAX_BODIES.get(path, MAX_BODY)
