"""Teaches apispec this project's schemas and fields."""

import inspect
from typing import Any

from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.openapi import OpenAPIConverter
from marshmallow import Schema, fields

from ..schemas.fields import Choice, Parsed

Json = dict[str, Any]


class _Converter(OpenAPIConverter):
    def schema2jsonschema(self, schema: Schema) -> Json:
        described: Json = super().schema2jsonschema(schema)  # type: ignore[no-untyped-call]
        if described.get("additionalProperties") is not False:
            described.pop("additionalProperties", None)
        return {"description": inspect.cleandoc(type(schema).__doc__ or ""), **described}

    def field2property(self, field: fields.Field[Any]) -> Json:
        described = super().field2property(field)
        if isinstance(field, Choice) and not field.open:
            choices = {"type": "string", "enum": [each.value for each in field.choices]}
            return self._named(field.choices.__name__, choices, field)
        if isinstance(field, Parsed) and field.named:
            return self._named(type(field).__name__, dict(field.in_spec), field)
        if isinstance(field, fields.Nested):
            return _referring(self.resolve_nested_schema(field.schema), field)  # type: ignore[no-untyped-call]
        return described

    def _named(self, name: str, schema: Json, field: fields.Field[Any]) -> Json:
        """Give a schema one name, so that generated clients have one type for it."""
        if name not in self.spec.components.schemas:
            self.spec.components.schema(name, schema)
        return _referring({"$ref": f"#/components/schemas/{name}"}, field)


class SchemaPlugin(MarshmallowPlugin):
    Converter = _Converter

    def __init__(self) -> None:
        super().__init__(schema_name_resolver=_name_of)

    def parameters(self, schema: Schema, location: str) -> list[Json]:
        assert self.converter
        found: list[Json] = self.converter.schema2parameters(schema, location=location)
        return found


def _name_of(schema: Schema | type[Schema]) -> str:
    return (schema if isinstance(schema, type) else type(schema)).__name__.removesuffix("Schema")


def _referring(reference: Json, field: fields.Field[Any]) -> Json:
    described = {"oneOf": [reference, {"type": "null"}]} if field.allow_none else dict(reference)
    if "description" in field.metadata:
        described["description"] = field.metadata["description"]
    return described
