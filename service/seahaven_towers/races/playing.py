"""What a write to a race's game does to the entrant's row, in the same transaction.

A move locks that row alone, so entrants do not queue on one another.
"""

from datetime import datetime

from ..model import Change, Game, now
from ..model.races import Entrant, EntrantState, Race
from ..model.refusals import Code, Refusal
from ..store import Conflict, Connection, entrants, races
from . import deadlines, entering, ranking


def require_can_deal(race: Race, entrant: Entrant | None, at: datetime) -> None:
    entering.require_admitted(race, entrant, at)
    if not race.has_started(at):
        detail = "This race has not started yet. You can deal once its starts_at has passed."
        raise Refusal(Code.RACE_NOT_STARTED, detail)
    if race.finished or (race.ends_at and race.ends_at <= at):
        raise Refusal(Code.RACE_CLOSED, "This race is over.")


def record_deal(connection: Connection, race_id: str, game: Game) -> None:
    """Raises `Conflict` if the player has dealt meanwhile, or the race has gone."""
    if entrants.is_in(connection, race_id, game.player):
        race = races.lock(connection, race_id, shared=True)  # So that all can deal at once.
    else:
        race, _ = deadlines.lock_and_settle(connection, race_id) or (None, None)
    if race is None:
        raise Conflict
    entrant, _ = entering.enter(connection, race, game.player, game.created_at)
    if entrant.state is not EntrantState.READY:
        raise Conflict
    require_can_deal(race, entrant, game.created_at)
    entrants.save(connection, ranking.dealt(race, entrant, game), game_id=game.id)


def record_play(connection: Connection, loaded: Game, game: Game) -> None:
    if (game.status, game.head.cards_home) == (loaded.status, loaded.head.cards_home):
        return
    if (found := entrants.lock_for_game(connection, game)) is None:
        return
    entrant, rank_by = found
    if entrant.deadline is None or game.updated_at >= entrant.deadline:
        return
    if entrant.state is EntrantState.PLAYING:
        entrants.save(connection, ranking.played(rank_by, entrant, game))
    elif entrant.state is EntrantState.TIMED_OUT and entrant.deadline <= now():
        raise Conflict  # It was timed before the deadline but has missed it, so time it again.


def record_deletion(connection: Connection, game: Game) -> list[Change]:
    """Deleting a game while its clock runs is a resignation."""
    entrant, _ = entrants.lock_for_game(connection, game) or (None, None)
    if entrant and is_on_the_clock(entrant):
        entrants.save(connection, entrant._replace(state=EntrantState.RESIGNED))
    return [races.change_of(game.race)] if game.race else []


def is_on_the_clock(entrant: Entrant) -> bool:
    playing = entrant.state is EntrantState.PLAYING
    return playing and entrant.deadline is not None and now() < entrant.deadline
