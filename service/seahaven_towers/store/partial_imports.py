"""The imports whose last part is not yet stored. No other query finds their games."""

from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from ..model import Game, Player, now
from .players import PLAYER_COLUMNS, player_from
from .schema import games, partial_imports, players


def add(connection: Connection, game: Game) -> None:
    connection.execute(insert(partial_imports), {"game_id": game.id, "updated_at": now()})


def renew(connection: Connection, game: Game) -> bool:
    """False if the game has been removed."""
    row = update(partial_imports).where(partial_imports.c.game_id == game.id)
    return connection.execute(row.values(updated_at=now())).rowcount == 1


def finish(connection: Connection, game: Game) -> None:
    connection.execute(delete(partial_imports).where(partial_imports.c.game_id == game.id))


def remove_with_game(connection: Connection, game_id: int) -> None:
    """Leaves a game alone whose import has finished."""
    unfinished = select(partial_imports.c.game_id).where(partial_imports.c.game_id == game_id)
    connection.execute(delete(games).where(games.c.id.in_(unfinished)))


def abandoned(connection: Connection, before: datetime, limit: int | None) -> dict[int, Player]:
    """The games, by row number, of those that have stored no part since then."""
    query = select(games.c.id, *PLAYER_COLUMNS).select_from(partial_imports).join(games)
    query = query.join(players).where(partial_imports.c.updated_at < before)
    rows = connection.execute(query.order_by(partial_imports.c.updated_at).limit(limit))
    return {row.id: player_from(row) for row in rows}
