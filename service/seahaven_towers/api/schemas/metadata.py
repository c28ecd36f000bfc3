"""A game's metadata, and the filter that matches it."""

from typing import Any, ClassVar

from marshmallow import ValidationError

from ...games.commands import MAX_METADATA_PAIRS
from .fields import UNSTORABLE, Parsed, ShortList, Text, about

MAX_KEY = 40
MAX_VALUE = 500

_KEY_RULE = (
    f"A metadata key must be 1 to {MAX_KEY} characters, with no colon, NUL or lone surrogate."
)
_VALUE_RULE = (
    f"A metadata value must be a string of up to {MAX_VALUE} characters, with no NUL or lone"
    " surrogate."
)


def _in_spec(value_type: object, most: int) -> dict[str, Any]:
    return {
        "type": "object",
        "maxProperties": most,
        "propertyNames": {"pattern": "^[^:]+$", "maxLength": MAX_KEY},
        "additionalProperties": {"type": value_type, "maxLength": MAX_VALUE},
    }


class Metadata(Parsed):
    accepts = dict
    wanted = f"an object of at most {MAX_METADATA_PAIRS} pairs"
    named = True
    in_spec = _in_spec("string", MAX_METADATA_PAIRS)

    def parse(self, value: dict[str, Any]) -> dict[str, Any]:
        if len(value) > self.in_spec["maxProperties"]:
            raise ValueError
        for key, text in value.items():
            if ":" in key or not key or not _fits(key, MAX_KEY):
                raise ValidationError({key: [_KEY_RULE]})
            if not self.takes(text):
                raise ValidationError({key: [_VALUE_RULE]})
        return value

    def takes(self, text: object) -> bool:
        return _fits(text, MAX_VALUE)


class MetadataChanges(Metadata):
    """Has room to remove every pair and add as many."""

    in_spec = _in_spec(["string", "null"], 2 * MAX_METADATA_PAIRS)

    def takes(self, text: object) -> bool:
        return text is None or super().takes(text)


class _Pair(Text):
    wanted = "written as KEY:VALUE, such as club:north, with no NUL character"
    in_spec: ClassVar = {"type": "string", "pattern": "^[^:]+:"}

    def parse(self, value: str) -> tuple[str, str]:
        key, colon, text = super().parse(value).partition(":")
        if not key or not colon:
            raise ValueError
        return key, text


def metadata_filter(description: str) -> ShortList:
    how = (
        "Write the pair as `KEY:VALUE`, such as `club:north`. The key ends at the first colon. If"
        " you repeat this parameter, a game must have all the pairs."
    )
    return ShortList(_Pair(), MAX_METADATA_PAIRS, metadata=about(f"{description} {how}"))


def _fits(text: object, length: int) -> bool:
    return isinstance(text, str) and len(text) <= length and not UNSTORABLE.search(text)
