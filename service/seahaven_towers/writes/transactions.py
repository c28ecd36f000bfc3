"""The one way to change what a player has: a short transaction that locks them first."""

from collections.abc import Callable

from ..model import Caller, Player, Result, Written
from ..model.refusals import Code, Refusal, no_such_player, unknown_secret
from ..store import Connection, Database, callers, merges, outbox, players


def commit(
    database: Database, who: Caller | Player, write: Callable[[Connection, Player], Written[Result]]
) -> Result:
    """Lock the player, check that the caller's token still works, write, and tell the feed.

    A `Player` in the caller's place is one whom a moderator or the operator acts on.
    """

    def transaction(connection: Connection) -> Result:
        result, changes = write(connection, lock(connection, who))
        outbox.add(connection, changes)
        return result

    return database.write(transaction, who.owner if isinstance(who, Caller) else who)


def commit_as_either(
    database: Database,
    caller: Caller,
    write: Callable[[Connection, Player | None], Written[Result]],
) -> Result:
    """For what an application's key may also do alone, with no player to lock."""
    if not caller.is_whole_application:
        return commit(database, caller, write)

    def transaction(connection: Connection) -> Result:
        if callers.load(connection, caller.credentials) is None:
            raise unknown_secret()
        result, changes = write(connection, None)
        outbox.add(connection, changes)
        return result

    return database.write(transaction, caller.owner)


def lock(connection: Connection, who: Caller | Player) -> Player:
    """An application's new player is made here, so a refused request makes none."""
    if isinstance(who, Caller):
        if player := callers.lock(connection, who):
            return player
        if callers.load(connection, who.credentials):
            detail = (
                "The guest that this token belonged to has just been merged into another guest,"
                " and the token now belongs to that guest. Send the request again."
            )
            raise Refusal(Code.UNAVAILABLE, detail)
        raise unknown_secret()
    owner = merges.final_target(connection, who)
    if players.lock(connection, owner) and (player := players.find(connection, who.id)):
        return player
    raise no_such_player()
