"""What players do with their own accounts: names and tokens."""

from datetime import datetime, timedelta

from ..model import Caller, Player, Scope, Written, new_public_id, now
from ..model.refusals import Code, Refusal
from ..store import Connection, Database, idle_guests, members, players, races, tokens
from ..writes.transactions import commit
from .credentials import TOKEN_PREFIX, hash_of, new_secret


def create_guest(database: Database, name: str | None) -> tuple[Player, str]:
    """Gives the guest and their token."""
    token = new_secret(TOKEN_PREFIX)

    def write(connection: Connection) -> Player:
        guest = players.add(connection, Player(0, new_public_id(), name))
        assert guest
        tokens.add(connection, guest, hash_of(token), Scope.FULL, None)
        return guest

    return database.write(write), token


def player_of(database: Database, caller: Caller) -> Player:
    """An application's new player is made by locking them."""
    return caller.player or commit(database, caller, lambda _, player: Written(player))


def rename(database: Database, caller: Caller, name: str | None) -> Player:
    def write(connection: Connection, player: Player) -> Written[Player]:
        member = None if caller.has_key else members.find(connection, player.public_id)
        if member and member.name_locked:
            raise Refusal(
                Code.FORBIDDEN,
                "The application has locked this player's name, so the player cannot change it.",
            )
        members.change(connection, player, name=name)
        return Written(player._replace(name=name), races.changes_showing(connection, player))

    return commit(database, caller, write)


def mint_token(
    database: Database, caller: Caller, scope: Scope, lifetime: timedelta | None
) -> tuple[str, datetime | None]:
    """Gives a new token, and when it expires, which is no later than the caller's does."""
    token = new_secret(TOKEN_PREFIX)
    ends = (caller.expires_at, now() + lifetime if lifetime else None)
    expires_at = min(filter(None, ends), default=None)

    def write(connection: Connection, player: Player) -> Written[str]:
        tokens.remove_expired(connection, player)
        idle_guests.note_activity(connection, player)
        tokens.add(connection, player, hash_of(token), scope, expires_at)
        return Written(token)

    return commit(database, caller, write), expires_at


def revoke_own_token(database: Database, caller: Caller) -> None:
    def write(connection: Connection, _player: Player) -> Written[None]:
        tokens.remove(connection, caller.credentials.secret_hash)
        return Written(None)

    commit(database, caller, write)


def revoke_other_tokens(database: Database, caller: Caller) -> None:
    if caller.expires_at:
        detail = (
            "This token has an expiry time, so it may not revoke the player's other tokens: once"
            " it expired, the player would have no token left. Use a token that does not expire."
        )
        raise Refusal(Code.FORBIDDEN, detail)

    def write(connection: Connection, player: Player) -> Written[None]:
        tokens.remove_all(connection, player, but=caller.credentials.secret_hash)
        return Written(None)

    commit(database, caller, write)
