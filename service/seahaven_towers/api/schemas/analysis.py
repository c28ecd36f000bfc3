"""Hints and reviews."""

from ...solver import Verdict
from .base import ResponseSchema, list_of, nested
from .cards import MoveSchema
from .fields import Choice, Whole
from .games import GameSchema
from .logs import LineMoveSchema


class JudgedMoveSchema(ResponseSchema):
    """A legal move, and the truth about it."""

    move = nested(MoveSchema)
    verdict = Choice(Verdict, "Whether the game can be won after it.")


class HintSchema(ResponseSchema):
    """The truth about a game's position."""

    version = Whole("The version that the hint is for.")
    verdict = Choice(Verdict, "Whether the game can be won from here.")
    move = nested(
        MoveSchema,
        "A move on the way to a win. Following these wins within 400 moves."
        " Null unless the verdict is `winnable`.",
        allow_none=True,
    )
    moves = list_of(JudgedMoveSchema, "Every legal move, in the order of `legal_moves`.")
    undos_to_winnable = Whole(
        "For a lost position, the fewest undos that reach a winnable one. Null if none does,"
        " or if the position is not lost.",
        allow_none=True,
    )
    game = nested(GameSchema, "The game, whose `counts.hints` and `ranked` the hint has changed.")


class ReviewSchema(ResponseSchema):
    """Whether the deal or a move was to blame."""

    start_verdict = Choice(Verdict, "Whether the game could be won from its start.")
    losing_move = nested(
        LineMoveSchema,
        "The move on the final line after which the game could not be won. Null if there was"
        " none: the game was won, was resigned while it could be won, or never could be.",
        allow_none=True,
    )
    better_move = nested(
        MoveSchema, "A move in its place that kept the game winnable.", allow_none=True
    )
