from datetime import date
from functools import partial

from flask import Response

from ... import rules
from ...deals import starts
from ...model import DealId, now
from ...model.refusals import Code
from .. import present
from ..admission.limits import SEARCHING
from ..auth import Access
from ..deal_searches import find_par, find_rating
from ..pictures.drawing import draw
from ..pictures.responses import PNG, SVG, respond_with_png, respond_with_svg
from ..present import coaching
from ..responses import FOR_GOOD, PLAIN_TEXT, respond, respond_if_changed
from ..routing import Call, Resource
from ..schemas.base import VariantQuery
from ..schemas.starts import DailySchema, DealParSchema, DealSchema

resource = Resource("deals", "Numbered deals, and the deal of each day, in each variant.")
_route = partial(resource.route, "GET", access=Access.OPEN, query=VariantQuery)


@_route("/v1/deals/{deal}", limits=SEARCHING, returns=DealSchema)
def get_deal(call: Call, deal: DealId) -> Response:
    """Read a deal

    Gives the deal's layout and says whether it can be won. In the variant `seahaven`, it also says
    how difficult the deal is to win.
    """
    return respond(present.deal(starts.dealt(find_rating(call, deal))))


@_route("/v1/deals/{deal}/par", limits=SEARCHING, returns=DealParSchema)
def get_deal_par(call: Call, deal: DealId) -> Response:
    """Read a deal's par

    A deal's par is the fewest card moves that can win it. A card move is one card going from one
    place to another, including automatic moves, as in a game's `counts.card_moves`. Par is always
    proved by a search and never estimated. It does not depend on the options in a game's `rules`.

    In FreeCell, the search for par takes about a second and often gives up. So the server tries it
    only when you ask explicitly: here, or with `shortest` in `solveStart`.
    """
    return respond(coaching.deal_par(deal, find_par(call, deal)))


@_route("/v1/deals/{deal}/board.txt", takes_if_none_match=True, media_type="text/plain")
def get_deal_text(call: Call, deal: DealId) -> Response:
    """Read a deal as text

    Gives the deal's layout as a text board, before autoplay has moved any card to a foundation. The
    format is that of Freecell Solver (`fc-solve`). You can send this text as `board` to operations
    such as `createGame` and `solveStart`.
    """
    text = rules.write_board(rules.deal(*deal))
    return respond_if_changed(text.encode(), {"Cache-Control": FOR_GOOD}, PLAIN_TEXT)


@_route("/v1/deals/{deal}/board.svg", takes_if_none_match=True, media_type=SVG)
def get_deal_picture(call: Call, deal: DealId) -> Response:
    """Draw a deal

    Gives the deal's layout as an SVG picture, before autoplay has moved any card to a foundation.
    The picture never changes, so it can be cached indefinitely.
    """
    return respond_with_svg(draw(rules.deal(*deal)), FOR_GOOD)


@_route("/v1/deals/{deal}/board.png", takes_if_none_match=True, media_type=PNG)
def get_deal_png(call: Call, deal: DealId) -> Response:
    """Draw a deal as a PNG

    Gives the same picture as `getDealPicture`, as a PNG that is 800 pixels wide. Use it for chat
    services that do not show SVG.
    """
    return respond_with_png(draw(rules.deal(*deal)), FOR_GOOD)


@_route("/v1/daily", limits=SEARCHING, returns=DailySchema)
def get_daily(call: Call) -> Response:
    """Read today's deal

    Gives the daily deal for today's date in UTC. If you want the deal to change at midnight in your
    players' own time zone, call `getDailyByDate` with their local date instead.
    """
    return respond(present.daily(starts.daily(now().date(), call.query["variant"])))


@_route("/v1/daily/{date}", limits=SEARCHING, returns=DailySchema, errors=[Code.NOT_FOUND])
def get_daily_by_date(call: Call, day: date) -> Response:
    """Read the deal of a date

    Gives the daily deal for this date. The deal is computed from the date and the variant, so it is
    the same on every server and never changes. If the date has not yet begun anywhere on Earth, the
    answer is `not_found`.
    """
    return respond(present.daily(starts.daily(day, call.query["variant"])))
