"""Where games meet races: dealing an entrant's game, and keeping help from it."""

from collections.abc import Mapping

from ..deals import starts
from ..model import Caller, Game, now
from ..model.races import EntrantState
from ..model.refusals import Code, Refusal, no_such_game
from ..races import playing, reading
from ..store import (
    Database,
    entrants,
    games,
)
from . import commands, timeline
from .saving import ExistingGame, NewGame


def deal(
    database: Database, caller: Caller, race_id: str, public: bool, metadata: Mapping[str, str]
) -> NewGame | ExistingGame:
    """The caller's one game of a race."""
    overview, entrant = reading.own_entry(database, caller, race_id)
    race = overview.race
    if entrant and entrant.state is not EntrantState.READY and not entrant.removed:
        with database.read() as connection:
            game = games.find(connection, entrant.game_id or "")
        if game is None or game.player.id != entrant.player.id:
            raise no_such_game()
        return ExistingGame(game, starts.numbered(race.deal).position)
    playing.require_can_deal(race, entrant, now())
    start = starts.numbered(race.deal)
    dealt = commands.deal(database, caller, start, race.settings.rules, public, metadata)
    return NewGame(dealt.game._replace(race=race_id), dealt.start)


def require_help_allowed(database: Database, game: Game) -> None:
    timeline.require_hint_allowed(game)
    if game.race:
        with database.read() as connection:
            entrant = entrants.of_game(connection, game)
        if entrant and playing.is_on_the_clock(entrant):
            raise Refusal(
                Code.RACE_RUNNING, "There is no hint or coach until your time in the race is up."
            )
