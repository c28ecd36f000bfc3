"""Standings over the daily deals of some dates."""

from collections.abc import Sequence
from datetime import date, timedelta

from ..deals import pars, starts
from ..model import Caller
from ..model.refusals import Code, Refusal
from ..store import Database, standings
from ..store.history import Pair
from ..store.leaderboards import Board
from ..store.ranks import Wanted
from ..store.standings import Round, Standing
from ..work import Work

_COUNTED_AHEAD = 20_000
"""Enough entries to tell that adding them up is heavy work."""


def page(
    database: Database,
    caller: Caller,
    dates: tuple[date, date],
    metadata: Sequence[Pair],
    work: Work,
    wanted: Wanted,
) -> tuple[list[Standing], Standing | None]:
    """A page of the caller's community's standings, and the caller's own."""
    first, last = dates
    days = [first + timedelta(days=passed) for passed in range((last - first).days + 1)]
    work.expect(dailies=len(days))
    rounds = [
        Round(Board(starts.daily_origin(day).deal, caller.application_id, metadata), *period)
        for day in days
        if (period := starts.when_current(day))
    ]
    with database.read() as connection:
        if not (rounds := standings.with_entries(connection, rounds)):
            return [], None
        size = standings.count_entries(connection, rounds, _COUNTED_AHEAD)
    known = {each.board.deal: _par(each.board.deal, work) for each in rounds}
    work.expect(entries=size)
    with database.snapshot() as connection:
        return standings.page(connection, rounds, known, caller.player, wanted)


def _par(deal: int, work: Work) -> int:
    par = pars.if_there_is_room(deal, work, daily=True)
    if par is None:
        raise Refusal(Code.UNAVAILABLE, f"The par of deal {deal} cannot be worked out now.")
    return par
