"""Reading a deal's leaderboard."""

from collections.abc import Sequence

from ..players.callers import Caller
from ..store import Database, leaderboards
from ..store.history import Pair
from ..store.leaderboards import Board, Entry, Score

Ranked = tuple[int, Entry]


def page(
    database: Database,
    caller: Caller,
    deal: int,
    metadata: Sequence[Pair],
    after: Score | None,
    limit: int,
) -> tuple[list[Ranked], Ranked | None]:
    """A page of the caller's community's leaderboard, and the caller's own entry."""
    board = Board(deal, caller.application_id, metadata)
    with database.snapshot() as connection:
        entries = leaderboards.page(connection, board, after, limit)
        first = leaderboards.rank_of(connection, board, entries[0]) if after and entries else 1
        mine = leaderboards.entry_of(connection, board, caller.player) if caller.player else None
        me = None
        if mine and mine in entries:  # Spares a count, which walks every entry ahead.
            me = first + entries.index(mine), mine
        elif mine:
            me = leaderboards.rank_of(connection, board, mine), mine
    return list(enumerate(entries, first)), me
