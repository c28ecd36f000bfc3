"""Finding and removing the guests who have not been back."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, exists, func, select, update

from ..model import Player, now
from .players import PLAYER_COLUMNS, player_from
from .schema import (
    changes,
    entrants,
    games,
    idempotency_keys,
    metadata,
    players,
    races,
    tokens,
    unindexed,
)

_IS_GUEST = players.c.application_id.is_(None)
_IS_ENTRANT = entrants.c.player_id == players.c.id


def note_activity(connection: Connection, player: Player) -> None:
    """For what leaves no lasting time behind: a deletion, an import, a merge, a token or a race."""
    if player.application_id is None:
        connection.execute(update(players).where(players.c.id == player.id), {"active_at": now()})


def count_guests(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(_IS_GUEST)).scalar_one()


def next_guests(connection: Connection, after: int, limit: int) -> Sequence[int]:
    query = select(players.c.id).where(unindexed(_IS_GUEST), players.c.id > after)
    return connection.scalars(query.order_by(players.c.id).limit(limit)).all()


def idle_among(connection: Connection, ids: Sequence[int], since: datetime) -> dict[Player, int]:
    """Those who have done nothing since then, each with about how many rows they take up."""
    own_games = games.c.player_id == players.c.id
    logs = select(func.sum(games.c.version + games.c.hints + 1)).where(own_games)
    keys = select(func.count()).where(idempotency_keys.c.player_id == players.c.id)
    rows = func.coalesce(logs.scalar_subquery(), 0) + keys.scalar_subquery() + 1
    query = select(*PLAYER_COLUMNS, rows.label("size")).where(
        players.c.id.in_(ids),
        players.c.merging_into.is_(None),  # The merge's target may yet finish it.
        func.coalesce(players.c.active_at, players.c.created_at) < since,
        ~exists().where(tokens.c.player_id == players.c.id, tokens.c.created_at >= since),
        ~exists().where(own_games, games.c.updated_at >= since),
        ~exists().where(_IS_ENTRANT, races.c.id == entrants.c.race_id, races.c.starts_at > now()),
    )
    return {player_from(row): int(row.size) for row in connection.execute(query)}


def shut_out(connection: Connection, ids: Sequence[int], since: datetime) -> list[Player]:
    """End the tokens of those who are still idle, so that none comes back to half an account."""
    unused = select(players.c.id).where(players.c.id.in_(ids)).with_for_update(skip_locked=True)
    idle = list(idle_among(connection, connection.scalars(unused).all(), since))
    connection.execute(delete(tokens).where(tokens.c.player_id.in_([each.id for each in idle])))
    return idle


def remove_whole(
    connection: Connection, guests: Sequence[Player], unless_in: Sequence[str]
) -> list[Player]:
    """Gives back those whom one of the columns names. Their feeds have no reader to tell."""
    ids = {guest.id for guest in guests}
    for table, name in (each.split(".") for each in unless_in):
        column = metadata.tables[table].c[name]
        ids -= set(connection.scalars(select(column).where(column.in_(ids))))
    connection.execute(delete(changes).where(changes.c.player_id.in_(ids)))
    connection.execute(delete(players).where(players.c.id.in_(ids)))
    return [guest for guest in guests if guest.id not in ids]
