"""The writing side of the change feed, which is a transactional outbox.

A write adds its changes as pending, and they get their sequence numbers later, under one lock.
Numbers drawn by concurrent transactions would commit out of order, and a reader who has seen the
higher one would skip the lower for good.
"""

import secrets
from collections.abc import Sequence
from itertools import count

from sqlalchemy import BigInteger, Connection, bindparam, func, select, update

from ..model import Change, now
from .changes import Point, head
from .schema import changes, sequencers, upsert

SEQUENCED_AT_ONCE = 1000
SEQUENCE_EVERY = 500
"""After so many changes a process numbers them unasked, so that no reader meets a long backlog."""

_SEQUENCE_LOCK = select(func.pg_advisory_xact_lock(0x5EA_FEED))
_OLDEST = (
    select(changes.c.public_id, changes.c.marked_at)
    .where(changes.c.marked_at.is_not(None))
    .order_by(changes.c.marked_at)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)  # A write holds that row, and will leave it pending.
    .subquery("oldest")
)
_IN_LINE = select(
    _OLDEST.c.public_id, func.row_number().over(order_by=_OLDEST.c.marked_at).label("rank")
).subquery("in_line")
_NUMBER = (
    update(changes)
    .where(changes.c.public_id == _IN_LINE.c.public_id)
    .values(marked_at=None, number=bindparam("head", type_=BigInteger) + _IN_LINE.c.rank)
)
_added = count(1)


def add(connection: Connection, made: Sequence[Change]) -> None:
    rows = {
        public_id: {
            "public_id": public_id,
            "type": kind,
            "player_id": owner.id,
            "application_id": owner.application_id,
            "marked_at": now(),
        }
        for kind, public_id, owner in made
    }
    if rows:
        statement = upsert(connection.dialect.name, changes, "type", "marked_at")
        # In one order, since two writes may both change the same few races.
        connection.execute(statement, [rows[public_id] for public_id in sorted(rows)])
    if 0 in [next(_added) % SEQUENCE_EVERY for _ in rows]:
        sequence_some(connection)


def sequence_some(connection: Connection) -> Point | None:
    """Number the oldest pending changes. If those were all, give the end of the feed."""
    if connection.dialect.name == "postgresql":  # SQLite has one writer anyway.
        connection.execute(_SEQUENCE_LOCK)
    end = head(connection)
    numbered = connection.execute(_NUMBER, {"head": end.number, "most": SEQUENCED_AT_ONCE}).rowcount
    if numbered:
        tag = connection.info.setdefault("sequencer", secrets.randbits(63))
        end = Point(tag, end.number + numbered)
        statement = upsert(connection.dialect.name, sequencers, "last_number")
        connection.execute(statement, {"tag": tag, "last_number": end.number})
    return end if numbered < SEQUENCED_AT_ONCE else None
