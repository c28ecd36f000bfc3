"""The writing side of the change feed: a write marks what it changed, and numbers come later.

Numbers drawn inside concurrent transactions would commit out of order, and a reader who has seen
the higher one would skip the lower for good. So only one transaction at a time gives out numbers.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count

from sqlalchemy import BigInteger, Connection, Insert, Table, bindparam, func, select, update
from sqlalchemy.dialects import postgresql, sqlite

from ..model import ChangeType, Player, now
from .changes import Point, head
from .tables import changes, numberers

NUMBERED_AT_ONCE = 1000
NUMBER_EVERY = 500
"""After so many marks a process numbers them unasked, so that no reader meets a long backlog."""

_NUMBERING_LOCK = select(func.pg_advisory_xact_lock(0x5EA_FEED))
_OLDEST = (
    select(changes.c.public_id, changes.c.marked_at)
    .where(changes.c.marked_at.is_not(None))
    .order_by(changes.c.marked_at)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)  # A write holds that row, and will leave it marked.
    .subquery("oldest")
)
_IN_LINE = select(
    _OLDEST.c.public_id, func.row_number().over(order_by=_OLDEST.c.marked_at).label("place")
).subquery("in_line")
_NUMBER = (
    update(changes)
    .where(changes.c.public_id == _IN_LINE.c.public_id)
    .values(marked_at=None, number=bindparam("head", type_=BigInteger) + _IN_LINE.c.place)
)
_marked = count(1)


@contextmanager
def marking(connection: Connection) -> Iterator[None]:
    """Mark all that the block notes. Outside one, whatever would change a game fails."""
    info = connection.info  # Out of reach later, if the connection breaks.
    noted = info["noted"] = {}
    try:
        yield
    finally:
        info.pop("noted", None)
    if noted:
        upsert = _upsert(connection.dialect.name, changes, "type", "marked_at")
        connection.execute(upsert, list(noted.values()))
    if 0 in [next(_marked) % NUMBER_EVERY for _ in noted]:
        number_some(connection)


def note(connection: Connection, kind: ChangeType, public_id: str, owner: Player) -> None:
    connection.info["noted"][public_id] = {
        "public_id": public_id,
        "type": kind,
        "player_id": owner.id,
        "application_id": owner.application_id,
        "marked_at": now(),
    }


def number_some(connection: Connection) -> Point | None:
    """Number the oldest marks. If those were all, give the end of the feed."""
    if connection.dialect.name == "postgresql":  # SQLite has one writer anyway.
        connection.execute(_NUMBERING_LOCK)
    end = head(connection)
    numbered = connection.execute(_NUMBER, {"head": end.number, "most": NUMBERED_AT_ONCE}).rowcount
    if numbered:
        tag = connection.info.setdefault("numberer", secrets.randbits(63))
        end = Point(tag, end.number + numbered)
        upsert = _upsert(connection.dialect.name, numberers, "last_number")
        connection.execute(upsert, {"tag": tag, "last_number": end.number})
    return end if numbered < NUMBERED_AT_ONCE else None


@cache
def _upsert(dialect: str, table: Table, *changing: str) -> Insert:
    """Inserts a row, or writes these columns of the one that is there."""
    statement = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    values = {name: statement.excluded[name] for name in changing}
    return statement.on_conflict_do_update(index_elements=table.primary_key, set_=values)
