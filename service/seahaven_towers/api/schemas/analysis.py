"""Hints, reviews and analyses."""

from marshmallow import fields

from ...solver import Verdict
from .base import ResponseSchema, list_of, nested
from .cards import MoveSchema
from .fields import CardField, Choice, Text, Whole, about
from .games import GameSchema
from .logs import LineMoveSchema
from .starts import PAR


class JudgedMoveSchema(ResponseSchema):
    """A legal move, and the truth about it."""

    move = nested(MoveSchema)
    verdict = Choice(Verdict, "Whether the game can be won after it.")


class ExplanationSchema(ResponseSchema):
    """Why a position can be won, or cannot."""

    verdict = Choice(Verdict, "Whether it can be won.")
    text = Text(
        "One to three sentences of plain English, which a beginner can check on the board. They"
        " name the plan's first move, or say why a card can never go home."
    )
    plan = list_of(
        MoveSchema,
        "A shortest win, up to the first move after which more cards are home. In FreeCell, or if"
        " the budget does not allow that proof, it is another win's. Following one plan after"
        " another, each to its end, wins. Null unless it can be won, and is not yet.",
        allow_none=True,
    )
    frozen = fields.List(
        CardField(),
        allow_none=True,
        metadata=about(
            "The cards that no line of play ever takes from where they lie, but to swap one cell or"
            " empty column for another. Null unless it is lost, or if the budget ran out."
        ),
    )
    most_home = Whole(
        "The most cards that any line gets home, with those that are there. Null if `frozen` is.",
        allow_none=True,
    )
    needed = CardField(
        allow_none=True,
        metadata=about(
            "The card that the text is about, which the plan digs for or which can never go home."
            " In the rare lost position where each card goes home in some line, it is one that is"
            " due. Null if the game is won or the budget ran out. Beside a `lesson`, `needed` and"
            " `blocker` are the cards that the lesson names."
        ),
    )
    blocker = CardField(
        allow_none=True,
        metadata=about("The frozen card that keeps `needed` in. Null if there is none."),
    )


class LessonFields(ResponseSchema):
    """What a hint and a review both say of the move that lost a game."""

    losing_move = nested(
        LineMoveSchema,
        "The move on the game's line after which it could not be won. Null if `verdict` is"
        " `winnable`, if the game never could be won, or if the budget ran out.",
        allow_none=True,
    )
    better_move = nested(
        MoveSchema, "A move in its place that kept the game winnable.", allow_none=True
    )
    lesson = Text(
        "At most three sentences of plain English, in 280 characters. They name `losing_move`, say"
        " what it used up or shut in, and name `better_move`. Null if `losing_move` is.",
        allow_none=True,
    )


class HintSchema(LessonFields):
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
        " if the budget ran out before one was found, or if the position is not lost.",
        allow_none=True,
    )
    explanation = nested(
        ExplanationSchema,
        "Its `plan` begins with `move`. It keeps to the solution that the game's last hint came"
        " from, so it may differ from the plan of `explainPosition`.",
    )
    game = nested(GameSchema, "The game, whose `counts.hints` and `ranked` the hint has changed.")


class ReviewSchema(LessonFields):
    """Whether the deal or a move was to blame."""

    start_verdict = Choice(Verdict, "Whether the game could be won from its start.")
    verdict = Choice(
        Verdict,
        "Whether the game could be won from the last position of its final line. It is `unknown`"
        " if the budget ran out before the losing move was found.",
    )
    explanation = nested(
        ExplanationSchema,
        "Of the position after `losing_move`, or of a start that could not be won. Otherwise null.",
        allow_none=True,
    )
    better_plan = nested(
        ExplanationSchema, "Of the position before `losing_move`.", allow_none=True
    )


class NextMoveSchema(JudgedMoveSchema):
    """A legal move, and how far from a win it leads."""

    to_go = Whole(
        "The fewest card moves that win after it and its automatic moves. Null if none do, or if"
        " the budget ran out before a proof. It is always null in FreeCell.",
        allow_none=True,
    )
    wasted = Whole(
        "Its own card moves, plus `to_go` after it, less `to_go` before it. Null if either is null."
        " The best moves waste 0. Along a win these add up to `card_moves` - `par`.",
        allow_none=True,
    )


class AnalysedMoveSchema(NextMoveSchema):
    """A move that was made, and what it cost."""

    number = Whole("Its place in the line, from 1.")
    best = nested(
        MoveSchema,
        "A move in its place that wastes nothing: itself if `wasted` is 0. Null if none is known.",
        allow_none=True,
    )


class AnalysedGameMoveSchema(AnalysedMoveSchema):
    """A move of a game's final line, and what it cost."""

    version = Whole("The version that it first made, as in `listMoves`.")


class AnalysisSchema(ResponseSchema):
    """Exact figures for a line of moves. A budget that runs out costs figures before verdicts."""

    verdict = Choice(Verdict, "Whether the start can be won.")
    par = Whole(f"{PAR} In FreeCell no proof is tried here, and it is null.", allow_none=True)
    line = list_of(AnalysedMoveSchema, "Each move, in order.")
    next = list_of(NextMoveSchema, "Every legal move of the last position.")


class GameAnalysisSchema(AnalysisSchema):
    """Exact figures for a game. A budget that runs out costs figures before verdicts."""

    line = list_of(AnalysedGameMoveSchema, "Each move of the final line, in order.")
    decisions = Whole(
        "The moves that were made in a winnable position where some legal move loses. Undone ones"
        " count too, and a redo is no new move. Null if the budget ran out.",
        allow_none=True,
    )
    blunders = Whole(
        "How many of those lost. It is counted first, so it may be known when `decisions` is null.",
        allow_none=True,
    )
