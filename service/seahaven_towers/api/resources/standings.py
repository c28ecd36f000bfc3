from functools import partial

from flask import Response

from ...standings import leaderboards, statistics
from .. import paging, present
from ..auth import Access
from ..responses import respond
from ..routing import Call, Resource
from ..schemas.standings import LeaderboardQuery, LeaderboardSchema, StatsQuery, StatsSchema

resource = Resource("standings", "Statistics and leaderboards.")


@resource.route("GET", "/v1/me/stats", Access.PLAYER, query=StatsQuery, returns=StatsSchema)
def get_stats(call: Call) -> Response:
    """Read the player's statistics

    They count finished games of numbered deals in which a move was made, so a game that was only
    looked at is no loss. Imported and deleted games are left out.
    """
    found = statistics.of_caller(call.database, call.caller, call.query["tz"])
    return respond(present.statistics(found))


@resource.route(
    "GET",
    "/v1/deals/{deal}/leaderboard",
    Access.READER,
    query=LeaderboardQuery,
    returns=LeaderboardSchema,
)
def get_leaderboard(call: Call, deal: int) -> Response:
    """Read a deal's leaderboard

    Ranks each player's first try at the deal, if it was won without a hint. Undo and restart are
    allowed. The first try is the first game in which a move is made or a hint taken. Each
    application has its own leaderboards, and guests share theirs. For a daily leaderboard, take
    the deal from `/v1/daily`.

    Help from `/v1/solve`, from another player's game or from an outside solver cannot be detected.
    """
    limit, after = call.query["limit"], call.query.get("cursor")
    pairs = call.query.get("metadata", [])
    found, me = leaderboards.page(call.database, call.caller, deal, pairs, after, limit + 1)
    show = partial(present.leaderboard_entry, private=call.caller.has_key)
    page = paging.LEADERBOARD.page(found, limit, show, lambda ranked: ranked[1].score)
    return respond(page | {"me": me and show(me)})
