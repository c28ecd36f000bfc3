"""First tries, and the leaderboard entries of those that were won."""

from typing import Any

from sqlalchemy import Connection, delete, insert, select

from ..model import Change, DealId, Game, Player
from .games import unranked_by_tries
from .schema import first_tries, games, has_deal, leaderboard_metadata
from .schema import leaderboard_entries as entries


def take(connection: Connection, game: Game) -> list[Change]:
    assert game.origin
    player, deal = game.player, game.origin.deal_id
    row = {"player_id": player.id, "deal": deal.number, "variant": deal.variant}
    connection.execute(insert(first_tries), row)
    return unranked_by_tries(connection, player, [deal])


def enter(connection: Connection, game: Game) -> None:
    connection.execute(insert(entries), _entry(game))
    _index_metadata(connection, game)


def update_metadata(connection: Connection, game: Game) -> None:
    """For a game that has an entry."""
    connection.execute(
        delete(leaderboard_metadata).where(leaderboard_metadata.c.game_id == game.id)
    )
    _index_metadata(connection, game)


def remove_entry(connection: Connection, player: Player, deal: DealId) -> str | None:
    """Gives the public id of its game, or None if there was no entry."""
    theirs = delete(entries).where(entries.c.player_id == player.id, has_deal(entries, deal))
    game_id = connection.scalar(theirs.returning(entries.c.game_id))
    found: str | None = connection.scalar(select(games.c.public_id).where(games.c.id == game_id))
    return found


def _entry(game: Game) -> dict[str, Any]:
    assert game.origin
    return {
        "game_id": game.id,
        "player_id": game.player.id,
        "community": game.player.application_id or 0,
        "deal": game.origin.deal,
        "variant": game.variant,
        "card_moves": game.head.card_moves,
        "finished_at": game.finished_at,
    }


def _index_metadata(connection: Connection, game: Game) -> None:
    if rows := [{"key": key, "value": text, **_entry(game)} for key, text in game.metadata.items()]:
        connection.execute(insert(leaderboard_metadata), rows)
