"""Standings over the daily deals of some dates."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from ..deals import starts
from ..model import Caller, DealId, InParts
from ..rules import Variant
from ..store import Database, standings
from ..store.history import Pair
from ..store.leaderboards import Board
from ..store.ranks import Wanted
from ..store.standings import Round, Standing


def rounds_between(
    database: Database,
    caller: Caller,
    variant: Variant,
    first: date,
    last: date,
    metadata: Sequence[Pair],
) -> InParts[list[Round]]:
    """The days that have entries in the caller's community."""
    rounds = []
    for day in (first + timedelta(days=passed) for passed in range((last - first).days + 1)):
        if period := starts.when_current(day):
            board = Board(
                starts.daily_origin(day, variant).deal_id, caller.application_id, metadata
            )
            rounds.append(Round(board, *period))
            yield
    with database.read() as connection:
        return standings.with_entries(connection, rounds)


def page(
    database: Database,
    caller: Caller,
    rounds: Sequence[Round],
    pars: Mapping[DealId, int],
    wanted: Wanted,
) -> tuple[list[Standing], Standing | None]:
    """A page of the standings, and the caller's own.

    `pars` has the par of each round's deal, or is empty so that all card moves count.
    """
    if not rounds:
        return [], None
    with database.snapshot() as connection:
        return standings.page(connection, rounds, pars, caller.player, wanted)
