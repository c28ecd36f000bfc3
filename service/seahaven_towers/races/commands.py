"""Making, entering, starting and cancelling races. Each is one short transaction.

A transaction locks its player first, then races from the older to the newer, then entrants.
"""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any

from ..model import Caller, Player, Result, Written
from ..players.transactions import commit_as_either
from ..race_model import Race, RaceSettings
from ..refusals import Code, Refusal, invalid_field, no_such_race
from ..store import Connection, Database, entrants, races
from . import deadlines, entering

COUNTDOWN = timedelta(seconds=3)


def settings_from(inherited: RaceSettings | None, given: Mapping[str, Any]) -> RaceSettings:
    chosen = {name: given[name] for name in RaceSettings._fields if name in given}
    if "time_limit" in chosen:
        shortest = inherited.duration if inherited else 0
        chosen.setdefault("duration", max(chosen["time_limit"], shortest))
    return (inherited or RaceSettings())._replace(**chosen)


def create(connection: Connection, race: Race, host: Player | None) -> Written[Race]:
    """Gives the race that was stored, which for a second rematch is the first one."""
    if race.rematch_of:
        if races.lock(connection, race.rematch_of) is None:
            raise no_earlier_race()
        rematch = races.rematch_of(connection, race.rematch_of)
        if found := rematch and deadlines.lock_and_settle(connection, rematch):
            first, at = found
            if host:
                entering.enter(connection, first, host, at)
            return Written(first, [races.change_of(first.public_id)])
    race = races.add(connection, race._replace(host_id=host and host.id, entrant_count=0))
    if host:  # Even if it starts at once.
        entering.enter(connection, race._replace(starts_at=None), host, race.created_at)
    return Written(race, [races.change_of(race.rematch_of)] if race.rematch_of else [])


def no_earlier_race() -> Refusal:
    return invalid_field("rematch_of", "Must be the id of a finished race that you were in.")


def enter(database: Database, caller: Caller, race_id: str) -> bool:
    """False if the caller was in the race already."""

    def write(
        connection: Connection, player: Player | None, race: Race, at: datetime
    ) -> Written[bool]:
        assert player
        _, is_new = entering.enter(connection, race, player, at)
        return Written(is_new, [races.change_of(race_id)] if is_new else [])

    return _commit(database, caller, race_id, write)


def remove_entrant(database: Database, caller: Caller, race_id: str, player_id: str) -> None:
    def write(
        connection: Connection, player: Player | None, race: Race, at: datetime
    ) -> Written[None]:
        is_leaving = player is not None and player.public_id == player_id
        if not is_leaving:
            _require_host(race, player, "remove another entrant")
        entrant = entrants.find_by_public_id(connection, race, player_id)
        if entrant is None or entrant.removed:
            raise Refusal(Code.NOT_FOUND, "That player is not in this race.")
        if player and race.has_started(at):
            raise Refusal(Code.RACE_CLOSED, "This race has started, so its entrants stay in it.")
        changes = entering.withdraw(connection, race, entrant, at, for_good=not is_leaving)
        return Written(None, changes)

    _commit(database, caller, race_id, write)


def start(database: Database, caller: Caller, race_id: str) -> None:
    def write(
        connection: Connection, player: Player | None, race: Race, at: datetime
    ) -> Written[None]:
        _require_host(race, player, "start this race")
        if race.starts_at:
            return Written(None)
        races.change(connection, race, starts_at=at + COUNTDOWN)
        return Written(None, [races.change_of(race_id)])

    _commit(database, caller, race_id, write)


def cancel(database: Database, caller: Caller, race_id: str) -> None:
    def write(
        connection: Connection, player: Player | None, race: Race, at: datetime
    ) -> Written[None]:
        _require_host(race, player, "cancel this race")
        if race.has_started(at):
            raise Refusal(Code.RACE_CLOSED, "This race has started, so it cannot be cancelled.")
        return Written(None, races.remove(connection, race))

    _commit(database, caller, race_id, write)


def _commit(
    database: Database,
    caller: Caller,
    race_id: str,
    write: Callable[[Connection, Player | None, Race, datetime], Written[Result]],
) -> Result:
    """`write` gets no player for an application's key alone."""

    def with_race(connection: Connection, player: Player | None) -> Written[Result]:
        found = deadlines.lock_and_settle(connection, race_id)
        if found is None or found[0].application_id != caller.application_id:
            raise no_such_race()
        return write(connection, player, *found)

    return commit_as_either(database, caller, with_race)


def _require_host(race: Race, player: Player | None, action: str) -> None:
    if player and player.id != race.host_id:
        raise Refusal(Code.FORBIDDEN, f"Only the host may {action}.")
