"""Races: one row each, read together with what their entrants come to."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    Row,
    Select,
    bindparam,
    delete,
    exists,
    insert,
    select,
    tuple_,
    update,
)

from ..model import Change, ChangeType, Owner, Player, now
from ..model.races import LONGEST_RACE, EntrantState, Progress, Race, RaceSettings, Tier
from ..rules import Rules
from .entrants import hidden_in, races_of
from .players import PLAYER_COLUMNS, player_from
from .schema import changes, entrants, players, races

_NOBODY = Player(0, "")
_RECENT_RACES = 100
_SETTINGS = [name for name in RaceSettings._fields if name != "rules"]
_OWN_NAMES = [name for name in Race._fields if name != "settings"]
_COLUMNS = [column.label(f"race_{column.name}") for column in races.c]

_of_race = entrants.c.race_id == races.c.id
_PROGRESS = (
    select(entrants.c.deadline)
    .where(_of_race, entrants.c.state == EntrantState.PLAYING)
    .order_by(entrants.c.deadline)
    .limit(1)
    .scalar_subquery()
    .label("next_deadline"),
    # Not EXISTS, which PostgreSQL may answer for a page of races by reading every entrant.
    select(entrants.c.tier)
    .where(_of_race, entrants.c.tier == Tier.READY)
    .limit(1)
    .scalar_subquery()
    .is_not(None)
    .label("anyone_ready"),
)
_rematch = races.alias("rematch")
_OVERVIEWS = select(
    *_COLUMNS,
    *_PROGRESS,
    *PLAYER_COLUMNS,
    players.c.hidden,
    select(_rematch.c.public_id)
    .where(_rematch.c.rematch_of == races.c.public_id)
    .scalar_subquery()
    .label("rematch"),
    hidden_in(races.c.id, races.c.application_id).scalar_subquery().label("hidden_count"),
).outerjoin_from(races, players, players.c.id == races.c.host_id)
_is_named = races.c.public_id == bindparam("public_id")
_OVERVIEW = _OVERVIEWS.where(_is_named)
_RACE = select(*_COLUMNS).where(_is_named)


class Overview(NamedTuple):
    race: Race
    progress: Progress = Progress()
    host: Player | None = None
    host_is_hidden: bool = False
    rematch: str | None = None
    hidden_count: int = 0


def overview(connection: Connection, public_id: str) -> list[Overview]:
    """One, or none if there is no such race."""
    return list(map(_overview, connection.execute(_OVERVIEW, {"public_id": public_id})))


def page(connection: Connection, owner: Owner, before: int | None, limit: int) -> list[Overview]:
    query: Select[*tuple[Any, ...]]
    if owner[0] == "player_id":
        own = entrants.alias("own")
        query = _OVERVIEWS.join(own, own.c.race_id == races.c.id).order_by(own.c.race_id.desc())
        query = query.where(own.c.player_id == owner[1], own.c.tier < Tier.REMOVED)
        query = query.where(own.c.race_id < before) if before else query
    else:
        # A range, since for an equality PostgreSQL may walk every application's races by id.
        application = races.c.application_id
        query = _OVERVIEWS.where(application.between(owner[1], owner[1]))
        query = query.order_by(application.desc(), races.c.id.desc())
        if before:
            query = query.where(tuple_(application, races.c.id) < (owner[1], before))
    return list(map(_overview, connection.execute(query.limit(limit))))


def lock(connection: Connection, public_id: str, *, shared: bool = False) -> Race | None:
    """Neither kind holds up a foreign key's check, which a holder of an entrant's row may make."""
    locking = _RACE.with_for_update(read=shared, key_share=not shared)
    row = connection.execute(locking, {"public_id": public_id}).first()
    return None if row is None else _race(row)


def progress_of(connection: Connection, race: Race) -> Progress:
    query = select(*_PROGRESS).select_from(races).where(races.c.id == race.id)
    return Progress(*connection.execute(query).one())


def rematch_of(connection: Connection, public_id: str) -> str | None:
    query = select(races.c.public_id).where(races.c.rematch_of == public_id)
    return connection.execute(query).scalar_one_or_none()


def add(connection: Connection, race: Race) -> Race:
    rules = race.settings.rules
    row = {name: getattr(race, name) for name in _OWN_NAMES if name != "id"}
    row |= {name: getattr(race.settings, name) for name in _SETTINGS}
    row |= {"sequence_moves": rules.sequence_moves, "autoplay": rules.autoplay}
    return race._replace(
        id=connection.execute(insert(races).returning(races.c.id), row).scalar_one()
    )


def change(connection: Connection, race: Race, **values: Any) -> Race:
    connection.execute(update(races).where(races.c.id == race.id), values)
    return race._replace(**{name: value for name, value in values.items() if name in _OWN_NAMES})


def some_written_by(connection: Connection, player: Player, limit: int) -> list[str]:
    """Races with the player's name or metadata for them, in the order in which they are locked."""
    found = {
        row
        for author in races.c["named_by", "labelled_by"]
        for row in connection.execute(
            select(races.c.id, races.c.public_id)
            .where(author == player.id)
            .order_by(author, races.c.id)
            .limit(limit)
        )
    }
    return [row.public_id for row in sorted(found)[:limit]]


def remove(connection: Connection, race: Race) -> list[Change]:
    connection.execute(delete(races).where(races.c.id == race.id))
    return [change_of(each) for each in (race.public_id, race.rematch_of) if each]


def remove_deserted(connection: Connection, limit: int) -> bool:
    """Guests' races that nobody is left in. Says whether those were all."""
    some = select(races.c.id).where(
        races.c.application_id.is_(None),
        races.c.entrant_count == 0,
        races.c.finished | (races.c.starts_at < now() - LONGEST_RACE),
    )
    some = some.limit(limit).with_for_update(skip_locked=True).correlate(None)
    gone = connection.execute(delete(races).where(races.c.id.in_(some)))
    is_there = exists().where(races.c.public_id == changes.c.public_id)
    numbered = (changes.c.player_id == _NOBODY.id) & changes.c.marked_at.is_(None)
    connection.execute(delete(changes).where(numbered, ~is_there))
    return gone.rowcount < limit


def change_of(public_id: str) -> Change:
    """It wakes the race's watchers, and is in nobody's feed."""
    return Change(ChangeType.RACE, public_id, _NOBODY)


def changes_showing(connection: Connection, player: Player) -> Sequence[Change]:
    """For a new name, or hiding. The watchers of older races see it when their wait ends."""
    recent = races_of(connection, player, entrants.c.race_id.desc(), _RECENT_RACES)
    return list(map(change_of, recent))


def _race(row: Row[*tuple[Any, ...]]) -> Race:
    stored = dict(zip(races.c.keys(), row, strict=False))
    rules = Rules(sequence_moves=stored["sequence_moves"], autoplay=stored["autoplay"])
    settings = RaceSettings(rules=rules, **{name: stored[name] for name in _SETTINGS})
    return Race(settings=settings, **{name: stored[name] for name in _OWN_NAMES})


def _overview(row: Row[*tuple[Any, ...]]) -> Overview:
    host = player_from(row) if row.player_id else None
    progress = Progress(row.next_deadline, row.anyone_ready)
    return Overview(_race(row), progress, host, bool(row.hidden), row.rematch, row.hidden_count)
