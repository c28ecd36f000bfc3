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

    Begins from a start, makes the moves, and gives the result or the refusal that a game would
    give. Nothing is stored.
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

    The verdict is exact: `unwinnable` means that every line was tried. A search has a budget of
    states, and past it the verdict is `unknown`, never a guess. With `shortest`, the solution
    takes exactly par if the budget allows that proof, which the answer's `shortest` says.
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

    Gives the start's par, what each move wasted, and the fewest card moves that win after each
    move that could come next. Nothing is stored, and moves are refused as by `validateMoves`.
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

    For the position after the moves, gives the plan up to the next card home, or the proof that
    the game is lost. Nothing is stored, and moves are refused as by `validateMoves`.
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

    Gives the next move of a shortest solution, and explains the position. In FreeCell, and
    wherever the budget does not allow that proof, the move is from another solution that is short.
    If a move has lost the game, it gives that move's lesson. It fails a puzzle that has no result.

    Raises `counts.hints` but not `version`, and takes the game off its leaderboard. If the game
    moves on during the search, the hint is for its new position, or with `version` is refused.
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

    Names the move that lost the game, if one did, and gives a lesson, the proof and a better plan.
    A player may review a game that is over, or a coached game or a puzzle that is still in play.
    If the game can still be won, the review says only that. A key alone may review any game of its
    own players.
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

    Gives what each move of the final line wasted, and the best move in its place. Moves that were
    undone are not on that line. A key alone may also analyse a game in play.
    """
    game = access.analysable(call.caller, call.game)
    found = call.usage.search(partial(analysis.of_game, call.database, game))
    return respond(coaching.game_analysis(*found))
