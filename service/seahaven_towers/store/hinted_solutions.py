"""The solution that a game's last hint came from, where the next hints have to keep to it."""

from sqlalchemy import Connection, bindparam, select

from ..model import Game
from ..rules import Move
from .schema import hinted_solutions, upsert

_OF_GAME = select(*hinted_solutions.c["version", "moves"]).where(
    hinted_solutions.c.game_id == bindparam("game_id")
)


def rest_of(connection: Connection, game: Game) -> tuple[Move, ...]:
    """The moves that remain, if every action since the hint was the solution's next move."""
    row = connection.execute(_OF_GAME, {"game_id": game.id}).first()
    return row.moves[game.head.version - row.version :] if row else ()


def save(connection: Connection, game: Game, moves: tuple[Move, ...]) -> None:
    """The moves win from the game's present position."""
    statement = upsert(connection.dialect.name, hinted_solutions, "version", "moves")
    connection.execute(
        statement, {"game_id": game.id, "version": game.head.version, "moves": moves}
    )
