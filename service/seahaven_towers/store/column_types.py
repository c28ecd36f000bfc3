"""Column types that mean the same in SQLite and PostgreSQL."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar

import orjson
from sqlalchemy import BigInteger, Dialect, Integer, LargeBinary, Text, TypeDecorator

from ..model import EventType, Status
from . import packing

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)

# SQLite numbers rows by itself only in a column declared exactly INTEGER, which has 64 bits there.
RowNumber = BigInteger().with_variant(Integer, "sqlite")


class _Converted(TypeDecorator[Any]):
    """A value that `dump` turns into its stored form and `load` turns back."""

    dump: ClassVar[Callable[[Any], Any]]
    load: ClassVar[Callable[[Any], Any]]

    # These make half the calls that `process_bind_param` and `process_result_value` would.
    # Both drivers take and give the stored forms as they are.

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], Any]:
        dump = type(self).dump
        return lambda value: None if value is None else dump(value)

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], Any]:
        load = type(self).load
        return lambda value: None if value is None else load(value)


def _converted(
    name: str, stored_as: type, dump: Callable[[Any], Any], load: Callable[[Any], Any]
) -> Any:
    members = {"impl": stored_as, "cache_ok": True, "dump": dump, "load": load}
    return type(name, (_Converted,), members)()


# Microseconds since 1970, because SQLite drops time zones.
Time = _converted(
    "Time", BigInteger, lambda at: (at - EPOCH) // MICROSECOND, lambda us: EPOCH + us * MICROSECOND
)
# Digits, because deal numbers outgrow 64 bits.
DealNumber = _converted("DealNumber", Text, str, int)
JsonText = _converted("JsonText", Text, lambda value: orjson.dumps(value).decode(), orjson.loads)
StatusName = _converted("StatusName", Text, str, {s.value: s for s in Status}.__getitem__)
EventTypeName = _converted("EventTypeName", Text, str, {t.value: t for t in EventType}.__getitem__)
PackedPosition = _converted(
    "PackedPosition", LargeBinary, packing.pack_position, packing.unpack_position
)
PackedMove = _converted("PackedMove", LargeBinary, packing.pack_move, packing.unpack_move)
PackedSteps = _converted("PackedSteps", LargeBinary, packing.pack_steps, packing.unpack_steps)
