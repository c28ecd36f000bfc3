"""Column types that mean the same in SQLite and PostgreSQL."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import orjson
from sqlalchemy import BigInteger, Dialect, Integer, LargeBinary, Text, TypeDecorator

from ..model import ChangeType, EventType, PuzzleResult, Scope, Status
from ..model.races import EntrantState, RankBy
from ..rules import Variant
from . import packing

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


class _AsText(TypeDecorator[Any]):
    """A value that `dump` turns into its stored form and `load` turns back."""

    impl: Any = Text
    cache_ok = True

    def __init__(self, dump: Callable[[Any], Any], load: Callable[[Any], Any]) -> None:
        super().__init__()
        self.dump, self.load = dump, load

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self.dump(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self.load(value)


class _AsBytes(_AsText):
    impl, cache_ok = LargeBinary, True


class _AsInteger(_AsText):
    impl, cache_ok = BigInteger, True


# SQLite numbers rows by itself only in a column declared exactly INTEGER, which has 64 bits there.
RowNumber = BigInteger().with_variant(Integer, "sqlite")
# Microseconds since 1970, because SQLite drops time zones.
Time = _AsInteger(lambda at: (at - EPOCH) // MICROSECOND, lambda us: EPOCH + us * MICROSECOND)
Span = _AsInteger(lambda span: span // MICROSECOND, MICROSECOND.__mul__)
DealNumber = _AsText(str, int)  # Digits, because deal numbers outgrow 64 bits.
JsonText = _AsText(lambda value: orjson.dumps(value).decode(), orjson.loads)
StatusName = _AsText(str, Status)
EventTypeName = _AsText(str, EventType)
ChangeTypeName = _AsText(str, ChangeType)
EntrantStateName = _AsText(str, EntrantState)
PuzzleResultName = _AsText(str, PuzzleResult)
RankByName = _AsText(str, RankBy)
ScopeName = _AsText(str, Scope)
VariantName = _AsText(str, Variant)
PackedPosition = _AsBytes(packing.pack_position, packing.unpack_position)
PackedMove = _AsBytes(packing.pack_move, packing.unpack_move)
PackedMoves = _AsBytes(packing.pack_moves, packing.unpack_moves)
PackedSteps = _AsBytes(packing.pack_steps, packing.unpack_steps)
BitSet = _AsBytes(lambda bits: bits.to_bytes(bits.bit_length() // 8 + 1), int.from_bytes)
