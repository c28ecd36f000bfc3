from functools import partial

from flask import Response

from ... import solver
from ...coaching import access, advice, analysis, reviews
from ...games import commands, timeline
from ...games.saving import Update
from ...model.refusals import Code
from ...solver.analyses import analyse_outcomes
from ...solver.budgets import DEFAULT_STATES, PAR_STATES
from .. import present
from ..admission.limits import SEARCHING
from ..auth import Access
from ..present import coaching
from ..responses import respond
from ..routing import Call, Resource
from ..schemas.analysis import (
    AnalysisSchema,
    ExplanationSchema,
    GameAnalysisSchema,
    HintSchema,
    ReviewSchema,
)
from ..schemas.base import GamePath
from ..schemas.play import VersionRequestSchema
from ..schemas.starts import (
    SolveRequestSchema,
    SolveResultSchema,
    ValidateRequestSchema,
    ValidationSchema,
)
from ..writing import own_game, write

resource = Resource(
    "analysis", "The rules and the solver, for a game or for any position.", GamePath
)


@resource.route(
    "POST",
    "/v1/validate",
    Access.OPEN,
    body=ValidateRequestSchema,
    returns=ValidationSchema,
    errors=[Code.GAME_OVER, Code.ILLEGAL_MOVE],
)
def validate_moves(call: Call) -> Response:
    """Try moves without a game

    Plays `moves` from the `deal`, `position` or `board` that you give, without creating a game. The
    answer is the resulting position, or else the same error that a real game would give for the
    first move that is refused. Nothing is stored.
    """
    rules = call.body["rules"]
    outcomes = timeline.try_out(call.body["start"], rules, call.body.get("moves", []))
    return respond(present.validation(outcomes, rules))


@resource.route(
    "POST",
    "/v1/solve",
    Access.OPEN,
    limits=SEARCHING,
    body=SolveRequestSchema,
    returns=SolveResultSchema,
)
def solve_start(call: Call) -> Response:
    """Solve a deal or a position

    Says whether a deal or a position can be won, and if so gives a solution. The verdict is exact:
    `unwinnable` means that the solver has ruled out every sequence of moves. The solver may examine
    only a limited number of positions for one request. If it reaches that limit first, the verdict
    is `unknown`, never a guess.

    With `shortest`, the solver looks for a solution with the fewest possible card moves, a number
    that is called par. A card move is one card going from one place to another, including automatic
    moves. The solver may reach its limit before it has proved a solution to be the shortest, so
    check the field `shortest` in the answer.
    """
    start, rules, shortest = call.body["start"], call.body["rules"], call.body.get("shortest")

    def solve(budget: solver.Budget) -> solver.Solution:
        share = budget.share(PAR_STATES if shortest else DEFAULT_STATES)
        return solver.solve(start, rules, shortest=bool(shortest), budget=share)

    return respond(coaching.solution(call.usage.search(solve), start, rules))


@resource.route(
    "POST",
    "/v1/analysis",
    Access.OPEN,
    limits=SEARCHING,
    body=ValidateRequestSchema,
    returns=AnalysisSchema,
    errors=[Code.GAME_OVER, Code.ILLEGAL_MOVE],
)
def analyse_moves(call: Call) -> Response:
    """Analyse moves without a game

    Plays `moves` from the `deal`, `position` or `board` that you give, and measures them in card
    moves. A card move is one card going from one place to another, including automatic moves. The
    answer has:

    - The par of the starting position, which is the fewest card moves that win it.
    - For each of your moves, how many card moves it wasted compared with the best move.
    - For each move that could come next, the fewest card moves that win after it.

    Nothing is stored. A move that cannot be played gets the same error as in `validateMoves`.
    """
    start, rules, moves = call.body["start"], call.body["rules"], call.body.get("moves", [])
    outcomes = timeline.try_out(start, rules, moves)
    found = call.usage.search(
        lambda budget: analyse_outcomes(start, outcomes, rules, budget.share(PAR_STATES))
    )
    return respond(coaching.analysis(found))


