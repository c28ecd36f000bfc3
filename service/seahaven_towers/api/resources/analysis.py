from flask import Response

from ... import solver
from ...games import analysis, play, timeline
from ...model import Game, Player
from ...refusals import Code
from ...store import Connection
from .. import present
from ..operations import Access, Allowance, Call, Resource
from ..responses import respond, respond_once, to_json
from ..schemas.play import HintSchema, ReviewSchema, VersionRequestSchema
from ..schemas.starts import (
    SolveRequestSchema,
    SolveResultSchema,
    ValidateRequestSchema,
    ValidationSchema,
)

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
    outcome = timeline.try_out(call.body["start"], rules, call.body.get("moves", []))
    return respond(present.validation(outcome, rules))


@resource.route(
    "POST",
    "/v1/solve",
    Access.OPEN,
    allowance=Allowance.SEARCHES,
    body=SolveRequestSchema,
    returns=SolveResultSchema,
)
def solve_start(call: Call) -> Response:
    """Solve a deal or a position

    The verdict is exact: `unwinnable` means that every line was tried. A search has a budget of
    states, and past it the verdict is `unknown`, never a guess.
    """
    return respond(present.solution(solver.solve(call.body["start"], call.body["rules"])))


@resource.route(
    "POST",
    "/v1/games/{id}/hint",
    Access.PLAYER,
    body=VersionRequestSchema,
    returns=HintSchema,
    errors=[Code.STALE_VERSION, Code.GAME_OVER, Code.GAME_TOO_LONG],
)
def take_hint(call: Call, game_id: str) -> Response:
    """Take a hint

    Raises `counts.hints` but not `version`, and takes the game off its leaderboard. If the game
    moves on during the search, the hint is refused with `stale_version` and is not counted.
    """
    advice = analysis.advise(call.database, call.caller, game_id)

    def write(connection: Connection, player: Player) -> tuple[Game, bytes]:
        game = play.count_hint(
            connection, player, game_id, call.body.get("version"), advice.version
        )
        return game, to_json(present.hint(advice, game))

    return respond_once(call, write)


@resource.route(
    "GET",
    "/v1/games/{id}/review",
    Access.READER,
    returns=ReviewSchema,
    errors=[Code.GAME_NOT_FINISHED],
)
def review_game(call: Call, game_id: str) -> Response:
    """Review a finished game

    Names the move that lost the game, if one did, and a better one.
    """
    return respond(present.review(analysis.review(call.database, call.caller, game_id)))
