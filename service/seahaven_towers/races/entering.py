"""Entering and leaving a race. Each function is part of a transaction that has locked the race."""

from datetime import datetime

from ..model import Change, Player
from ..model.races import Entrant, EntrantState, Race, Tier
from ..model.refusals import Code, Refusal
from ..store import Connection, entrants, idle_guests, races
from . import ranking


def enter(connection: Connection, race: Race, player: Player, at: datetime) -> tuple[Entrant, bool]:
    """Gives the player's row, and whether it is new."""
    entrant = entrants.find(connection, race.id, player.id)
    require_admitted(race, entrant, at)
    if entrant:
        return entrant, False
    entrant = ranking.entered(race, player, at)
    entrants.add(connection, entrant)
    races.change(connection, race, entrant_count=race.entrant_count + 1)
    idle_guests.note_activity(connection, player)
    return entrant, True


def require_admitted(race: Race, entrant: Entrant | None, at: datetime) -> None:
    if entrant and entrant.removed:
        raise Refusal(Code.RACE_CLOSED, "You have been removed from this race.")
    if entrant is None and not race.takes_entrants(at):
        is_full = race.entrant_count >= race.settings.max_entrants
        state = "is over" if race.finished else "is full" if is_full else "has started"
        raise Refusal(Code.RACE_CLOSED, f"This race {state}, so you cannot enter it.")


def withdraw(
    connection: Connection, race: Race, entrant: Entrant, at: datetime, *, for_good: bool = False
) -> list[Change]:
    """Take a row out. With `for_good`, its player cannot enter again."""
    if for_good:
        score = entrant.score._replace(tier=Tier.REMOVED)
        entrants.save(connection, entrant._replace(score=score, state=EntrantState.RESIGNED))
    else:
        entrants.remove(connection, entrant)
    if entrant.removed:
        return []
    host_id = race.host_id
    if host_id == entrant.player.id:
        host_id = None if race.has_started(at) else entrants.earliest(connection, race)
        if host_id is None and not race.has_started(at):
            return races.remove(connection, race)
        if race.application_id is None:  # No key is there to read it.
            races.change(connection, race, metadata={}, labelled_by=None)
    races.change(connection, race, host_id=host_id, entrant_count=race.entrant_count - 1)
    return [races.change_of(race.public_id)]
