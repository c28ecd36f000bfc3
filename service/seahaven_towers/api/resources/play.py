from collections.abc import Callable, Sequence

from flask import Response
from marshmallow import Schema

from ...games import play
from ...games.timeline import Action
from ...model import EventType, Game, Player
from ...refusals import Code
from ...rules import MoveRequest
from ...store import Connection
from .. import present
from ..operations import Access, Call, Resource, View
from ..responses import respond_once, to_json
from ..schemas.games import PlayedGameSchema
from ..schemas.play import BatchRequestSchema, PlayMoveRequestSchema, VersionRequestSchema

resource = Resource("play", "Moves, and the other actions that raise a game's version.")


def _action(name: str, body: type[Schema], *errors: Code) -> Callable[[View], View]:
    return resource.route(
        "POST",
        f"/v1/games/{{id}}/{name}",
        Access.PLAYER,
        body=body,
        returns=PlayedGameSchema,
        errors=[Code.STALE_VERSION, Code.GAME_OVER, *errors],
    )


@_action("moves", PlayMoveRequestSchema, Code.GAME_TOO_LONG, Code.ILLEGAL_MOVE)
def play_move(call: Call, game_id: str) -> Response:
    """Make a move

    Send an entry of `legal_moves`, or just a card. The move and the automatic moves after it are
    one event, and one undo takes them all back. A new move drops whatever could be redone.
    """
    move = MoveRequest(**{name: value for name, value in call.body.items() if name != "version"})
    return _play(call, game_id, [move])


@_action("undo", VersionRequestSchema, Code.GAME_TOO_LONG, Code.NOTHING_TO_UNDO)
def undo_move(call: Call, game_id: str) -> Response:
    """Undo a move

    Goes back to the exact position before the last move on the current line.
    """
    return _play(call, game_id, [EventType.UNDO])


@_action("redo", VersionRequestSchema, Code.GAME_TOO_LONG, Code.NOTHING_TO_REDO)
def redo_move(call: Call, game_id: str) -> Response:
    """Redo a move

    Makes the move that was undone last again.
    """
    return _play(call, game_id, [EventType.REDO])


@_action("restart", VersionRequestSchema, Code.GAME_TOO_LONG)
def restart_game(call: Call, game_id: str) -> Response:
    """Restart a game

    Goes back to the position of version 0, with nothing to undo or redo. It stays the same game,
    and its log keeps everything.
    """
    return _play(call, game_id, [EventType.RESTART])


@_action("resign", VersionRequestSchema)
def resign_game(call: Call, game_id: str) -> Response:
    """Resign a game

    Ends the game for good. It counts as a loss only if a move was made in it.
    """
    return _play(call, game_id, [EventType.RESIGN])


@_action(
    "batch",
    BatchRequestSchema,
    *(Code.GAME_TOO_LONG, Code.NOTHING_TO_UNDO, Code.NOTHING_TO_REDO, Code.ILLEGAL_MOVE),
)
def play_batch(call: Call, game_id: str) -> Response:
    """Apply many actions at once

    All of them happen, each as an event of its own, or none does and the refusal has the `index`
    of the one at fault. Use it for a solution, for play made offline, or for several undos. A game
    whose first move comes in a batch has no time in statistics and on leaderboards.
    """
    return _play(call, game_id, call.body["actions"], batch=True)


def _play(call: Call, game_id: str, actions: Sequence[Action], *, batch: bool = False) -> Response:
    def write(connection: Connection, player: Player) -> tuple[Game, bytes]:
        version = call.body.get("version")
        game, events = play.act(connection, player, game_id, actions, version, batch=batch)
        return game, to_json(present.played_game(game, events))

    return respond_once(call, write)
