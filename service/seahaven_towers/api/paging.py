"""Paging by key. A cursor holds the key of the last item that was sent."""

import base64
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from ..store.column_types import EPOCH, MICROSECOND
from ..store.ranks import Wanted

Item = TypeVar("Item")
Key = tuple[int | datetime, ...]


@dataclass(frozen=True)
class CursorKind:
    """The cursors of one list. Fixed-width parts keep every value within its column's range."""

    tag: bytes
    layout: str
    """A `struct` code for each part of the key, with "t" for a time."""

    def write(self, key: Key) -> str:
        parts = [(p - EPOCH) // MICROSECOND if isinstance(p, datetime) else p for p in key]
        packed = struct.pack(self._format, self.tag, *parts)
        return base64.urlsafe_b64encode(packed).decode().rstrip("=")

    def read(self, cursor: str) -> Key:
        """Raises `ValueError` for any text that `write` would not give."""
        try:
            _, *parts = struct.unpack(self._format, base64.urlsafe_b64decode(cursor + "=="))
            key = tuple(
                EPOCH + part * MICROSECOND if code == "t" else part
                for code, part in zip(self.layout, parts, strict=True)
            )
        except (struct.error, OverflowError) as error:
            raise ValueError(cursor) from error
        if self.write(key) != cursor:
            raise ValueError(cursor)
        return key

    def page(
        self,
        found: Sequence[Item],
        limit: int,
        show: Callable[[Item], object],
        key: Callable[[Item], Key],
    ) -> dict[str, Any]:
        """A page from up to `limit` + 1 items. The extra one only tells that there are more."""
        more = len(found) > limit
        cursor = self.write(key(found[limit - 1])) if more else None
        return {"items": list(map(show, found[:limit])), "next_cursor": cursor}

    @property
    def _format(self) -> str:
        return ">c" + self.layout.replace("t", "q")


def wanted_rows(query: Mapping[str, Any]) -> Wanted:
    """Where a page of a ranking begins, and how many rows to read for it."""
    limit = query["limit"]
    return Wanted(limit + 1, query.get("cursor"), limit // 2 if "around" in query else None)


GAMES = CursorKind(b"g", "tq")
MOVES = CursorKind(b"m", "H")
EVENTS = CursorKind(b"e", "H")
LEADERBOARD = CursorKind(b"l", "itq")
STANDINGS = CursorKind(b"s", "hitq")
RACES = CursorKind(b"r", "q")
ENTRANTS = CursorKind(b"n", "Bqqtq")
PLAYERS = CursorKind(b"p", "tq")
CHANGES = CursorKind(b"c", "Qqqq")
PUZZLES = CursorKind(b"z", "I")
