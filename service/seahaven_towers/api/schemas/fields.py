"""Strict fields. marshmallow's own would take 1.9 for 1 and "yes" for true."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from enum import StrEnum
from functools import cache
from typing import Any, ClassVar
from zoneinfo import ZoneInfo, available_timezones

from marshmallow import ValidationError, fields, validate

from ...model import now
from ...rules import Card, InvalidPosition, InvalidValue, MoveRequest, Place, Variant
from ...rules.cards import A_CARD
from ...rules.deals import MAX_DEAL, deal_number
from ...rules.typed_moves import A_MOVE, A_TARGET, read_move, read_target
from ...rules.variants import DEFAULT_VARIANT
from ..paging import CursorKind

VERSIONS = validate.Range(0, 2**31 - 1)
PLACE_PATTERN = "column:[0-9]|cell:[0-3]|foundation"

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
# A "+" that was not escaped in a query arrives as a space, and can mean nothing else.
_OFFSET = r"[-+ ](?:[01][0-9]|2[0-3])(?::?[0-5][0-9])?"
# Beside RFC 3339's own form, those that databases and JSON libraries write.
_TIME = re.compile(
    rf"({_DATE})[T ]([0-9]{{2}}:[0-9]{{2}}(?::[0-9]{{2}}(?:[.,][0-9]+)?)?)"
    rf"(?:Z| UTC| ??({_OFFSET}))(?:\[[A-Z_/]+\])?"
)


def about(description: str, **schema: Any) -> dict[str, Any]:
    """A field's entry in the spec."""
    return {"description": description, **schema}


class Parsed(fields.Field[Any]):
    """A field whose `parse` takes a JSON value, and raises `ValueError` if it will not do."""

    accepts: ClassVar[type | tuple[type, ...]] = str
    wanted: ClassVar[str]
    in_spec: ClassVar[Mapping[str, Any]] = {"type": "string"}
    named: ClassVar[bool] = False
    """Has a schema of its own in the spec, under its class's name."""

    def __init__(self, description: str | None = None, **options: Any) -> None:
        described = about(description) if description else {}
        options["metadata"] = {**self.in_spec, **described, **options.get("metadata", {})}
        super().__init__(**options)

    def parse(self, value: Any) -> Any:
        return value

    def parse_in(self, sent: Mapping[str, Any], value: Any) -> Any:
        """For a value whose meaning depends on what else was sent."""
        return self.parse(value)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> Any:
        try:
            if not isinstance(value, self.accepts):
                raise ValueError
            return self.parse_in(data, value)
        except InvalidPosition:
            raise  # It has an error code of its own.
        except InvalidValue as error:
            raise ValidationError(str(error)) from None
        except (ValueError, OverflowError):
            raise ValidationError(f"Must be {self.wanted}.") from None


class Text(Parsed):
    wanted = "text without NUL or a lone surrogate"

    def parse(self, value: str) -> Any:
        if UNSTORABLE.search(value):
            raise ValueError
        return value


class Flag(Parsed):
    accepts = bool
    wanted = "true or false"
    in_spec: ClassVar = {"type": "boolean"}


class Whole(Parsed):
    accepts = int
    wanted = "a whole number"
    in_spec: ClassVar = {"type": "integer"}

    def parse(self, value: int) -> int:
        if isinstance(value, bool):
            raise ValueError
        return value


class Number(Parsed):
    """Only in responses."""

    in_spec: ClassVar = {"type": "number"}


class UrlFlag(Parsed):
    wanted = "true or false"
    in_spec: ClassVar = {"type": "boolean"}

    def parse(self, value: str) -> bool:
        return bool(("false", "true").index(value))


class UrlWhole(Parsed):
    wanted = "a whole number"
    in_spec: ClassVar = {"type": "integer"}

    def parse(self, value: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,30}", value):
            raise ValueError
        return int(value)


class Choice(Parsed):
    """A member of an enumeration, which the spec names. An `open` one may gain members."""

    wanted = "text"

    def __init__(
        self,
        choices: type[StrEnum],
        description: str | None = None,
        *,
        open: bool = False,
        **options: Any,
    ) -> None:
        if open:
            description = f"{description} So far one of {_listed(choices, '`')}; more may come."
        super().__init__(description, **options)
        self.choices, self.open = choices, open

    def parse(self, value: str) -> StrEnum:
        if value not in list(self.choices):
            raise ValidationError(f"Must be one of {_listed(self.choices, '')}.")
        return self.choices(value)


