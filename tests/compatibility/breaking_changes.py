"""Finds what a newer spec would break in a client that was written against an older one."""

LOWER_BOUNDS = ("minimum", "minLength", "minItems", "minProperties")
UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties")


def breaking_changes(old, new):
    return sorted(set(_Comparison(old, new).operations()))


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def operations(self):
        for path, methods in self.old["paths"].items():
            for method, old in methods.items():
                new = self.new["paths"].get(path, {}).get(method)
                changes = self._operation(old, new) if new else ["is gone"]
                yield from (f"{method.upper()} {path} {change}" for change in changes)

    def _operation(self, old, new):
        if (old["operationId"], old["tags"]) != (new["operationId"], new["tags"]):
            yield "has another name in generated clients"
        if new["security"] and not all(each in new["security"] for each in old["security"] or [{}]):
            yield "needs other credentials"
        yield from self._schema(
            "parameters", _parameters(self.old, old), _parameters(self.new, new), sent=True
        )
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield "now needs a body"
        yield from self._content("body", old_body, new_body, sent=True)
        for status, response in old["responses"].items():
            now = new["responses"].get(status, {"description": ""})
            codes = set(response["description"].split(", ")) if status >= "400" else set()
            lost = codes - set(now["description"].split(", "))
            lost |= response.get("headers", {}).keys() - now.get("headers", {}).keys()
            lost |= {status} - new["responses"].keys()
            yield from (f"no longer gives {each}" for each in lost)
            yield from self._content(status, response, now, sent=False)

    def _content(self, where, old, new, sent):
        for media_type, content in old.get("content", {}).items():
            if now := new.get("content", {}).get(media_type):
                yield from self._schema(where, content["schema"], now["schema"], sent)
            else:
                yield f"{where} is no longer {media_type}"

    def _schema(self, where, old, new, sent):
        """What a client sends must still be taken; what it gets must still fit its old types."""
        (old_name, old), (new_name, new) = _resolve(self.old, old), _resolve(self.new, new)
        if old_name and old_name != new_name:
            yield f"{where} is no longer a {old_name}"
        narrow, wide = (old, new) if sent else (new, old)
        if not _fits(narrow, wide):
            yield f"{where} {'takes fewer' if sent else 'gives other'} values"
        for name in set(wide.get("required", ())) - set(narrow.get("required", ())):
            yield f"{where}.{name} {'is now required' if sent else 'may be absent'}"
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self._schema(f"{where}.{name}", field, new["properties"][name], sent)
            else:
                yield f"{where}.{name} is gone"
        for part in ("items", "additionalProperties", "propertyNames"):
            if isinstance(old.get(part), dict):
                yield from self._schema(f"{where}.{part}", old[part], new.get(part) or {}, sent)


def _fits(narrow, wide):
    """Whether `wide` allows every value that `narrow` does."""
    endless = float("inf")
    return (
        _types(narrow) <= _types(wide)
        and ("enum" not in wide or set(narrow.get("enum", [None])) <= set(wide["enum"]))
        and all(narrow.get(key) == wide[key] for key in ("pattern", "format") if key in wide)
        and all(narrow.get(key, -endless) >= wide.get(key, -endless) for key in LOWER_BOUNDS)
        and all(narrow.get(key, endless) <= wide.get(key, endless) for key in UPPER_BOUNDS)
    )


def _types(schema):
    named = schema.get("type", [])
    return {named} if isinstance(named, str) else set(named)


def _resolve(spec, schema):
    """A schema's name if it has one, and the schema with a reference or an "or null" folded in."""
    if "oneOf" in schema:
        reference, _null = schema["oneOf"]
        name, found = _resolve(spec, reference)
        return name, found | {"type": [*_types(found), "null"]}
    if "$ref" in schema:
        *_, kind, name = schema["$ref"].split("/")
        return name, spec["components"][kind][name]
    return None, schema


def _parameters(spec, operation):
    """An operation's parameters, as the fields of one object."""
    found = [_resolve(spec, each)[1] for each in operation.get("parameters", ())]
    return {
        "properties": {each["name"]: each["schema"] for each in found},
        "required": [each["name"] for each in found if each.get("required")],
    }
