"""What the clock alone changes. No timer runs: whoever meets a race next stores the change.

A time-out is stored before anyone is told of it. It takes the same row lock as the entrant's
moves, so a move either comes first and counts, or comes second and does not.
"""

from datetime import datetime

from ..model import now
from ..model.races import Progress, Race
from ..store import Connection, entrants, races


def is_due(race: Race, progress: Progress, at: datetime) -> bool:
    """Whether the stored race is behind the clock, and has to be settled before it is shown."""
    overdue = progress.next_deadline is not None and progress.next_deadline <= at
    return not race.finished and (overdue or _is_over(race, progress, at))


def next_change(race: Race, progress: Progress, at: datetime) -> datetime | None:
    moments = (race.starts_at, race.ends_at, progress.next_deadline)
    coming = [moment for moment in moments if moment and moment > at]
    return None if race.finished else min(coming, default=None)


def lock_and_settle(
    connection: Connection, public_id: str, at: datetime | None = None
) -> tuple[Race, datetime] | None:
    """Gives the race as it stands, and the time at which it does. None if there is no such race."""
    if (race := races.lock(connection, public_id)) is None:
        return None
    at = at or now()
    if not race.finished and race.has_started(at):
        entrants.time_out(connection, race, at)
        if _is_over(race, races.progress_of(connection, race), at):
            race = races.change(connection, race, finished=True)
    return race, at


def _is_over(race: Race, progress: Progress, at: datetime) -> bool:
    if race.ends_at is None or not race.has_started(at):
        return False
    all_done = race.entrant_count > 0 and progress == Progress()
    return race.ends_at <= at or (all_done and not race.takes_entrants(at))
