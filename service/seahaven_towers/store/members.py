"""Players as those who run their community see them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, select, tuple_, update

from ..model import Player
from .history import SortKey
from .players import PLAYER_COLUMNS, player_from
from .schema import applications, players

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

    @property
    def sort_key(self) -> SortKey:
        return self.created_at, self.player.id


def find(connection: Connection, public_id: str) -> Member | None:
    return next(iter(_read(connection, _MEMBERS.where(players.c.public_id == public_id))), None)


def page(
    connection: Connection,
    application_id: int | None,
    wanted: Mapping[str, object],
    before: SortKey | None,
    limit: int,
) -> list[Member]:
    """An application's players, newest first, with the `external_id`, `name` or `hidden` wanted."""
    sort_key = players.c["created_at", "id"]
    query = _MEMBERS.where(players.c.application_id == application_id)
    if before:
        query = query.where(tuple_(*sort_key) < before)
    query = query.where(*(players.c[name] == value for name, value in wanted.items()))
    if "external_id" in wanted:
        return _read(connection, query)
    if wanted.get("hidden") and "name" not in wanted:  # So that their own index is used.
        return sorted(_read(connection, query), key=lambda each: each.sort_key)[::-1][:limit]
    return _read(connection, query.order_by(*(part.desc() for part in sort_key)).limit(limit))


def page_of_everyone(connection: Connection, before: int | None, limit: int) -> list[Member]:
    """Newest first, from below a row number."""
    query = _MEMBERS.where(players.c.id < before) if before else _MEMBERS
    return _read(connection, query.order_by(players.c.id.desc()).limit(limit))


def change(connection: Connection, player: Player, **values: object) -> None:
    connection.execute(update(players).where(players.c.id == player.id), values)


def _read(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Member]:
    return [
        Member(player_from(row), row.created_at, row.hidden, row.name_locked, row.application)
        for row in connection.execute(query)
    ]
