"""Hints, reviews and analyses."""

from marshmallow import fields

from ...solver import Verdict
from .base import ResponseSchema, list_of, nested
from .cards import MoveSchema
from .fields import CardField, Choice, Text, Whole, about
from .games import GameSchema
from .logs import LineMoveSchema
from .starts import PAR
from .terms import CARD_MOVE, GAVE_UP, OR_UNKNOWN


class JudgedMoveSchema(ResponseSchema):
    """A legal move, and whether the game can still be won after that move."""

    move = nested(MoveSchema)
    verdict = Choice(Verdict, f"Whether the game can be won after this move. {OR_UNKNOWN}")


class ExplanationSchema(ResponseSchema):
    """Why a position can be won, or cannot."""

    verdict = Choice(Verdict, f"Whether the position can be won. {OR_UNKNOWN}")
    text = Text(
        "One to three sentences of plain English, which a beginner can check on the board. For a"
        " winnable position they name the first move of `plan`. For a lost position they say why a"
        " card can never reach its foundation."
    )
    plan = list_of(
        MoveSchema,
        "The first moves of a shortest win, up to and including the first move that gets more"
        f" cards onto the foundations. In FreeCell, or if {GAVE_UP} before it proved which win is"
        " shortest, the moves come from a win that may be longer. If you play each plan to its end"
        " and then ask for the next plan, you win the game. Null if the position is already won,"
        " or if `verdict` is not `winnable`.",
        allow_none=True,
    )
    frozen = fields.List(
        CardField(),
        allow_none=True,
        metadata=about(
            "In a lost position, the cards that are stuck for good: no sequence of legal moves"
            " takes them from where they lie. Moving from one cell to another, or from one"
            " otherwise empty column to another, does not count. Null if the position is not lost,"
            f" or if {GAVE_UP}."
        ),
    )
    most_home = Whole(
        "In a lost position, the most cards that any sequence of moves can get onto the"
        " foundations, including the cards already there. Null whenever `frozen` is null.",
        allow_none=True,
    )
    needed = CardField(
        allow_none=True,
        metadata=about(
            "The card that `text` is about. In a winnable position, it is the card that `plan`"
            " works to uncover. In a lost position, it is a card that can never reach its"
            " foundation. Rarely, each card of a lost position can reach its foundation, though no"
            " one sequence of moves gets them all there. Then it is a card that a foundation needs"
            f" next. Null if the game is won, or if {GAVE_UP}. When the hint or review also has a"
            " `lesson`, `needed` and `blocker` are the cards that the lesson names."
        ),
    )
    blocker = CardField(
        allow_none=True,
        metadata=about(
            "The card, one of those in `frozen`, that keeps the `needed` card from being played."
            " Null if there is no such card, for example when `needed` is held up only by a lack"
            " of room."
        ),
    )


class LessonFields(ResponseSchema):
    """What a hint and a review both say of the move that lost a game."""

    losing_move = nested(
        LineMoveSchema,
        "The move that lost the game: the game could be won before this move, and not after it."
        " Undone moves are not considered. Null if `verdict` is `winnable`, if the game could not"
        f" be won even from its start, or if {GAVE_UP} before it found the move.",
        allow_none=True,
    )
    better_move = nested(
        MoveSchema,
        "A move that would have kept the game winnable, had it been made instead of"
        " `losing_move`. Null if `losing_move` is null.",
        allow_none=True,
    )
    lesson = Text(
        "What the player did wrong, in at most three sentences and 280 characters of plain"
        " English. The text names `losing_move`, says what room that move used up or which card it"
        " trapped, and names `better_move`. Null if `losing_move` is null.",
        allow_none=True,
    )


class HintSchema(LessonFields):
    """The solver's advice on a game's current position."""

    version = Whole("The `version` of the game that the hint is for.")
    verdict = Choice(
        Verdict, f"Whether the game can be won from its current position. {OR_UNKNOWN}"
    )
    move = nested(
        MoveSchema,
        "The suggested next move. If you keep asking for a hint and making its move, you win"
        " within 400 moves. Null unless `verdict` is `winnable`.",
        allow_none=True,
    )
    moves = list_of(
        JudgedMoveSchema,
        "Every legal move, with whether the game can be won after it, in the order of the game's"
        " `legal_moves`.",
    )
    undos_to_winnable = Whole(
        "For a lost position, the fewest undos that lead back to a winnable position. Null if the"
        f" position is not lost, if no earlier position is winnable, or if {GAVE_UP} before it"
        " found one.",
        allow_none=True,
    )
    explanation = nested(
        ExplanationSchema,
        "Why the position can or cannot be won. The explanation's `plan` begins with the hint's"
        " `move`. A hint continues the solution that the game's previous hint came from, so this"
        " plan may differ from the plan that `explainPosition` gives for the same position.",
    )
    game = nested(
        GameSchema,
        "The game after the hint was taken. A hint adds to `counts.hints`, and makes `ranked`"
        " false.",
    )


