"""The change feed: a caller's games, in the order in which they last changed."""

import hashlib
from collections.abc import Iterator
from enum import StrEnum
from typing import Literal, NamedTuple

from ..model import Caller, ChangeType, Game
from ..model.refusals import Code, Refusal, invalid_field
from ..store import Connection, Database, callers, changes, games
from ..store.changes import ChangeRow, Point
from .notifications import Subscription, feed_topic, sequence_changes


class FeedCursor(NamedTuple):
    reader: int
    """From who the caller is, which holds before their player is made and under any token."""
    player_id: int
    """0 for an application, or for a player who was yet to be made."""
    sequencer: int
    number: int


class ItemType(StrEnum):
    GAME = "game"
    GAME_DELETED = "game_deleted"
    PLAYER_ERASED = "player_erased"


class Item(NamedTuple):
    type: ItemType
    id: str
    game: Game | None = None


class Page(NamedTuple):
    items: list[Item]
    cursor: FeedCursor
    has_more: bool


def page(
    database: Database, caller: Caller, cursor: FeedCursor | Literal["now"] | None, limit: int
) -> tuple[Page, Subscription | None]:
    """A page, and what to wait for if it is empty."""
    head = sequence_changes(database)
    with database.read() as connection:
        if caller.owner is None:  # They may have been made just now, with a change below `head`.
            loaded = callers.load(connection, caller.credentials)
            caller = (loaded and loaded.caller) or caller
        point = head if cursor == "now" else _point_of(connection, caller, cursor)
        found = []
        if (owner := caller.owner) and point.number < head.number:
            found = changes.page(connection, owner, point.number, head.number, limit + 1)
        items = list(_items(connection, caller, found[:limit]))
    if found:
        point = head._replace(number=found[:limit][-1].number)
    given = FeedCursor(_reader(caller), caller.player.id if caller.player else 0, *point)
    subscription = None if found else Subscription(feed_topic(caller), head.number)
    return Page(items, given, len(found) > limit), subscription


def _point_of(connection: Connection, caller: Caller, cursor: FeedCursor | None) -> Point:
    if cursor is None:
        return Point()
    if cursor.reader != _reader(caller):
        raise invalid_field(
            "cursor",
            "This cursor was issued to another player or application. Use a cursor from your own"
            " feed, or start again without a cursor.",
        )
    point = Point(cursor.sequencer, cursor.number)
    if not changes.has_reached(connection, point):
        detail = (
            "This cursor points past the newest change in the database, as happens when an older"
            " backup is restored. Read the feed again from the start, without a cursor."
        )
        raise Refusal(Code.CURSOR_AHEAD, detail)
    if cursor.player_id not in (0, caller.player and caller.player.id):
        raise invalid_field(
            "cursor",
            "The player whose feed this cursor belongs to was erased after the cursor was issued."
            " Read the feed again from the start, without a cursor.",
        )
    return point


def _reader(caller: Caller) -> int:
    guest = caller.player.id if caller.player and not caller.application_id else None
    identity = f"{guest} {caller.application_id} {caller.external_id or ''}"
    return int.from_bytes(hashlib.sha256(identity.encode()).digest()[:8])


def _items(connection: Connection, caller: Caller, entries: list[ChangeRow]) -> Iterator[Item]:
    """A game may have gone since its entry was read, even to another player."""
    found = games.find_all(connection, [e.public_id for e in entries if e.type is ChangeType.GAME])
    for entry in entries:
        if (game := found.get(entry.public_id)) and caller.speaks_for(game.player):
            yield Item(ItemType.GAME, entry.public_id, game)
        elif entry.type is ChangeType.PLAYER_ERASED:
            yield Item(ItemType.PLAYER_ERASED, entry.public_id)
        else:
            yield Item(ItemType.GAME_DELETED, entry.public_id)
