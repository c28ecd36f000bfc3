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

    The statistics cover one variant at a time. They count the player's finished games that began
    from a numbered deal and in which at least one move was made. So a game that the player only
    looked at is not a loss. Deleted games are left out, and so are imported games unless they were
    imported with `counted=true`.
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

    Gives the figures that `getStats` gives for one player, but over all the application's players.
    The period is the last 30 days, unless you ask for another period of up to 366 days. Call this
    with an application key and without the `Seahaven-Player` header.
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

    Ranks each player's first try at the deal, if the player won it without a hint. A player's first
    try is their first game of this deal in which they made a move or took a hint. Undo and restart
    are allowed in that game. The fewest card moves rank first, and among equals the earlier finish.
    A card move is one card going from one place to another, including automatic moves.

    Each application has its own leaderboards, and all guests share one set.

    If your token has the scope `play`, you may filter by a `metadata` key and value only if one of
    your own games has that same key and value.

    The server cannot detect a player who got help from `/v1/solve`, from another player's game or
    from an outside solver.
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

    Gives the leaderboard of the daily deal for this date. It is a shortcut for looking up the
    deal's number with `getDailyByDate` and passing that number to `getLeaderboard`.
    """
    origin = starts.daily(day, call.query["variant"]).origin
    assert origin
    return _leaderboard(call, origin.deal_id, daily=True)


@resource.route(
    "GET", "/v1/standings", Access.READER, query=StandingsQuery, returns=StandingsSchema
)
def get_standings(call: Call) -> Response:
    """Read the standings over a range of daily deals

    Ranks players over several days, by adding up their leaderboard entries for the daily deals from
    the date `from` to the date `to`, both included. An entry counts only if its game was finished
    while the deal's date was still current somewhere on Earth. For the deal of 10 March, that is
    from 10:00 UTC on 9 March to 12:00 UTC on 11 March. Dates that have not begun yet add nothing.

    In the variant `seahaven`, players with equally many wins are ranked by how far they were over
    par, which is the fewest card moves that can win a deal. If the server is too busy to work out
    the par of a deal that has entries in these standings, the answer is `unavailable`, and you
    should try again later. The standings of the other variants do not use par.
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
        raise Refusal(
            Code.UNAVAILABLE,
            "These standings need the par (the fewest card moves that win) of deal"
            f" {deal.number}, and the server is too busy to work it out now. Try again shortly.",
        )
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
