"""Tells Schemathesis what the spec says only in words."""

import schemathesis
from schemathesis.openapi.checks import EnsureResourceAvailability

_replayed_races = set()


@schemathesis.hook
def before_load_schema(_context, spec):
    """An optional body may be `null`."""
    for operations in spec["paths"].values():
        for body in (operation.get("requestBody") for operation in operations.values()):
            if body and not body["required"]:
                content = body["content"]["application/json"]
                content["schema"] = {"oneOf": [content["schema"], {"type": "null"}]}


@schemathesis.hook
def after_call(_context, case, response):
    if case.path == "/v1/races" and "idempotent-replayed" in response.headers:
        _replayed_races.add(response.json()["id"])


@schemathesis.hook
def filter_failure(_context, failure, case, _response):
    """A used key gets its first answer and creates nothing. That race may since be cancelled."""
    is_missing = isinstance(failure, EnsureResourceAvailability)
    return not (is_missing and case.path_parameters.get("id") in _replayed_races)
