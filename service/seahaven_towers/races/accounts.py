"""What an erasure or a merge does to a player's races, a few races at a time."""

from collections.abc import Iterator
from datetime import datetime

from ..model import Change, Player, Written
from ..race_model import Entrant, Race
from ..store import Connection, entrants, races
from . import deadlines, entering

RACES_AT_ONCE = 20


def withdraw_some(connection: Connection, player: Player) -> Written[bool]:
    """Says whether those were all."""
    found = _lock_some(connection, player)
    changes = [change for each in found for change in entering.withdraw(connection, *each)]
    return Written(not entrants.some_races(connection, player, 1), changes)


def move_some(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """Says whether those were all. A hidden guest's rows go, as on leaderboards."""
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
    return Written(not entrants.some_races(connection, guest, 1), changes)


def _lock_some(connection: Connection, player: Player) -> Iterator[tuple[Race, Entrant, datetime]]:
    for race_id in entrants.some_races(connection, player, RACES_AT_ONCE):
        if found := deadlines.lock_and_settle(connection, race_id):  # Or it has been cancelled.
            race, at = found
            if entrant := entrants.find(connection, race.id, player.id):
                yield race, entrant, at
