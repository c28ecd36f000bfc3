from functools import partial

from flask import Response

from ... import solver
from ...games import analysis, commands, racing, timeline
from ...games.decisions import Update
from ...games.work import PROOF_STATES
from ...refusals import Code
from ...solver.analyses import analyse_outcomes
from ...solver.verdicts import DEFAULT_STATES
from .. import present
from ..auth import Access
from ..limits import SEARCHING
from ..responses import respond
from ..routing import Call, Resource
from ..schemas.analysis import AnalysisSchema, GameAnalysisSchema, HintSchema, ReviewSchema
from ..schemas.play import VersionRequestSchema
from ..schemas.starts import (
    SolveRequestSchema,
    SolveResultSchema,
    ValidateRequestSchema,
    ValidationSchema,
)
from ..writing import own_game, write

resource = Resource("analysis", "The rules and the solver, for a game or for any position.")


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
    takes exactly par.
    """
    start, rules, shortest = call.body["start"], call.body["rules"], call.body.get("shortest")

    def solve(budget: solver.Budget) -> solver.Solution:
        return solver.solve(start, rules, shortest=bool(shortest), budget=budget)

    solution = call.limiter.search(solve, PROOF_STATES if shortest else DEFAULT_STATES)
    return respond(present.solution(solution, start, rules))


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
    found = call.limiter.search(partial(analyse_outcomes, start, outcomes, rules), PROOF_STATES)
    return respond(present.analysis(found))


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

    Gives the next move of a shortest solution, or another winning move if the budget does not
    allow that proof.

    Raises `counts.hints` but not `version`, and takes the game off its leaderboard. If the game
    moves on during the search, the hint is for its new position, or with `version` is refused.
    """
    found: dict[int, analysis.Advice] = {}  # By version, so that a patch costs no second search.

    def decide() -> Update:
        timeline.require_hint_allowed(game := own_game(call))
        racing.require_hint_allowed(call.database, game)
        if game.head.version not in found:
            found[game.head.version] = analysis.advise(call.database, game, call.limiter)
        return commands.count_hint(game)

    return write(call, decide, lambda hint: present.hint(found[hint.game.head.version], hint.game))


@resource.route(
    "GET",
    "/v1/games/{id}/review",
    Access.READER,
    returns=ReviewSchema,
    errors=[Code.GAME_NOT_FINISHED],
)
def review_game(call: Call) -> Response:
    """Review a finished game

    Names the move that lost the game, if one did, and a better one. A key alone may also review a
    game in play.
    """
    game = analysis.reviewable(call.caller, call.game)
    return respond(present.review(analysis.review(call.database, game, call.limiter)))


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
    game = analysis.reviewable(call.caller, call.game)
    found, events = analysis.analyse(call.database, game, call.limiter)
    return respond(present.game_analysis(found, events))
