"""Who may see a game."""

from ..model import Caller, Game
from ..model.refusals import Code, Refusal, no_such_game
from ..races.reading import may_watch
from ..store import Database


def visible_game(
    database: Database, caller: Caller | None, game: Game | None, *, if_public: bool = False
) -> Game:
    """A game that is not the caller's to see looks like one that is not there."""
    if game and caller and caller.speaks_for(game.player):
        return game
    if game and if_public and (may_watch(database, caller, game) if game.race else game.public):
        return game
    if caller is None:
        raise Refusal(
            Code.NOT_FOUND,
            "There is no public game with this id. To read a private game, send its player's"
            " token.",
        )
    raise no_such_game()
