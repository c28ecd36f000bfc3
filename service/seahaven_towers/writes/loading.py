"""A request's first step: one statement reads its caller, its game and its idempotency key."""

from dataclasses import dataclass

from ..model import Caller, Credentials, Game
from ..model.refusals import no_such_player, unknown_secret
from ..store import Connection, Database, application_idempotency_keys, callers, games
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
        key = self.idempotency_key
        found = callers.load(connection, self.credentials, self.game_id, key)
        if found is None or found.caller is None:
            raise unknown_secret()
        if key and found.caller.is_whole_application:
            used = application_idempotency_keys.find(connection, found.caller.application_id, key)
            return found._replace(used_key=used)
        return found

    def check_caller(self) -> None:
        """Refuses a token or key that has ended, and leaves what was loaded as it is."""
        Loader(self.database, self.credentials).load()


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
