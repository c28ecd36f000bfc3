"""Erasing players, in short transactions: one who is named, or all the guests who are idle."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import NamedTuple

from ..model import Caller, InParts, Player, Written
from ..model.refusals import Refusal
from ..store import (
    Connection,
    Database,
    DatabaseUnavailable,
    changes,
    idle_guests,
    merges,
    players,
    races,
)
from ..writes.transactions import commit
from . import holdings

GUESTS_AT_ONCE = 100


class PrunedBatch(NamedTuple):
    examined: int
    idle: int


def erase(database: Database, who: Caller | Player) -> InParts[None]:
    """Erase a player, or a caller's. After an outage, calling again goes on with what is left."""
    player = who.player if isinstance(who, Caller) else who
    if player is None:  # An application named one who never was, or who has just been erased.
        return
    while not commit(database, who, erase_some):
        yield
    database.wipe_log_soon()
    # What is left of the player's feed only says that their games are gone.
    forget_some = partial(changes.forget_some, player=player, limit=holdings.ROWS_ERASED_AT_ONCE)
    with suppress(DatabaseUnavailable):
        while not database.write(forget_some):
            pass


def erase_with_pauses(database: Database, player: Player) -> None:
    """For a command, which runs beside a server."""
    for _ in erase(database, player):
        _give_way()


def erase_some(connection: Connection, player: Player) -> Written[bool]:
    """One short step of an erasure, which says whether the player is gone."""
    if unfinished := merges.innermost(connection, player):  # Those games are the player's too.
        return Written(False, erase_some_of_merged(connection, unfinished[0]).changes)
    if not (left := holdings.erase_some(connection, player)).result:
        return left
    changes.forget_some(connection, player, holdings.ROWS_ERASED_AT_ONCE)
    return Written(True, players.remove(connection, player))


def erase_some_of_merged(connection: Connection, guest: Player) -> Written[bool]:
    """No one can read this guest's feed, so it can go first."""
    forgotten = changes.forget_some(connection, guest, holdings.ROWS_ERASED_AT_ONCE)
    return erase_some(connection, guest) if forgotten else Written(False)


def count_guests(database: Database) -> int:
    with database.read() as connection:
        return idle_guests.count_guests(connection)


def prune(database: Database, since: datetime, *, dry_run: bool) -> Iterator[PrunedBatch]:
    """Erase the guests who have done nothing since then, and tell of each batch."""
    after = 0
    while True:
        with database.read() as connection:
            guests = idle_guests.next_guests(connection, after, GUESTS_AT_ONCE)
            sizes = idle_guests.idle_among(connection, guests, since)
        if not guests:
            return
        idle = len(sizes) if dry_run else sum(map(partial(_prune, database, since), _parts(sizes)))
        yield PrunedBatch(len(guests), idle)
        after = guests[-1]


def remove_deserted_races(database: Database) -> None:
    while not database.write(partial(races.remove_deserted, limit=GUESTS_AT_ONCE)):
        _give_way()


def _parts(sizes: Mapping[Player, int]) -> Iterator[dict[Player, int]]:
    """As many guests as one transaction should remove, or one who is larger than that."""
    part: dict[Player, int] = {}
    for guest, size in sizes.items():
        if part and sum(part.values()) + size > holdings.ROWS_ERASED_AT_ONCE:
            yield part
            part = {}
        part[guest] = size
    if part:
        yield part


def _prune(database: Database, since: datetime, part: Mapping[Player, int]) -> int:
    def remove(connection: Connection) -> tuple[int, Sequence[Player]]:
        idle = idle_guests.shut_out(connection, [guest.id for guest in part], since)
        too_large = sum(part.values()) > holdings.ROWS_ERASED_AT_ONCE
        if too_large:
            return len(idle), idle
        return len(idle), idle_guests.remove_whole(connection, idle, holdings.SHARED_COLUMNS)

    count, left = database.write(remove)
    for guest in left:
        with suppress(Refusal):  # Someone else has erased them meanwhile.
            erase_with_pauses(database, guest)
    database.wipe_log_soon()
    _give_way()
    return count


def _give_way() -> None:
    """Between a command's transactions: writers that wait for SQLite's lock go first."""
    time.sleep(0.01)