@resource.route(
    "POST",
    "/v1/explain",
    Access.OPEN,
    limits=SEARCHING,
    body=ValidateRequestSchema,
    returns=ExplanationSchema,
    errors=[Code.GAME_OVER, Code.ILLEGAL_MOVE],
)
def explain_position(call: Call) -> Response:
    """Explain a position

    Plays any `moves` from the `deal`, `position` or `board` that you give, and explains the
    position that they lead to. If that position can be won, the answer has a plan: the moves to
    play until the next card reaches a foundation. If it cannot be won, the answer shows why.

    Nothing is stored. A move that cannot be played gets the same error as in `validateMoves`.
    """
    rules = call.body["rules"]
    position = timeline.try_out(call.body["start"], rules, call.body.get("moves", []))[-1].position
    found = call.usage.search(partial(reviews.explanation_of, position, rules))
    return respond(coaching.explanation(found))


@resource.route(
    "POST",
    "/v1/games/{id}/hint",
    Access.PLAYER,
    body=VersionRequestSchema,
    takes_idempotency_key=True,
    takes_if_match=True,
    returns=HintSchema,
    errors=[Code.STALE_VERSION, Code.GAME_OVER, Code.GAME_TOO_LONG, Code.RACE_RUNNING],
)
def take_hint(call: Call) -> Response:
    """Take a hint

    Gives the next move of a shortest solution, and explains the position. In FreeCell, and whenever
    the solver reaches its search limit before it has proved which solution is shortest, the move
    comes from a solution that is short but may not be the shortest. If an earlier move has made the
    game unwinnable, the hint has a `lesson`, which is a short text that names that move and says
    why it lost.

    A hint raises the game's `counts.hints` but not its `version`. A game that has had a hint cannot
    appear on a leaderboard. If the game is a puzzle that is not yet solved or failed, the hint
    makes it failed. In a race, a hint is refused for as long as the player's clock is running.

    Another request may change the game while the solver is searching. If you sent `version`, the
    hint is then refused with `stale_version`. If you did not, the hint is for the game's new
    position.
    """
    found: dict[int, advice.Advice] = {}  # By version, so that a patch costs no second search.

    def decide() -> Update:
        access.require_help_allowed(call.database, game := own_game(call))
        if game.head.version not in found:
            found[game.head.version] = call.usage.search(
                partial(advice.advise, call.database, game)
            )
        return commands.take_hint(call.database, game, found[game.head.version].solution)

    return write(call, decide, lambda hint: coaching.hint(found[hint.game.head.version], hint.game))


@resource.route(
    "GET",
    "/v1/games/{id}/review",
    Access.READER,
    returns=ReviewSchema,
    errors=[Code.GAME_NOT_FINISHED],
)
def review_game(call: Call) -> Response:
    """Review a game

    If a move made the game unwinnable, the review names that move. It also gives a `lesson` (a
    short text for the player about the mistake), an explanation of why the game could not be won
    after that move, and a better plan. If the game can still be won, the review says only that.

    A player may review their game once it is over. A puzzle, or a game with the coach on, may also
    be reviewed while it is in play. An application key without the `Seahaven-Player` header may
    review any game of the application's players at any time.
    """
    game = access.reviewable(call.caller, call.game)
    return respond(
        coaching.review(call.usage.search(partial(reviews.of_game, call.database, game)))
    )


@resource.route(
    "GET",
    "/v1/games/{id}/analysis",
    Access.READER,
    returns=GameAnalysisSchema,
    errors=[Code.GAME_NOT_FINISHED],
)
def analyse_game(call: Call) -> Response:
    """Analyse a finished game

    For each move that leads from the game's start to its last position, this gives how many card
    moves the move wasted, and the best move that could have been played instead. A card move is one
    card going from one place to another, including automatic moves. Moves that were undone, or that
    came before a restart, are not listed.

    A player may analyse their game only once it is over. An application key without the
    `Seahaven-Player` header may also analyse its players' games while they are in play.
    """
    game = access.analysable(call.caller, call.game)
    found = call.usage.search(partial(analysis.of_game, call.database, game))
    return respond(coaching.game_analysis(*found))
