"""Tells Schemathesis what the spec says only in words."""

import schemathesis


@schemathesis.hook
def before_load_schema(_context, spec):
    """An optional body may be `null`."""
    for operations in spec["paths"].values():
        for body in (operation.get("requestBody") for operation in operations.values()):
            if body and not body["required"]:
                content = body["content"]["application/json"]
                content["schema"] = {"oneOf": [content["schema"], {"type": "null"}]}
