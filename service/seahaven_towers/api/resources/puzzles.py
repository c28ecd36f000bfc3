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
    "A puzzle is a position of Seahaven Towers in which the goal is to move one more card to a"
    " foundation without making the game unwinnable. To play one, give its id as `puzzle` to"
    " `createGame`.",
    PuzzlePath,
)

_route = partial(resource.route, "GET", access=Access.OPEN)


@_route("/v1/puzzles", query=PuzzlesQuery, returns=PuzzlePageSchema)
def list_puzzles(call: Call) -> Response:
    """List puzzles

    Lists the catalogue of puzzles, which is the same on every server.
    """
    limit, (after,) = call.query["limit"], call.query.get("cursor", (0,))
    ratings = range(call.query.get("min_rating", 0), call.query.get("max_rating", 10_000) + 1)
    found = catalogue.page(ratings, after, limit + 1)
    return respond(paging.PUZZLES.page(found, limit, present.puzzle, lambda each: (each.id,)))


@_route("/v1/puzzles/{id}", returns=PuzzleSchema)
def get_puzzle(call: Call, puzzle_id: int) -> Response:
    """Read a puzzle

    Gives one puzzle from the catalogue. In every puzzle the position can be won, no card can move
    to a foundation straight away, and at least one legal move loses the game.
    """
    return respond(present.puzzle(catalogue.find(puzzle_id)))


@_route("/v1/puzzles/{id}/board.txt", takes_if_none_match=True, media_type="text/plain")
def get_puzzle_text(call: Call, puzzle_id: int) -> Response:
    """Read a puzzle as text

    Gives the puzzle's position as a text board, in the format of Freecell Solver (`fc-solve`). You
    can send this text as `board` to operations such as `createGame` and `solveStart`.
    """
    text = write_board(catalogue.find(puzzle_id).position)
    return respond_if_changed(text.encode(), {"Cache-Control": FOR_GOOD}, PLAIN_TEXT)


@_route("/v1/puzzles/{id}/board.svg", takes_if_none_match=True, media_type=SVG)
def get_puzzle_picture(call: Call, puzzle_id: int) -> Response:
    """Draw a puzzle

    Gives the puzzle's position as an SVG picture. The picture never changes, so it can be cached
    indefinitely.
    """
    return respond_with_svg(draw(catalogue.find(puzzle_id).position), FOR_GOOD)


@_route("/v1/puzzles/{id}/board.png", takes_if_none_match=True, media_type=PNG)
def get_puzzle_png(call: Call, puzzle_id: int) -> Response:
    """Draw a puzzle as a PNG

    Gives the same picture as `getPuzzlePicture`, as a PNG that is 800 pixels wide. Use it for chat
    services that do not show SVG.
    """
    return respond_with_png(draw(catalogue.find(puzzle_id).position), FOR_GOOD)


@_route("/v1/daily/{date}/puzzle", query=VariantQuery, returns=PuzzleSchema)
def get_daily_puzzle(call: Call, day: date) -> Response:
    """Read the puzzle of a date

    Gives the daily puzzle for this date. It is a puzzle of medium difficulty, and is the same on
    every server. If the date has not yet begun anywhere on Earth, the answer is `not_found`.
    """
    require_graded(call.query["variant"], "variant")
    starts.require_begun(day)
    return respond(present.puzzle(catalogue.of_day(day)))
