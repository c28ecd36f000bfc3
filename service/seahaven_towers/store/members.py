"""Players as those who run their community see them."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, select, update

from ..model import Player
from .players import PLAYER_COLUMNS, player_from
from .tables import applications, players

_MEMBERS = select(
    *PLAYER_COLUMNS,
    *players.c["created_at", "hidden", "name_locked"],
    applications.c.name.label("application"),
).outerjoin_from(players, applications)


class Member(NamedTuple):
    player: Player
    created_at: datetime
    hidden: bool
    name_locked: bool
    application: str | None
    """Its name; None for a guest."""


def find(connection: Connection, public_id: str) -> Member | None:
    return next(iter(_read(connection, _MEMBERS.where(players.c.public_id == public_id))), None)


def page(connection: Connection, before: int | None, limit: int, **match: object) -> list[Member]:
    """Newest first, from below a row number. `match` has the values that columns must have."""
    query = _MEMBERS.where(*(players.c[name] == value for name, value in match.items()))
    if before is not None:
        query = query.where(players.c.id < before)
    return _read(connection, query.order_by(players.c.id.desc()).limit(limit))


def change(connection: Connection, player: Player, **values: object) -> None:
    connection.execute(update(players).where(players.c.id == player.id), values)


def _read(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Member]:
    return [
        Member(player_from(row), row.created_at, row.hidden, row.name_locked, row.application)
        for row in connection.execute(query)
    ]
