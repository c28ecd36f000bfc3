"""What all schemas build on. A schema's name in the spec is its class's, less "Schema"."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from marshmallow import (
    EXCLUDE,
    Schema,
    ValidationError,
    fields,
    post_load,
    validate,
    validates_schema,
)

from ...model import PUBLIC_ID, DealId
from ...model.refusals import Refusal, no_such_game
from ...model.variants import require_graded
from ...rules import Variant
from ...rules.variants import DEFAULT_VARIANT
from .fields import VERSIONS, Choice, Day, Deal, Parsed, Text, UrlWhole, about

_MOST_FIELDS = 100
VARIANT = "Which solitaire game this is, such as `seahaven` (Seahaven Towers) or `freecell`."


class RequestSchema(Schema):
    """Refuses unknown fields."""

    error_messages = {"type": "Must be a JSON object."}  # noqa: RUF012  # As marshmallow types it.

    def load(self, data: Any, **options: Any) -> Any:
        """Looks at only so many fields, as marshmallow would describe each of a million."""
        if isinstance(data, dict) and len(data) > _MOST_FIELDS:
            known = {field.data_key or name for name, field in self.fields.items()}
            unknown = (name for name in data if name not in known)
            raise ValidationError({name: ["Unknown field."] for name in islice(unknown, 20)})
        return super().load(data, **options)


class ResponseSchema(Schema):
    """Every field is present unless it is marked optional, and later releases may add more."""

    class Meta:
        unknown = EXCLUDE

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = not field_obj.metadata.get("optional")


class EmptyRequest(RequestSchema):
    pass


class PageQuery(RequestSchema):
    limit = UrlWhole(
        "The most items to return in one page.", load_default=100, validate=validate.Range(1, 1000)
    )


class VariantQuery(RequestSchema):
    variant = Choice(
        Variant,
        f"Which solitaire game the request is about. `{DEFAULT_VARIANT}` if left out.",
        load_default=DEFAULT_VARIANT,
    )


class AsksForGrades(RequestSchema):
    """For a request with a `variant`, and with a `difficulty` or a `puzzle`."""

    @validates_schema
    def _variant_has_grades(self, data: dict[str, Any], **_: Any) -> None:
        for name in ("difficulty", "puzzle"):
            if "variant" in data and data.get(name, False) is not False:
                require_graded(data["variant"], name)


class PageSchema(ResponseSchema):
    next_cursor = Text(
        "To get the next page, send this value as `cursor`. Null on the last page.", allow_none=True
    )


class PublicId(Parsed):
    """In a path. One that no id could be is refused like one that is unknown."""

    wanted = "text"

    def __init__(self, refusal: Callable[[], Refusal], description: str, **options: Any) -> None:
        super().__init__(description, **options)
        self.refusal = refusal

    def parse(self, value: str) -> str:
        if not PUBLIC_ID.fullmatch(value):
            raise self.refusal()
        return value


class RaceId(Text):
    def __init__(self, description: str, **options: Any) -> None:
        form = validate.Regexp(f"^{PUBLIC_ID.pattern}$", error="Must be the id of a race.")
        super().__init__(description, validate=form, **options)


class PathParameters(RequestSchema):
    deal = Deal("A deal number.")
    day = Day(
        "A date such as `2026-01-31`, or `today` for the current date in UTC.", data_key="date"
    )
    variant = Choice(Variant, "The variant of the deal number in the path, as given in the query.")

    @post_load
    def _identify_deal(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        if "deal" in data:
            data["deal"] = DealId(data["deal"], data.pop("variant"))
        return data


class GamePath(PathParameters):
    """An operation with this in its declaration has its game loaded together with the caller."""

    game_id = PublicId(no_such_game, "The game's id.", data_key="id")
    version = UrlWhole(
        "A version of the game: 0 is the deal, and each move or other action adds 1.",
        validate=VERSIONS,
    )


def nested(schema: type[Schema], description: str | None = None, **options: Any) -> fields.Nested:
    described = about(description) if description else {}
    return fields.Nested(schema, metadata=described | options.pop("metadata", {}), **options)


def list_of(schema: type[Schema], description: str, **options: Any) -> fields.List[Any]:
    return fields.List(fields.Nested(schema), metadata=about(description), **options)


OPTIONAL = {"optional": True}
"""As a response field's `metadata`, marks one that may be absent."""
