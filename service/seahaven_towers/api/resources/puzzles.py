from datetime import date
from functools import partial

from flask import Response

from ...deals import starts
from ...model.variants import require_graded
from ...puzzles import catalogue
from ...rules import write_board
from .. import paging, present
from ..auth import Access
from ..pictures.drawing import draw
from ..pictures.responses import PNG, SVG, respond_with_png, respond_with_svg
from ..responses import FOR_GOOD, PLAIN_TEXT, respond, respond_if_changed
from ..routing import Call, Resource
from ..schemas.base import VariantQuery
from ..schemas.puzzles import PuzzlePageSchema, PuzzlePath, PuzzleSchema, PuzzlesQuery

resource = Resource(
    "puzzles",
    "Positions of Seahaven Towers with one goal: get one more card home without losing the game."
    " To play one, give `puzzle` to `createGame`.",
    PuzzlePath,
)

_route = partial(resource.route, "GET", access=Access.OPEN)


@_route("/v1/puzzles", query=PuzzlesQuery, returns=PuzzlePageSchema)
def list_puzzles(call: Call) -> Response:
    """List puzzles

    The catalogue, which is the same on every server.
    """
    limit, (after,) = call.query["limit"], call.query.get("cursor", (0,))
    ratings = range(call.query.get("min_rating", 0), call.query.get("max_rating", 10_000) + 1)
    found = catalogue.page(ratings, after, limit + 1)
    return respond(paging.PUZZLES.page(found, limit, present.puzzle, lambda each: (each.id,)))


@_route("/v1/puzzles/{id}", returns=PuzzleSchema)
def get_puzzle(call: Call, puzzle_id: int) -> Response:
    """Read a puzzle

    It can be won, no card can go home at once, and some move loses.
    """
    return respond(present.puzzle(catalogue.find(puzzle_id)))


@_route("/v1/puzzles/{id}/board.txt", takes_if_none_match=True, media_type="text/plain")
def get_puzzle_text(call: Call, puzzle_id: int) -> Response:
    """Read a puzzle as text

    In the form that fc-solve reads and that `board` takes.
    """
    text = write_board(catalogue.find(puzzle_id).position)
    return respond_if_changed(text.encode(), {"Cache-Control": FOR_GOOD}, PLAIN_TEXT)


@_route("/v1/puzzles/{id}/board.svg", takes_if_none_match=True, media_type=SVG)
def get_puzzle_picture(call: Call, puzzle_id: int) -> Response:
    """Draw a puzzle

    The picture can be cached for good.
    """
    return respond_with_svg(draw(catalogue.find(puzzle_id).position), FOR_GOOD)


@_route("/v1/puzzles/{id}/board.png", takes_if_none_match=True, media_type=PNG)
def get_puzzle_png(call: Call, puzzle_id: int) -> Response:
    """Draw a puzzle as a PNG

    The same picture, 800 pixels wide, for chat services that do not show SVG.
    """
    return respond_with_png(draw(catalogue.find(puzzle_id).position), FOR_GOOD)


@_route("/v1/daily/{date}/puzzle", query=VariantQuery, returns=PuzzleSchema)
def get_daily_puzzle(call: Call, day: date) -> Response:
    """Read the puzzle of a date

    It has a middling rating, and is the same on every server. A date that has not begun anywhere
    on Earth is `not_found`.
    """
    require_graded(call.query["variant"], "variant")
    starts.require_begun(day)
    return respond(present.puzzle(catalogue.of_day(day)))
