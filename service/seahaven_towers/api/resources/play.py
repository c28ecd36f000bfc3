from collections.abc import Callable, Sequence
from functools import partial

from flask import Response
from marshmallow import Schema

from ...games import coach, commands
from ...games.saving import Update
from ...games.timeline import Action
from ...model import EventType
from ...model.refusals import Code
from .. import present
from ..auth import Access
from ..routing import Call, Resource, View
from ..schemas.base import GamePath
from ..schemas.cards import move_in
from ..schemas.games import PlayedGameSchema
from ..schemas.play import BatchRequestSchema, PlayMoveRequestSchema, VersionRequestSchema
from ..writing import own_game, write

resource = Resource("play", "Moves, and the other actions that raise a game's version.", GamePath)


def _action(name: str, body: type[Schema], *errors: Code) -> Callable[[View], View]:
    return resource.route(
        "POST",
        f"/v1/games/{{id}}/{name}",
        Access.PLAYER,
        is_one_action=body is not BatchRequestSchema,
        body=body,
        takes_idempotency_key=True,
        takes_if_match=True,
        returns=PlayedGameSchema,
        errors=[Code.STALE_VERSION, Code.GAME_OVER, *errors],
    )


@_action("moves", PlayMoveRequestSchema, Code.GAME_TOO_LONG, Code.ILLEGAL_MOVE)
def play_move(call: Call) -> Response:
    """Make a move

    You can describe the move in any of these ways:

    - An entry of the game's `legal_moves`, as it is.
    - Only a `card`, such as `8C`. The server chooses where it goes.
    - A `card`, and as `to` the card to put it on, such as `9C`.
    - A `text` as a person would type it, such as `8C to 9C`.

    The move and any automatic moves to the foundations that follow it are one event, so one undo
    takes them all back. After a new move, the moves that were undone before it can no longer be
    redone.
    """
    return _play(call, [move_in(call.body)])


@_action("undo", VersionRequestSchema, Code.GAME_TOO_LONG, Code.NOTHING_TO_UNDO)
def undo_move(call: Call) -> Response:
    """Undo a move

    Takes back the last move that has not been undone, together with the automatic moves that
    followed it. The game returns to exactly the position that it had before that move.
    """
    return _play(call, [EventType.UNDO])


@_action("redo", VersionRequestSchema, Code.GAME_TOO_LONG, Code.NOTHING_TO_REDO)
def redo_move(call: Call) -> Response:
    """Redo a move

    Plays the most recently undone move again.
    """
    return _play(call, [EventType.REDO])


@_action("restart", VersionRequestSchema, Code.GAME_TOO_LONG)
def restart_game(call: Call) -> Response:
    """Restart a game

    Returns the game to its starting position, which is the position at version 0. Afterwards there
    is nothing to undo or redo. It is still the same game, and its event log keeps everything that
    happened before the restart.
    """
    return _play(call, [EventType.RESTART])


@_action("resign", VersionRequestSchema)
def resign_game(call: Call) -> Response:
    """Resign a game

    Ends the game permanently. Statistics count a resigned game as a loss only if at least one move
    was made in it.
    """
    return _play(call, [EventType.RESIGN])


@_action(
    "batch",
    BatchRequestSchema,
    *(Code.GAME_TOO_LONG, Code.NOTHING_TO_UNDO, Code.NOTHING_TO_REDO, Code.ILLEGAL_MOVE),
)
def play_batch(call: Call) -> Response:
    """Apply many actions at once

    Applies a list of actions in order. Either every action is applied, each as its own event, or
    none is. If one action is refused, the error's `index` says which one. Use a batch to play a
    whole solution, to send moves that were made offline, or to undo several moves.

    If a game's first move arrives in a batch, the game is not timed, so statistics and leaderboards
    show no playing time for it.
    """
    return _play(call, call.body["actions"], batch=True)


def _play(call: Call, actions: Sequence[Action], *, batch: bool = False) -> Response:
    def decide() -> Update:
        played = commands.play(call.database, own_game(call), actions, batch=batch)
        if played.game.coach:
            return call.usage.search(partial(coach.after_play, call.database, played))
        return played

    return write(call, decide, lambda played: present.played_game(played.game, played.events))
