"""What an erasure or a merge does to a player's races, a few races at a time.

A step that finds any ends its transaction, since each locks races from the oldest.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ..model import Change, Player, Written
from ..model.races import Entrant, Race
from ..races import deadlines, entering
from ..store import Connection, entrants, races

RACES_AT_ONCE = 20

_UNSAID: dict[str, dict[str, Any]] = {"named_by": {"name": None}, "labelled_by": {"metadata": {}}}


def unsay_some(connection: Connection, author: Player, heir: Player | None = None) -> Written[bool]:
    """The names and metadata that a player gave races go, unless they have an heir."""
    found = races.some_written_by(connection, author, RACES_AT_ONCE)
    for race in filter(None, (races.lock(connection, race_id) for race_id in found)):
        values: dict[str, Any] = {}
        for author_field, text in _UNSAID.items():
            if getattr(race, author_field) == author.id:
                values |= {author_field: heir.id} if heir else {author_field: None, **text}
        races.change(connection, race, **values)
    return Written(not found, list(map(races.change_of, found)))


def withdraw_some(connection: Connection, player: Player) -> Written[bool]:
    found = _lock_some(connection, player)
    changes = [change for each in found for change in entering.withdraw(connection, *each)]
    return Written(not changes and not entrants.some_races(connection, player, 1), changes)


def move_some_entries(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """A hidden guest's rows go, as on leaderboards, and so do those that change community."""
    if target.application_id:
        return withdraw_some(connection, guest)
    changes: list[Change] = []
    for race, entrant, at in _lock_some(connection, guest):
        own = entrants.find(connection, race.id, target.id)
        passes = own is None and not entrant.hidden
        if race.host_id == guest.id and (passes or (own and not own.removed)):
            race = races.change(connection, race, host_id=target.id)
        if passes:
            entrants.give_to(connection, entrant, target)
            changes.append(races.change_of(race.public_id))
        else:
            changes += entering.withdraw(connection, race, entrant, at)
    return Written(not changes and not entrants.some_races(connection, guest, 1), changes)


def _lock_some(connection: Connection, player: Player) -> Iterator[tuple[Race, Entrant, datetime]]:
    for race_id in entrants.some_races(connection, player, RACES_AT_ONCE):
        if found := deadlines.lock_and_settle(connection, race_id):  # Or it has been cancelled.
            race, at = found
            if entrant := entrants.find(connection, race.id, player.id):
                yield race, entrant, at
