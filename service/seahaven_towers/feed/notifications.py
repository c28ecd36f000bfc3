"""What a long poll can subscribe to, and finding out which of those topics have changed."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..model import Caller, ChangeType
from ..store import Database, changes, outbox
from ..store.changes import ChangeRow, Point

_NOTIFICATIONS_AT_ONCE = 5000

Topic = tuple[str | int | None, ...]


class Subscription(NamedTuple):
    """A change on a topic, with a number above `after`."""

    topic: Topic
    after: int
    seconds: float = math.inf
    """After so long the clock alone changes the answer."""


class ChangedTopics(NamedTuple):
    topics: dict[Topic, int]
    """The number of the newest change on each topic that has one."""
    last_number: int


def game_topic(game_id: str) -> Topic:
    return "game", game_id


def race_topic(race_id: str) -> Topic:
    return "race", race_id


def feed_topic(caller: Caller) -> Topic:
    return caller.owner or ("external_id", caller.application_id, caller.external_id)


def sequence_changes(database: Database) -> Point:
    """Put what has been committed so far into the feed, and give its end."""
    with database.read() as connection:
        head = changes.head_unless_pending(connection)
    while head is None:
        head = database.write(outbox.sequence_some)
    return head


def since(database: Database, after: int) -> ChangedTopics:
    """When nothing has changed this is one statement, as it is asked many times a second."""
    last = sequence_changes(database).number
    if last <= after:
        return ChangedTopics({}, after)
    with database.read() as connection:
        found = changes.page(connection, None, after, last, _NOTIFICATIONS_AT_ONCE)
    topics = {topic: change.number for change in found for topic in _topics_of(change)}
    return ChangedTopics(topics, found[-1].number if len(found) == _NOTIFICATIONS_AT_ONCE else last)


def _topics_of(change: ChangeRow) -> Iterator[Topic]:
    yield (race_topic if change.type is ChangeType.RACE else game_topic)(change.public_id)
    if change.race:
        yield race_topic(change.race)
    yield "player_id", change.player_id
    if change.application_id:
        yield "application_id", change.application_id
        yield "external_id", change.application_id, change.external_id
