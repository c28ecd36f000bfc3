"""Reading a deal's leaderboard, and removing an entry from it."""

from collections.abc import Sequence

from ..games.commands import next_moment
from ..model import Caller, Player, Written
from ..players.transactions import commit
from ..refusals import Code, Refusal
from ..store import Connection, Database, first_tries, games, leaderboards
from ..store.history import Pair
from ..store.leaderboards import Board, Entry, Score

Ranked = tuple[int, Entry]


def remove_entry(database: Database, player: Player, deal: int) -> None:
    """The game stays, unranked, and the player's first try stays spent."""

    def write(connection: Connection, player: Player) -> Written[None]:
        game_id = first_tries.remove_entry(connection, player, deal)
        game = games.find(connection, game_id) if game_id else None
        if game is None:
            raise Refusal(Code.NOT_FOUND, "That player has no entry on this leaderboard.")
        unranked = game._replace(first_try=False, updated_at=next_moment(game))
        return Written(None, games.save(connection, game, unranked))

    commit(database, player, write)


def page(
    database: Database,
    caller: Caller,
    deal: int,
    metadata: Sequence[Pair],
    *,
    after: Score | None,
    ahead_of_me: int | None,
    limit: int,
) -> tuple[list[Ranked], Ranked | None]:
    """A page of the caller's community's leaderboard, and the caller's own entry.

    With `ahead_of_me`, the page begins so many places before that entry.
    """
    board = Board(deal, caller.application_id, metadata)
    with database.snapshot() as connection:
        mine = leaderboards.entry_of(connection, board, caller.player) if caller.player else None
        entries = []
        if mine and ahead_of_me is not None:
            entries = [*leaderboards.just_ahead(connection, board, mine, ahead_of_me), mine]
            after = mine.score
        entries += leaderboards.page(connection, board, after, limit - len(entries))
        first = leaderboards.rank_of(connection, board, entries[0]) if after and entries else 1
        me = None
        if mine and mine in entries:  # Spares a count, which walks every entry ahead.
            me = first + entries.index(mine), mine
        elif mine:
            me = leaderboards.rank_of(connection, board, mine), mine
    return list(enumerate(entries, first)), me
