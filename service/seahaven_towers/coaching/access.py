"""When a player may have the solver's help with a game."""

from ..games import timeline
from ..model import Caller, Game
from ..model.refusals import Code, Refusal
from ..races import playing
from ..store import Database, entrants


def require_help_allowed(database: Database, game: Game) -> None:
    timeline.require_hint_allowed(game)
    if game.race:
        with database.read() as connection:
            entrant = entrants.of_game(connection, game)
        if entrant and playing.is_on_the_clock(entrant):
            raise Refusal(
                Code.RACE_RUNNING,
                "This game is part of a race, so you cannot take a hint or use the coach until"
                " your time in the race is up.",
            )


def reviewable(caller: Caller, game: Game) -> Game:
    """A review of a game in play gives its verdict, which only the coach may tell its player."""
    if not game.coach:
        _require_over(
            caller,
            game,
            "This game is still being played, and its coach is off. Win or resign the game, and"
            " then ask for its review.",
        )
    return game


def analysable(caller: Caller, game: Game) -> Game:
    """For its player, the analysis of a game in play would be a hint that is not counted."""
    _require_over(
        caller,
        game,
        "This game is still being played. Win or resign the game, and then ask for its analysis.",
    )
    return game


def _require_over(caller: Caller, game: Game, detail: str) -> None:
    if game.playing and not caller.is_whole_application:
        raise Refusal(Code.GAME_NOT_FINISHED, detail)
