"""A request's first step: one statement reads its caller, its game and its idempotency key."""

from dataclasses import dataclass

from ..model import Caller, Credentials, Game
from ..races.reading import may_watch
from ..refusals import Code, Refusal, no_such_game, no_such_player, unknown_secret
from ..store import Connection, Database, callers, games
from ..store.callers import Loaded


@dataclass(slots=True)
class Loader:
    database: Database
    credentials: Credentials | None = None
    game_id: str | None = None
    idempotency_key: str | None = None
    loaded: Loaded = Loaded()  # noqa: RUF009
    """What `load` found last."""

    @property
    def caller(self) -> Caller:
        """The caller of an operation that needs one."""
        assert self.loaded.caller
        return self.loaded.caller

    def load(self) -> None:
        if self.credentials or self.game_id:
            with self.database.read() as connection:
                self.loaded = self.read(connection)

    def read(self, connection: Connection) -> Loaded:
        """Refuses a token or key that does not work."""
        if self.credentials is None:
            return Loaded(game=games.find(connection, self.game_id or ""))
        if found := callers.load(connection, self.credentials, self.game_id, self.idempotency_key):
            return found
        raise unknown_secret()


def require_same_caller(
    connection: Connection, caller: Caller, game_id: str | None = None
) -> Game | None:
    """For a long answer: refuses a caller who has ended or been merged since it began."""
    found = callers.load(connection, caller.credentials, game_id)
    if found is None:
        raise unknown_secret()
    if caller.player and found.caller and found.caller.owner != caller.owner:
        raise no_such_player()
    return found.game


def visible_game(
    database: Database, caller: Caller | None, game: Game | None, *, if_public: bool = False
) -> Game:
    """A game that is not the caller's to see looks like one that is not there."""
    if game and caller and caller.speaks_for(game.player):
        return game
    if game and if_public and (may_watch(database, caller, game) if game.race else game.public):
        return game
    if caller is None:
        raise Refusal(Code.NOT_FOUND, "There is no such public game. A private one needs a token.")
    raise no_such_game()
