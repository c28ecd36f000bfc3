"""Where games meet races: making a race with its deal, and dealing an entrant's game."""

import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..model import Caller, Game, Player, Written, new_public_id, now
from ..players.transactions import commit_as_either
from ..race_model import EntrantState, Race, RaceSettings
from ..races import commands as race_commands
from ..races import playing, ranking, reading
from ..refusals import Code, Refusal, no_such_game
from ..rules import Position
from ..solver import Difficulty
from ..store import (
    Conflict,
    Connection,
    Database,
    application_idempotency_keys,
    entrants,
    games,
    idempotency_keys,
)
from ..store.entrants import Ranked
from ..store.idempotency_keys import IdempotencyKey, UsedKey
from ..store.races import Overview
from . import commands, pars, starts, writes
from .decisions import Decision, NewGame
from .loading import Loader
from .work import Work


@dataclass(frozen=True)
class DealtBefore(Decision):
    start: Position
    existed = True

    def save(self, connection: Connection, player: Player) -> Written[Game]:
        return Written(self.game, games.save(connection, self.game, self.game))


def deal(
    database: Database, caller: Caller, race_id: str, public: bool, metadata: Mapping[str, str]
) -> NewGame | DealtBefore:
    """The caller's one game of a race."""
    overview, entrant = reading.own_entry(database, caller, race_id)
    race = overview.race
    if entrant and entrant.state is not EntrantState.READY and not entrant.removed:
        with database.read() as connection:
            game = games.find(connection, entrant.game_id or "")
        if game is None or game.player.id != entrant.player.id:
            raise no_such_game()
        return DealtBefore(game, starts.numbered(race.deal).position)
    playing.require_can_deal(race, entrant, now())
    start = starts.numbered(race.deal)
    dealt = commands.deal(database, caller, start, race.settings.rules, public, metadata)
    return NewGame(dealt.game._replace(race=race_id), dealt.start)


def require_hint_allowed(database: Database, game: Game) -> None:
    if game.race:
        with database.read() as connection:
            entrant = entrants.of_game(connection, game)
        if entrant and playing.is_on_the_clock(entrant):
            raise Refusal(
                Code.RACE_RUNNING, "There are no hints until your time in the race is up."
            )


def create(
    loader: Loader,
    key: IdempotencyKey | None,
    given: Mapping[str, Any],
    work: Work,
    render: Callable[[reading.View], bytes],
) -> writes.Reply:
    """For a second rematch, the reply is only the first one's id."""
    while True:
        if key and (used := _used_key(loader, key)):
            return writes.replay(key, used)
        with suppress(Conflict):
            view = _new_race(loader.database, loader.caller, given, work)
            return _commit(loader, view, render(view), key)
        loader.load()


def _used_key(loader: Loader, key: IdempotencyKey) -> UsedKey | None:
    if not (loader.caller.is_whole_application and loader.caller.application_id):
        return loader.loaded.used_key
    with loader.database.read() as connection:
        return application_idempotency_keys.find(connection, loader.caller.application_id, key)


def _new_race(
    database: Database, caller: Caller, given: Mapping[str, Any], work: Work
) -> reading.View:
    earlier = given.get("rematch_of")
    inherited = _settings_of_earlier(database, caller, earlier) if earlier else None
    settings = race_commands.settings_from(inherited, given)
    difficulty = Difficulty(settings.difficulty) if settings.difficulty else None
    origin = starts.at_random(winnable=True, difficulty=difficulty).origin
    assert origin
    par = pars.of_deal(origin.deal, work).par
    host = None if caller.is_whole_application else caller.player or caller.new_player()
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
        rematch_of=earlier,
        entrant_count=1 if host else 0,
    )
    me = host and Ranked(1, ranking.entered(race, host, at))
    return reading.View(Overview(race, host=host), at, [me] if me else [], me)


def _settings_of_earlier(database: Database, caller: Caller, race_id: str) -> RaceSettings:
    try:
        overview, entrant = reading.own_entry(database, caller, race_id)
    except Refusal:
        raise race_commands.no_earlier_race() from None
    was_in = caller.is_whole_application or (entrant and not entrant.removed)
    if not (overview.race.finished and was_in):
        raise race_commands.no_earlier_race()
    return overview.race.settings


def _commit(
    loader: Loader, view: reading.View, body: bytes, key: IdempotencyKey | None
) -> writes.Reply:
    race, host, caller = view.overview.race, view.overview.host, loader.caller

    def write(connection: Connection, player: Player | None) -> Written[writes.Reply]:
        if host and player and (player.public_id, player.name) != (host.public_id, host.name):
            raise Conflict
        stored, changes = race_commands.create(connection, race, player)
        existed = stored.public_id != race.public_id
        # A stored reply must not hold others' names, which their erasure would leave behind.
        reply = stored.public_id.encode() if existed else body
        used = UsedKey(key.fingerprint if key else b"", zlib.compress(reply, level=1), existed)
        if key and player:
            idempotency_keys.add(connection, player, None, key, used)
        elif key and caller.application_id:
            application_idempotency_keys.add(connection, caller.application_id, key, used)
        return Written(writes.Reply(reply, existed), changes)

    return commit_as_either(loader.database, caller._replace(player=host), write)
