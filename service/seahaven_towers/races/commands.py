"""Entering, starting and cancelling races. Each is one short transaction.

A transaction locks its player first, then races from the older to the newer, then entrants.
"""

from collections.abc import Callable
from datetime import datetime, timedelta

from ..model import Caller, Player, Result, Written
from ..model.races import Entrant, EntrantState, Race
from ..model.refusals import Code, Refusal, no_such_race
from ..store import Connection, Database, entrants, races
from ..writes.transactions import commit_as_either
from . import deadlines, entering

COUNTDOWN = timedelta(seconds=3)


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
        if player and race.has_started(at) and not (is_leaving and _can_back_out(race, entrant)):
            raise Refusal(
                Code.RACE_CLOSED,
                "This race has started, so it is too late to leave it or to remove an entrant.",
            )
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
        # A challenge starts at once, and is nobody else's until it is answered.
        is_unanswered = player and race.entrant_count == 1 and race.takes_entrants(at)
        if race.has_started(at) and not is_unanswered:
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


def _can_back_out(race: Race, entrant: Entrant) -> bool:
    """They have not seen the deal, and someone else can still take their place."""
    return entrant.state is EntrantState.READY and race.settings.late_entry and not race.finished


def _require_host(race: Race, player: Player | None, action: str) -> None:
    if player and player.id != race.host_id:
        raise Refusal(Code.FORBIDDEN, f"Only the race's host may {action}.")
