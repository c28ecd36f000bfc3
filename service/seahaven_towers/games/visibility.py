"""Finding a game for someone. A game that is not theirs to see looks like one that is not there."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model import Game, Player
from ..players.callers import Caller
from ..refusals import Code, Refusal
from ..store import Connection, games
from .timeline import require_version


class OwnGame(NamedTuple):
    """The game that a player means to change, and what they take it to be."""

    id: str
    version: int | None = None
    states: Sequence[Game] | None = None
    """If given, the game must be exactly as one of these."""

    def load(self, connection: Connection, player: Player | None) -> Game:
        game = games.find(connection, self.id)
        if game is None or player is None or game.player.id != player.id:
            raise no_such_game()
        if self.states is not None and game not in self.states:
            detail = "The game does not have the ETag that If-Match names."
            raise Refusal(Code.PRECONDITION_FAILED, detail, game=game)
        require_version(game, self.version)
        return game


def private_game(connection: Connection, caller: Caller, game_id: str) -> Game:
    """A game of the caller's, or of one of their application's players."""
    game = games.find(connection, game_id)
    if game is None or not caller.speaks_for(game.player):
        raise no_such_game()
    return game


def visible_game(connection: Connection, caller: Caller | None, game_id: str) -> Game:
    """A game that `private_game` would find, or a public one."""
    game = games.find(connection, game_id)
    if game and (game.public or (caller and caller.speaks_for(game.player))):
        return game
    if caller is None:
        raise Refusal(Code.NOT_FOUND, "There is no such public game. A private one needs a token.")
    raise no_such_game()


def no_such_game() -> Refusal:
    return Refusal(Code.NOT_FOUND, "You have no such game.")
