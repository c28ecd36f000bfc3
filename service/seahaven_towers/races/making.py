"""Making a race with its deal, or entering the rematch that someone has made already."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..deals import starts
from ..model import Caller, DealId, Player, Written, new_public_id, now
from ..model.races import Race, RaceSettings
from ..model.refusals import Refusal, invalid_field
from ..model.variants import require_graded, rules_in
from ..solver import Difficulty
from ..store import Conflict, Connection, Database, entrants, races
from ..store.races import Overview
from ..store.ranks import Ranked
from . import deadlines, entering, ranking, reading


@dataclass(frozen=True)
class NewRace:
    player: Player | None
    race: Race
    inherits_name: bool
    existed = False

    @property
    def view(self) -> reading.View:
        host, at = self.player, self.race.created_at
        me = host and Ranked(1, ranking.entered(self.race, host, at))
        return reading.View(Overview(self.race, host=host), at, [me] if me else [], me)

    def save(self, connection: Connection, player: Player | None) -> Written[None]:
        host_id = player.id if player else None
        race = self.race._replace(host_id=host_id, named_by=host_id, labelled_by=host_id)
        if race.rematch_of:
            earlier = races.lock(connection, race.rematch_of)
            if earlier is None or races.rematch_of(connection, earlier.public_id):
                raise Conflict
            if self.inherits_name:
                if earlier.settings.name != race.settings.name:  # Its author has been erased.
                    raise Conflict
                race = race._replace(named_by=earlier.named_by)
        race = races.add(connection, race._replace(entrant_count=0))
        if player:  # Even if it starts at once.
            entering.enter(connection, race._replace(starts_at=None), player, race.created_at)
        return Written(None, [races.change_of(race.rematch_of)] if race.rematch_of else [])


@dataclass(frozen=True)
class ExistingRematch:
    player: Player | None
    race_id: str
    existed = True

    def save(self, connection: Connection, player: Player | None) -> Written[None]:
        if (found := deadlines.lock_and_settle(connection, self.race_id)) is None:
            raise Conflict
        if player:
            entering.enter(connection, found[0], player, found[1])
        return Written(None, [races.change_of(self.race_id)])


def decide(
    database: Database,
    caller: Caller,
    given: Mapping[str, Any],
    par_of: Callable[[DealId], int | None],
) -> NewRace | ExistingRematch:
    host = None if caller.is_whole_application else caller.player or caller.new_player()
    earlier = _earlier(database, caller, given["rematch_of"]) if given.get("rematch_of") else None
    if earlier and earlier.rematch:
        return ExistingRematch(host, earlier.rematch)
    settings = _settings_from(earlier.race.settings if earlier else None, given)
    difficulty = Difficulty(settings.difficulty) if settings.difficulty else None
    origin = starts.at_random(settings.variant, winnable=True, difficulty=difficulty).origin
    assert origin
    par = par_of(origin.deal_id)
    at, starts_at = now(), given.get("starts_at")
    race = Race(
        public_id=new_public_id(),
        application_id=caller.application_id,
        settings=settings,
        metadata=given.get("metadata", {}),
        deal=origin.deal,
        par=par,
        created_at=at,
        starts_at=starts_at and max(starts_at, at),
        rematch_of=given.get("rematch_of"),
        entrant_count=1 if host else 0,
        labelled_by=host.id if host else None,
    )
    return NewRace(host, race, inherits_name="name" not in given)


def _settings_from(inherited: RaceSettings | None, given: Mapping[str, Any]) -> RaceSettings:
    chosen = {name: given[name] for name in RaceSettings._fields if name in given}
    if "time_limit" in chosen:
        shortest = inherited.duration if inherited else 0
        chosen.setdefault("duration", max(chosen["time_limit"], shortest))
    settings = (inherited or RaceSettings())._replace(**chosen)
    if settings.difficulty:
        require_graded(settings.variant, "difficulty")
    return settings._replace(rules=rules_in(settings.variant, settings.rules))


def _earlier(database: Database, caller: Caller, race_id: str) -> Overview:
    with suppress(Refusal):
        overview, entrant = reading.own_entry(database, caller, race_id)
        was_in = caller.is_whole_application or (entrant and not entrant.removed)
        is_over = overview.race.finished or overview.rematch
        if was_in and (is_over or _waits_only_for_absentees(database, overview)):
            return overview
    message = "Must be the id of a race that you were in, and that nobody is still playing."
    raise invalid_field("rematch_of", message)


def _waits_only_for_absentees(database: Database, overview: Overview) -> bool:
    if overview.race.settings.late_entry or overview.progress.next_deadline:
        return False
    with database.read() as connection:
        return entrants.anyone_has_result(connection, overview.race)
