"""The operations, a module for each group. A view's docstring is its description in the spec."""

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


def max_body_at(path: str) -> int:
    return _MAX_BODIES.get(path, MAX_BODY)
