from flask import Response

from ...games import history
from ...model import Event
from ...rules import write_board
from .. import paging, present
from ..auth import Access
from ..pictures.drawing import Drawing, draw
from ..pictures.responses import PNG, SVG, respond_with_png, respond_with_svg
from ..responses import PLAIN_TEXT, WHILE_UNCHANGED, respond
from ..routing import Call, Resource
from ..schemas.base import GamePath
from ..schemas.logs import (
    BoardQuery,
    EventPageSchema,
    EventSchema,
    EventsQuery,
    LinePageSchema,
    LineQuery,
    PictureQuery,
)

resource = Resource(
    "log",
    "A game's moves, events and positions, past and present. For a public game, none of"
    " these operations needs a token.",
    GamePath,
)


@resource.route(
    "GET", "/v1/games/{id}/moves", Access.VIEWER, query=LineQuery, returns=LinePageSchema
)
def list_moves(call: Call) -> Response:
    """List the moves that lead to the current position

    Lists the moves that lead from the game's start to its current position. This sequence is called
    the game's current line. Moves that were undone, or that came before a restart, are left out. To
    see those too, use `listEvents`.
    """
    limit, (after,) = call.query["limit"], call.query.get("cursor", (0,))
    found = history.line_page(call.database, call.game, after, limit + 1)
    return respond(paging.MOVES.page(found, limit, present.line_move, lambda e: (e.moves,)))


@resource.route(
    "GET", "/v1/games/{id}/events", Access.VIEWER, query=EventsQuery, returns=EventPageSchema
)
def list_events(call: Call) -> Response:
    """List a game's events

    Lists every event of the game, such as each move, undo and restart, beginning with the deal at
    version 0.

    To follow a game as it is played, call this in a loop with `wait`, and give the last version
    that you have as `after`. The server then holds the request until there is a new event or the
    wait is over. For a finished game the server answers at once, so end your loop when you see a
    resignation or a won position.
    """
    limit = call.query["limit"]
    after = max(call.query.get("after", -1), *call.query.get("cursor", (-1,)))
    found, subscription = history.events_page(
        call.database, call.viewer, call.game, after, limit + 1
    )
    call.wait_for(subscription)
    return respond(paging.EVENTS.page(found, limit, present.event, lambda e: (e.version,)))


@resource.route("GET", "/v1/games/{id}/events/{version}", Access.VIEWER, returns=EventSchema)
def get_event(call: Call, version: int) -> Response:
    """Read one event

    Gives the event that brought the game to this `version`, with the position after it. Use it to
    see the game as it stood at any earlier moment.
    """
    return respond(present.event(history.event_at(call.database, call.game, version)))


@resource.route(
    "GET", "/v1/games/{id}/board.txt", Access.VIEWER, query=BoardQuery, media_type="text/plain"
)
def get_board_text(call: Call) -> Response:
    """Read the position as text

    Gives the game's position as a text board, in the format of Freecell Solver (`fc-solve`). You
    can send this text as `board` to any operation that takes a starting position, such as
    `createGame` and `solveStart`.
    """
    text = write_board(_event(call).position)
    return respond(text.encode(), media_type=PLAIN_TEXT)


@resource.route(
    "GET",
    "/v1/games/{id}/board.svg",
    Access.VIEWER,
    query=PictureQuery,
    takes_if_none_match=True,
    media_type=SVG,
)
def get_board_picture(call: Call) -> Response:
    """Draw the position

    Gives the game's position as a self-contained SVG picture, which is readable at the width of a
    chat message. The SVG also describes the position in words, for screen readers.
    """
    return respond_with_svg(_drawing(call), WHILE_UNCHANGED)


@resource.route(
    "GET",
    "/v1/games/{id}/board.png",
    Access.VIEWER,
    query=PictureQuery,
    takes_if_none_match=True,
    media_type=PNG,
)
def get_board_png(call: Call) -> Response:
    """Draw the position as a PNG

    Gives the same picture as `getBoardPicture`, as a PNG that is 800 pixels wide. Use it for chat
    services that do not show SVG.
    """
    return respond_with_png(_drawing(call), WHILE_UNCHANGED)


def _drawing(call: Call) -> Drawing:
    event = _event(call)
    moved = {step.card for step in event.steps} if "highlight" in call.query else set()
    return draw(event.position, moved)


def _event(call: Call) -> Event:
    return history.event_at(call.database, call.game, call.query.get("version"))
