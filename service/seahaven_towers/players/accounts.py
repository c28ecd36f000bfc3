"""Making, changing and erasing players."""

from ..model import Player
from ..refusals import Code, Refusal
from ..store import Connection, Database, games, players
from .callers import Caller, writing_as
from .credentials import TOKEN_PREFIX, hash_of, new_secret

_GAMES_ERASED_AT_ONCE = 100


def add_guest(database: Database, name: str | None) -> tuple[Player, str]:
    """A new guest, and their token."""
    with database.write() as connection:
        player = players.add_guest(connection, name)
        return player, _new_token(connection, player)


def player_of(database: Database, caller: Caller) -> Player:
    if caller.player:
        return caller.player
    with writing_as(database, caller) as (_, player):
        return player


def rename(database: Database, caller: Caller, name: str | None) -> Player:
    with writing_as(database, caller) as (connection, player):
        players.rename(connection, player, name)
        return player._replace(name=name)


def mint_token(database: Database, caller: Caller) -> str:
    with writing_as(database, caller) as (connection, player):
        return _new_token(connection, player)


def revoke_other_tokens(database: Database, caller: Caller) -> None:
    with writing_as(database, caller) as (connection, player):
        players.remove_tokens(connection, player, but=caller.secret_hash)


def erase(database: Database, caller: Caller) -> None:
    """Erase a player in many short transactions, so that a long history holds no one else up."""
    while True:
        with writing_as(database, caller) as (connection, player):
            game_ids = games.some_ids_of(connection, player, _GAMES_ERASED_AT_ONCE)
            games.remove(connection, game_ids)
            if len(game_ids) < _GAMES_ERASED_AT_ONCE:
                players.remove(connection, player)
                return


def require_account_holder(caller: Caller) -> None:
    """A token that an application minted may have leaked from a browser, so it can only play."""
    if caller.application_id and not caller.has_key:
        raise Refusal(Code.FORBIDDEN, "Only the application's key may do this for its player.")


def _new_token(connection: Connection, player: Player) -> str:
    token = new_secret(TOKEN_PREFIX)
    players.add_token(connection, player, hash_of(token))
    return token
