"""What a request can wait for, and finding out that it has happened."""

from collections.abc import Iterator
from typing import NamedTuple

from ..players.callers import Caller
from ..store import Database, changes, marks
from ..store.changes import Notice, Point

_NOTICES_AT_ONCE = 5000

Topic = tuple[str | int | None, ...]


class Awaited(NamedTuple):
    """A change on a topic, with a number above `after`."""

    topic: Topic
    after: int


class News(NamedTuple):
    topics: dict[Topic, int]
    """The number of the newest change on each topic that has one."""
    last_number: int


def game_topic(game_id: str) -> Topic:
    return "game", game_id


def feed_topic(caller: Caller) -> Topic:
    return caller.owner or ("newcomer", caller.application_id, caller.external_id)


def number_changes(database: Database) -> Point:
    """Put what has been committed so far into the feed, and give its end."""
    with database.read() as connection:
        state = changes.state(connection)
    if not state.has_marks:
        return state.head
    while (head := database.write(marks.number_some)) is None:
        pass
    return head


def since(database: Database, after: int) -> News:
    """When nothing has changed this is one statement, as it is asked many times a second."""
    last = number_changes(database).number
    if last <= after:
        return News({}, after)
    with database.read() as connection:
        notices = changes.notices(connection, after, last, _NOTICES_AT_ONCE)
    topics = {topic: notice.number for notice in notices for topic in _topics_of(notice)}
    return News(topics, notices[-1].number if len(notices) == _NOTICES_AT_ONCE else last)


def _topics_of(notice: Notice) -> Iterator[Topic]:
    yield game_topic(notice.public_id)
    yield "player_id", notice.player_id
    if notice.application_id:
        yield "application_id", notice.application_id
        yield "newcomer", notice.application_id, notice.external_id