class CardField(Parsed):
    wanted = A_CARD

    def parse(self, value: str) -> Card:
        return Card(value)


class PlaceField(Parsed):
    wanted = "a place such as column:0"
    in_spec: ClassVar = {"type": "string", "pattern": f"^({PLACE_PATTERN})$"}

    def parse(self, value: str) -> Place:
        return Place(value)


class Source(PlaceField):
    in_spec: ClassVar = {"type": "string"}  # Any letter case will do.


class Target(Parsed):
    wanted = A_TARGET

    def parse(self, value: str) -> str:
        try:
            return read_target(value)
        except InvalidValue:
            raise ValueError from None


class MoveText(Parsed):
    wanted = A_MOVE

    def parse(self, value: str) -> MoveRequest:
        return read_move(value)


class Deal(Parsed):
    accepts = (str, int)
    wanted = f"a deal number from 1 to {MAX_DEAL}"
    in_spec: ClassVar = {"type": "string", "pattern": "^[0-9]{1,20}$"}

    def parse_in(self, sent: Mapping[str, Any], value: str | int) -> int:
        return deal_number(value, variant_in(sent) or DEFAULT_VARIANT)


class Time(Parsed):
    wanted = "an RFC 3339 time with its zone, such as 2026-01-31T09:30:00Z"
    in_spec: ClassVar = {"type": "string", "format": "date-time"}

    def parse(self, value: str) -> datetime:
        if not (found := _TIME.fullmatch(value.upper())):
            raise ValueError
        day, time, offset = found.groups()
        zone = offset.replace(" ", "+") if offset else "Z"
        return datetime.fromisoformat(f"{day}T{time}{zone}").astimezone(UTC)


class Date(Parsed):
    wanted = "a date that exists, such as 2026-01-31"
    in_spec: ClassVar = {"type": "string", "format": "date"}

    def parse(self, value: str) -> date:
        if not re.fullmatch(_DATE, value):
            raise ValueError
        return date.fromisoformat(value)


class Day(Date):
    wanted = "today, or a date that exists, such as 2026-01-31"
    in_spec: ClassVar = {"type": "string", "pattern": f"^({_DATE}|today)$"}

    def parse(self, value: str) -> date:
        return now().date() if value == "today" else super().parse(value)


class TimeZone(Parsed):
    wanted = "an IANA time zone such as Europe/Paris"
    _names = staticmethod(cache(available_timezones))

    def parse(self, value: str) -> ZoneInfo:
        if value == "localtime" or value not in self._names():
            raise ValueError
        return ZoneInfo(value)


class Cursor(Parsed):
    wanted = "the next_cursor of an earlier page of this list"

    def __init__(self, kind: CursorKind) -> None:
        super().__init__(
            "To get the next page, send the `next_cursor` of the previous page, together with the"
            " same filters. Leave it out for the first page."
        )
        self.kind = kind

    def parse(self, value: str) -> object:
        return self.kind.read(value)


class ShortList(fields.List[Any]):
    """A list that is measured before its items are looked at, so a huge one is refused at once."""

    def __init__(self, item: fields.Field[Any], most: int, **options: Any) -> None:
        options["metadata"] = {"maxItems": most, **options.get("metadata", {})}
        super().__init__(item, **options)
        self.most = most

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> list[Any]:
        if not isinstance(value, list | tuple) or len(value) > self.most:
            raise ValidationError(f"Must be a list of at most {self.most:,} items.")
        items = []
        for index, item in enumerate(value):
            try:
                items.append(self.inner.deserialize(item, **kwargs))
            except ValidationError as error:
                raise ValidationError({index: error.messages}) from None
        return items


def variant_in(sent: Mapping[str, Any]) -> Variant | None:
    """The variant that a request names. An unknown one is for its own field to refuse."""
    return next((each for each in Variant if each == sent.get("variant")), None)


def optional_number(description: str) -> Number:
    return Number(description, allow_none=True)


def wait_field(when: str) -> UrlWhole:
    return UrlWhole(
        f"{when}, the server waits up to this many seconds for one before it answers (long"
        " polling). The answer may still come early and be empty, so ask in a loop. 0 if left out.",
        validate=validate.Range(0, 30),
    )


def _listed(choices: Iterable[str], quote: str) -> str:
    return ", ".join(f"{quote}{choice}{quote}" for choice in choices)
