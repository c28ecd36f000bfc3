"""Holds responses to the committed openapi.yaml."""

import json
import re
from functools import cache

import jsonschema_rs
import yaml

from .reference import ROOT

SPEC = yaml.load(
    (ROOT / "openapi.yaml").read_text("utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
)
OPERATIONS = {
    (method.upper(), path): operation
    for path, methods in SPEC["paths"].items()
    for method, operation in methods.items()
}

# The spec leaves room for new fields. Here it does not, so that none goes undocumented.
_CLOSED = {
    name: {"additionalProperties": False, **schema} if "properties" in schema else schema
    for name, schema in SPEC["components"]["schemas"].items()
}
_LINES = {"exportGames": "GameRecord"}
_LINES |= {f"get{name}Table": f"{name}TableRow" for name in ("Games", "Moves")}
_PATTERNS = [
    (method, re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), operation)
    for (method, path), operation in OPERATIONS.items()
]


def routes_that_take(header):
    """The method and path of each."""
    reference = {"$ref": f"#/components/parameters/{header}"}
    return [route for route, each in OPERATIONS.items() if reference in each.get("parameters", ())]


def check_value(schema, value):
    _validator(json.dumps(schema)).validate(value)


def check_response(response):
    media_type = response.headers.get("Content-Type", "").partition(";")[0]
    operation = _operation_of(response.request)
    if response.is_error:
        assert media_type == "application/problem+json", response.text
        check_value(_named("Problem"), response.json())
        assert response.json()["status"] == response.status_code
    if operation is None:
        return
    documented = operation["responses"].get(str(response.status_code))
    assert documented, f"undocumented answer to {operation['operationId']}: {response.text}"
    if response.is_error:
        assert f"`{response.json()['code']}`" in documented["description"], response.text
    elif "content" not in documented:
        assert not response.content
    elif media_type == "application/x-ndjson":
        for line in response.content.splitlines():
            check_value(_named(_LINES[operation["operationId"]]), json.loads(line))
    else:
        body = response.json() if media_type == "application/json" else response.text
        check_value(documented["content"][media_type]["schema"], body)
    for header in documented.get("headers", {}).keys() - {"Idempotent-Replayed"}:
        assert header in response.headers


def _operation_of(request):
    if (request.method, request.url.path) == ("GET", "/v1/games/import"):
        return None
    for method, pattern, operation in _PATTERNS:
        if method == request.method and pattern.fullmatch(request.url.path):
            return operation
    return None


def _named(name):
    return {"$ref": f"#/components/schemas/{name}"}


@cache
def _validator(schema):
    document = {**json.loads(schema), "components": {"schemas": _CLOSED}}
    return jsonschema_rs.Draft202012Validator(document, validate_formats=True)
