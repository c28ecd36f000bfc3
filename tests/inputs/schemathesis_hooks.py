"""Tells Schemathesis what the spec says only in words."""

import re
from uuid import uuid4

import schemathesis

_VALID_KEY = re.compile("[!-~]{1,255}")


@schemathesis.hook
def before_load_schema(_context, spec):
    """An optional body may be `null`."""
    for operations in spec["paths"].values():
        for body in (operation.get("requestBody") for operation in operations.values()):
            if body and not body["required"]:
                content = body["content"]["application/json"]
                content["schema"] = {"oneOf": [content["schema"], {"type": "null"}]}


@schemathesis.hook("before_call").apply_to(operation_id="createRace")
def give_each_race_a_new_key(_context, case, kwargs):
    """A used key rightly gets its first answer, though that race may have been cancelled since."""
    if _VALID_KEY.fullmatch(str(case.headers.get("Idempotency-Key", ""))):
        # An edit to the case itself would make Schemathesis judge it afresh.
        kwargs["headers"] = {**(kwargs.get("headers") or {}), "Idempotency-Key": str(uuid4())}
