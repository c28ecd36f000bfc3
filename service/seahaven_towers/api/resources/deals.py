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

    Its layout, whether it can be won, and in Seahaven Towers how hard that is.
    """
    return respond(present.deal(starts.dealt(find_rating(call, deal))))


@_route("/v1/deals/{deal}/par", limits=SEARCHING, returns=DealParSchema)
def get_deal_par(call: Call, deal: DealId) -> Response:
    """Read a deal's par

    Par is the fewest card moves that win, counted as `counts.card_moves` is. It is proved, never
    estimated, and is the same under every rule option. In FreeCell a proof takes about a second and
    often fails, so only this route and `shortest` in `solveStart` try one.
    """
    return respond(coaching.deal_par(deal, find_par(call, deal)))


@_route("/v1/deals/{deal}/board.txt", takes_if_none_match=True, media_type="text/plain")
def get_deal_text(call: Call, deal: DealId) -> Response:
    """Read a deal as text

    Its layout before any autoplay, in the form that fc-solve reads and that `board` takes.
    """
    text = rules.write_board(rules.deal(*deal))
    return respond_if_changed(text.encode(), {"Cache-Control": FOR_GOOD}, PLAIN_TEXT)


@_route("/v1/deals/{deal}/board.svg", takes_if_none_match=True, media_type=SVG)
def get_deal_picture(call: Call, deal: DealId) -> Response:
    """Draw a deal

    Its layout before any autoplay. The picture can be cached for good.
    """
    return respond_with_svg(draw(rules.deal(*deal)), FOR_GOOD)


@_route("/v1/deals/{deal}/board.png", takes_if_none_match=True, media_type=PNG)
def get_deal_png(call: Call, deal: DealId) -> Response:
    """Draw a deal as a PNG

    The same picture, 800 pixels wide, for chat services that do not show SVG.
    """
    return respond_with_png(draw(rules.deal(*deal)), FOR_GOOD)


@_route("/v1/daily", limits=SEARCHING, returns=DailySchema)
def get_daily(call: Call) -> Response:
    """Read today's deal

    Today is the date in UTC. To change deals at your players' midnight, ask for their date.
    """
    return respond(present.daily(starts.daily(now().date(), call.query["variant"])))


@_route("/v1/daily/{date}", limits=SEARCHING, returns=DailySchema, errors=[Code.NOT_FOUND])
def get_daily_by_date(call: Call, day: date) -> Response:
    """Read the deal of a date

    It follows from the date and the variant, so it is the same on every server, for good. A
    date that has not begun anywhere on Earth is `not_found`.
    """
    return respond(present.daily(starts.daily(day, call.query["variant"])))
