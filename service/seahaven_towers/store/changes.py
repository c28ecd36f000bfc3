"""The reading side of the change feed. Each game has one row, under its newest change's number."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select

from ..model import ChangeType, Owner, Player
from .schema import changes, games, players, sequencers

_HEAD = select(sequencers).order_by(sequencers.c.last_number.desc()).limit(1)
_LAST_NUMBER = select(sequencers.c.last_number).where(sequencers.c.tag == bindparam("tag"))
_STATE = select(
    select(func.min(changes.c.marked_at)).where(changes.c.marked_at.is_not(None)).scalar_subquery(),
    *(_HEAD.with_only_columns(column).scalar_subquery() for column in sequencers.c),
)
_EXTERNAL_ID = select(players.c.external_id).where(players.c.id == changes.c.player_id)
_RACE = select(games.c.race).where(games.c.public_id == changes.c.public_id)
_AFTER = (
    select(*changes.c["number", "type", "public_id", "player_id", "application_id"])
    .add_columns(_EXTERNAL_ID.scalar_subquery(), _RACE.scalar_subquery())
    .where(changes.c.number > bindparam("after"), changes.c.number <= bindparam("last"))
    .order_by(changes.c.number)
    .limit(bindparam("limit"))
)


class Point(NamedTuple):
    """A point in the feed: a sequence number, and a connection that gave out that or a later."""

    sequencer: int = 0
    number: int = 0


class ChangeRow(NamedTuple):
    number: int
    type: ChangeType
    public_id: str
    player_id: int
    application_id: int | None
    external_id: str | None
    race: str | None
    """That of a game."""


def head_unless_pending(connection: Connection) -> Point | None:
    """The end of the feed, or None if some changes have yet to get their numbers."""
    marked_at, tag, last_number = connection.execute(_STATE).one()
    return None if marked_at else Point(tag or 0, last_number or 0)


def head(connection: Connection) -> Point:
    return Point(*connection.execute(_HEAD).first() or ())


def has_reached(connection: Connection, point: Point) -> bool:
    """False for a point that a restore from a backup has undone, whatever was written since."""
    return point.number <= (connection.scalar(_LAST_NUMBER, {"tag": point.sequencer}) or 0)


def page(
    connection: Connection, owner: Owner | None, after: int, last: int, limit: int
) -> list[ChangeRow]:
    """Without an owner, everyone's."""
    query = _AFTER.where(changes.c[owner[0]] == owner[1]) if owner else _AFTER
    values = {"after": after, "last": last, "limit": limit}
    return list(map(ChangeRow._make, connection.execute(query, values).all()))


def forget_some(connection: Connection, player: Player, limit: int) -> bool:
    """Drop entries of the player's games, and say whether those were all."""
    theirs = (changes.c.player_id == player.id) & (changes.c.public_id != player.public_id)
    some = select(changes.c.public_id).where(theirs).limit(limit).correlate(None)
    return connection.execute(delete(changes).where(changes.c.public_id.in_(some))).rowcount < limit
