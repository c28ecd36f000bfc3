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

    Send an entry of `legal_moves`, just a card, a card and the card to go onto, or a `text` such
    as `8C to 9C`. The move and the automatic moves after it are one event, and one undo takes them
    all back. A new move drops whatever could be redone.
    """
    return _play(call, [move_in(call.body)])


@_action("undo", VersionRequestSchema, Code.GAME_TOO_LONG, Code.NOTHING_TO_UNDO)
def undo_move(call: Call) -> Response:
    """Undo a move

    Goes back to the exact position before the last move on the current line.
    """
    return _play(call, [EventType.UNDO])


@_action("redo", VersionRequestSchema, Code.GAME_TOO_LONG, Code.NOTHING_TO_REDO)
def redo_move(call: Call) -> Response:
    """Redo a move

    Makes the move that was undone last again.
    """
    return _play(call, [EventType.REDO])


@_action("restart", VersionRequestSchema, Code.GAME_TOO_LONG)
def restart_game(call: Call) -> Response:
    """Restart a game

    Goes back to the position of version 0, with nothing to undo or redo. It stays the same game,
    and its log keeps everything.
    """
    return _play(call, [EventType.RESTART])


@_action("resign", VersionRequestSchema)
def resign_game(call: Call) -> Response:
    """Resign a game

    Ends the game for good. It counts as a loss only if a move was made in it.
    """
    return _play(call, [EventType.RESIGN])


@_action(
    "batch",
    BatchRequestSchema,
    *(Code.GAME_TOO_LONG, Code.NOTHING_TO_UNDO, Code.NOTHING_TO_REDO, Code.ILLEGAL_MOVE),
)
def play_batch(call: Call) -> Response:
    """Apply many actions at once

    All of them happen, each as an event of its own, or none does and the refusal has the `index`
    of the one at fault. Use it for a solution, for play made offline, or for several undos. A game
    whose first move comes in a batch has no time in statistics and on leaderboards.
    """
    return _play(call, call.body["actions"], batch=True)


def _play(call: Call, actions: Sequence[Action], *, batch: bool = False) -> Response:
    def decide() -> Update:
        played = commands.play(call.database, own_game(call), actions, batch=batch)
        if played.game.coach:
            return call.usage.search(partial(coach.after_play, call.database, played))
        return played

    return write(call, decide, lambda played: present.played_game(played.game, played.events))
