from datetime import date
from functools import partial

from flask import Response

from ...deals import starts
from ...model import DealId
from ...model.refusals import Code, Refusal
from ...puzzles import progress
from ...standings import dailies, leaderboards, statistics, streaks
from ...store.history import Pair
from .. import paging
from ..auth import Access
from ..deal_searches import par_if_there_is_room
from ..present import standings
from ..responses import respond
from ..routing import Call, Resource
from ..schemas.standings import LeaderboardQuery, LeaderboardSchema, StandingsQuery, StandingsSchema
from ..schemas.statistics import (
    ApplicationStatsQuery,
    ApplicationStatsSchema,
    StatsQuery,
    StatsSchema,
)

resource = Resource("standings", "Statistics, leaderboards and standings.")


@resource.route("GET", "/v1/me/stats", Access.PLAYER, query=StatsQuery, returns=StatsSchema)
def get_stats(call: Call) -> Response:
    """Read the player's statistics

    They count one variant's finished games of numbered deals in which a move was made, so a game
    that was only looked at is no loss. Deleted games, and imports that are not `counted`, are left
    out.
    """
    puzzles = progress.summary(call.database, call.caller.player)
    streak = streaks.daily_streak(call.database, call.caller.player, call.query["variant"])
    return respond(standings.player_statistics(_gather(call), puzzles, streak))


@resource.route(
    "GET",
    "/v1/stats",
    Access.APPLICATION,
    query=ApplicationStatsQuery,
    returns=ApplicationStatsSchema,
)
def get_application_stats(call: Call) -> Response:
    """Read an application's statistics

    The figures of `getStats` over all its players, for the last 30 days or another period of up to
    366. Only for an application's key without `Seahaven-Player`.
    """
    return respond(standings.application_statistics(_gather(call)))


@resource.route(
    "GET",
    "/v1/deals/{deal}/leaderboard",
    Access.READER,
    query=LeaderboardQuery,
    returns=LeaderboardSchema,
)
def get_leaderboard(call: Call, deal: DealId) -> Response:
    """Read a deal's leaderboard

    Ranks each player's first try at the deal, if it was won without a hint. Undo and restart are
    allowed. The first try is the first game in which a move is made or a hint taken. Each
    application has its own leaderboards, and guests share theirs. A `play` token may filter only by
    `metadata` pairs that a game of its own has.

    Help from `/v1/solve`, from another player's game or from an outside solver cannot be detected.
    """
    return _leaderboard(call, deal)


@resource.route(
    "GET",
    "/v1/daily/{date}/leaderboard",
    Access.READER,
    query=LeaderboardQuery,
    returns=LeaderboardSchema,
)
def get_daily_leaderboard(call: Call, day: date) -> Response:
    """Read the leaderboard of a date's deal

    The same as `getLeaderboard` for the deal that `getDailyByDate` gives.
    """
    origin = starts.daily(day, call.query["variant"]).origin
    assert origin
    return _leaderboard(call, origin.deal_id, daily=True)


@resource.route(
    "GET", "/v1/standings", Access.READER, query=StandingsQuery, returns=StandingsSchema
)
def get_standings(call: Call) -> Response:
    """Read the standings of some daily deals

    Adds up the leaderboard entries of the daily deals from `from` to `to`, both included. An entry
    counts if it was finished while its date was current somewhere on Earth: from 14 hours before
    its start in UTC to 12 hours after its end. Dates not yet begun count nothing.

    Only the standings of Seahaven Towers use par. While the server is too busy to work out the par
    of a deal that has entries there, the answer is `unavailable`.
    """
    variant, first, last = call.query["variant"], call.query["first"], call.query["last"]
    finding = dailies.rounds_between(call.database, call.caller, variant, first, last, _pairs(call))
    rounds = call.usage.finish(finding)
    by_par = rounds if variant.traits.is_graded else []
    pars = {each.board.deal: _daily_par(call, each.board.deal) for each in by_par}
    wanted = paging.wanted_rows(call.query)
    found, me = dailies.page(call.database, call.caller, rounds, pars, wanted)
    show = partial(standings.standing, variant=variant, private=call.caller.has_key)
    page = paging.STANDINGS.page(found, call.query["limit"], show, lambda each: each.total)
    return respond(page | {"me": me and show(me)})


def _daily_par(call: Call, deal: DealId) -> int:
    if (par := par_if_there_is_room(call, deal, daily=True)) is None:
        raise Refusal(Code.UNAVAILABLE, f"The par of deal {deal.number} cannot be worked out now.")
    call.usage.give_way()
    return par


def _leaderboard(call: Call, deal: DealId, *, daily: bool = False) -> Response:
    pairs = _pairs(call)
    par = par_if_there_is_room(call, deal, daily=daily)
    wanted = paging.wanted_rows(call.query)
    found, me = leaderboards.page(call.database, call.caller, deal, pairs, wanted)
    show = partial(standings.leaderboard_entry, private=call.caller.has_key)
    page = paging.LEADERBOARD.page(found, call.query["limit"], show, lambda ranked: ranked[1].score)
    return respond(page | {"me": me and show(me), "par": par})


def _pairs(call: Call) -> list[Pair]:
    pairs: list[Pair] = call.query.get("metadata", [])
    leaderboards.require_may_filter(call.database, call.caller, pairs)
    return pairs


def _gather(call: Call) -> statistics.Statistics:
    question = statistics.Question(**call.query)
    return call.usage.finish(statistics.gather(call.database, call.caller.owner, question))
