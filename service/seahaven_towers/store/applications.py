"""Applications and their keys."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select, update

from ..model import now
from .schema import applications, players, upsert


class Application(NamedTuple):
    name: str
    players: int
    created_at: datetime
    revoked_at: datetime | None


def add(connection: Connection, name: str, key_hash: bytes) -> bool:
    """False if the name is taken."""
    row = {"name": name, "key_hash": key_hash, "created_at": now()}
    return connection.execute(upsert(connection.dialect.name, applications), row).rowcount == 1


def change(connection: Connection, name: str, **values: Any) -> bool:
    """False if no application of that name is active."""
    active = (applications.c.name == name) & applications.c.revoked_at.is_(None)
    return connection.execute(update(applications).where(active), values).rowcount == 1


def id_of(connection: Connection, name: str) -> int | None:
    query = select(applications.c.id).where(applications.c.name == name)
    return connection.execute(query).scalar_one_or_none()


def every(connection: Connection) -> list[Application]:
    count = select(func.count()).where(players.c.application_id == applications.c.id)
    query = select(*applications.c["name", "created_at", "revoked_at"]).order_by(applications.c.id)
    rows = connection.execute(query.add_columns(count.label("players"))).mappings()
    return [Application(**row) for row in rows]
