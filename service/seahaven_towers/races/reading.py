"""Reading races, each as of one moment and as one caller may see it."""

import threading
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from cachetools import TTLCache, cached

from ..model import Caller, Game, Player, Result, now
from ..model.races import Entrant
from ..model.refusals import no_such_race
from ..store import Connection, Database, changes, entrants, races, ranks
from ..store.races import Overview
from ..store.ranks import Ranked, Wanted
from . import deadlines

LEADERS = 20
SHARED_ROWS = 100
SHARED_FOR = 0.1
"""Seconds for which the watchers of a race share one read of it."""


class View(NamedTuple):
    overview: Overview
    at: datetime
    rows: Sequence[Ranked[Entrant]] = ()
    me: Ranked[Entrant] | None = None
    last_change: int = 0
    """The end of the feed at that moment."""


def view(database: Database, caller: Caller, race_id: str) -> View:
    return page(database, caller, race_id, Wanted(LEADERS))


def recent_view(database: Database, caller: Caller, race_id: str) -> View:
    """One that may be `SHARED_FOR` old, so only for a request that has waited longer than that."""
    shared = _shared(database, caller.application_id, race_id, time.monotonic() // SHARED_FOR)
    me = next((each for each in shared.rows if each.row.player == caller.player), None)
    if caller.player and me is None and len(shared.rows) < shared.overview.race.entrant_count:
        return view(database, caller, race_id)
    return shared._replace(rows=shared.rows[:LEADERS], me=me)


@cached(TTLCache(1000, ttl=1), condition=threading.Condition())
def _shared(database: Database, application_id: int | None, race_id: str, _interval: float) -> View:
    return _page(database, application_id, None, race_id, Wanted(SHARED_ROWS))


def page(database: Database, caller: Caller, race_id: str, wanted: Wanted) -> View:
    return _page(database, caller.application_id, caller.player, race_id, wanted)


def _page(
    database: Database, community: int | None, viewer: Player | None, race_id: str, wanted: Wanted
) -> View:
    def read(connection: Connection, found: Sequence[Overview], at: datetime) -> View:
        if not found or found[0].race.application_id != community:
            raise no_such_race()
        race = found[0].race
        mine = viewer and entrants.find(connection, race.id, viewer.id)
        ranked, me = ranks.page(
            wanted,
            None if mine is None or mine.removed else mine,
            following=partial(entrants.page, connection, race, viewer),
            just_ahead=partial(entrants.just_ahead, connection),
            rank_of=partial(entrants.rank_of, connection, race, viewer),
        )
        return View(found[0], at, ranked, me, changes.head(connection).number)

    return _when_settled(database, partial(races.overview, public_id=race_id), read)


def races_page(database: Database, caller: Caller, before: int | None, limit: int) -> list[View]:
    """Newest first, each without its leaders."""
    if (owner := caller.owner) is None:
        return []

    def read(connection: Connection, found: Sequence[Overview], at: datetime) -> list[View]:
        ids = [each.race.id for each in found]
        own = entrants.own_rows(connection, caller.player, ids) if caller.player else []
        by_race = {each.row.race_id: each for each in own}
        return [View(each, at, me=by_race.get(each.race.id)) for each in found]

    return _when_settled(
        database, partial(races.page, owner=owner, before=before, limit=limit), read
    )


def own_entry(database: Database, caller: Caller, race_id: str) -> tuple[Overview, Entrant | None]:
    """The race, and the caller's row even if they have been removed."""

    def read(
        connection: Connection, found: Sequence[Overview], _at: datetime
    ) -> tuple[Overview, Entrant | None]:
        if not found or found[0].race.application_id != caller.application_id:
            raise no_such_race()
        player = caller.player
        return found[0], player and entrants.find(connection, found[0].race.id, player.id)

    return _when_settled(database, partial(races.overview, public_id=race_id), read)


def may_watch(database: Database, caller: Caller | None, game: Game) -> bool:
    """Whether someone else may read a race's game."""

    def read(connection: Connection, found: Sequence[Overview], _at: datetime) -> bool:
        if not found:  # It was pruned, long after its end.
            return game.public
        race = found[0].race
        if not race.finished or game.public or not (caller and caller.player):
            return race.finished and game.public
        own = entrants.find(connection, race.id, caller.player.id)
        theirs = entrants.of_game(connection, game)
        return bool(own and theirs and not (own.removed or theirs.removed or theirs.hidden))

    return _when_settled(database, partial(races.overview, public_id=game.race or ""), read)


def _when_settled(
    database: Database,
    find: Callable[[Connection], Sequence[Overview]],
    read: Callable[[Connection, Sequence[Overview], datetime], Result],
) -> Result:
    """Read some races in one snapshot, once all that the clock has changed in them is stored."""
    at = now()
    while True:
        with database.snapshot() as connection:
            found = find(connection)
            due = [each.race for each in found if deadlines.is_due(each.race, each.progress, at)]
            if not due:
                return read(connection, found, at)
        for race in due:
            settle = partial(deadlines.lock_and_settle, public_id=race.public_id, at=at)
            database.write(settle, ("race", race.id))