class ReviewSchema(LessonFields):
    """Whether a game was lost from its start, was lost by a move, or was not lost at all."""

    start_verdict = Choice(Verdict, f"Whether the game could be won from its start. {OR_UNKNOWN}")
    verdict = Choice(
        Verdict,
        "Whether the game could be won from the last position that it reached, leaving out undone"
        f" moves. It is `unknown` if {GAVE_UP} before it could tell, or before it found the move"
        " that lost the game.",
    )
    explanation = nested(
        ExplanationSchema,
        "Why the position after `losing_move` cannot be won. If the game was lost from its start,"
        " this explains the start instead. Null in all other cases.",
        allow_none=True,
    )
    better_plan = nested(
        ExplanationSchema,
        "How the game could have been won from the position just before `losing_move`. Null if"
        " `losing_move` is null.",
        allow_none=True,
    )


class NextMoveSchema(JudgedMoveSchema):
    """A legal move, and how far from a win it leads."""

    to_go = Whole(
        "The fewest card moves still needed to win, after this move and the automatic moves that"
        f" follow it. {CARD_MOVE} Null if the game cannot then be won, or if {GAVE_UP} before it"
        " proved the number. Always null in FreeCell.",
        allow_none=True,
    )
    wasted = Whole(
        "How many card moves this move adds to the shortest possible win, so the best moves waste"
        f" 0. {CARD_MOVE} For example, if `to_go` is 74 both before and after a move that takes 1"
        " card move, then 1 + 74 - 74 = 1 is wasted. Null if `to_go` is null before or after the"
        " move. Over a won game, these numbers add up to `card_moves` minus `par`.",
        allow_none=True,
    )


class AnalysedMoveSchema(NextMoveSchema):
    """A move that was made, and what it cost."""

    number = Whole("The move's place among the analysed moves, counting from 1.")
    best = nested(
        MoveSchema,
        "A move that could have been made instead and lies on a shortest win. If `wasted` is 0,"
        " this is the move that was made. Null if no such move is known.",
        allow_none=True,
    )


class AnalysedGameMoveSchema(AnalysedMoveSchema):
    """A move that was made in a game and not taken back, and what it cost."""

    version = Whole(
        "The game's `version` just after this move was first made, as in `listMoves`. Undoing and"
        " redoing the move does not change the number."
    )


class AnalysisSchema(ResponseSchema):
    """The solver's exact judgement of each move in a sequence.

    The solver works out the verdicts first. So if it reaches its search limit, numbers such as
    `par` and `to_go` become null before any verdict becomes `unknown`.
    """

    verdict = Choice(Verdict, f"Whether the starting position can be won. {OR_UNKNOWN}")
    par = Whole(
        f"{PAR} Always null in FreeCell, where an analysis does not try to work out par.",
        allow_none=True,
    )
    line = list_of(AnalysedMoveSchema, "The analysis of each move that you sent, in order.")
    next = list_of(
        NextMoveSchema, "The analysis of every legal move in the position that the moves led to."
    )


class GameAnalysisSchema(AnalysisSchema):
    """The solver's exact judgement of each move in a game.

    The solver works out the verdicts first. So if it reaches its search limit, numbers such as
    `par` and `to_go` become null before any verdict becomes `unknown`.
    """

    line = list_of(
        AnalysedGameMoveSchema,
        "The analysis of each move that leads from the start to the game's last position, in"
        " order. Undone moves are left out.",
    )
    decisions = Whole(
        "How many moves the player made in a position that could be won, but where at least one"
        " legal move would lose. Moves that were later undone count too, and a redo does not count"
        f" as a new move. Null if {GAVE_UP}.",
        allow_none=True,
    )
    blunders = Whole(
        "How many moves turned a winnable position into a lost one, including moves that were"
        f" later undone. Null if {GAVE_UP}. Blunders are counted before `decisions`, so this number"
        " may be known when `decisions` is null.",
        allow_none=True,
    )
