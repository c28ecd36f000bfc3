"""Reading a deal's leaderboard, and removing an entry from it."""

from collections.abc import Sequence
from functools import partial

from ..games.commands import next_moment
from ..games.history import games_page
from ..model import Caller, DealId, Player, Scope, Written
from ..model.refusals import Code, Refusal
from ..store import Connection, Database, first_tries, games, leaderboards, ranks
from ..store.history import Filters, Pair
from ..store.leaderboards import Board, Entry
from ..store.ranks import Ranked, Wanted
from ..writes.transactions import commit


def remove_entry(database: Database, player: Player, deal: DealId) -> None:
    """The game stays, unranked, and the player's first try stays spent."""

    def write(connection: Connection, player: Player) -> Written[None]:
        game_id = first_tries.remove_entry(connection, player, deal)
        game = games.find(connection, game_id) if game_id else None
        if game is None:
            raise Refusal(Code.NOT_FOUND, "That player has no entry on this leaderboard.")
        unranked = game._replace(first_try=False, updated_at=next_moment(game))
        return Written(None, games.save(connection, game, unranked))

    commit(database, player, write)


def require_may_filter(database: Database, caller: Caller, metadata: Sequence[Pair]) -> None:
    """A filter confirms a guess at others' metadata."""
    for pair in metadata if caller.scope is Scope.PLAY else ():
        if not games_page(database, caller, None, Filters(metadata=[pair]), None, 1):
            detail = (
                "A token with the scope `play` may filter only by a metadata pair that one of its"
                " player's own games has. To filter by other pairs, use a token with the scope"
                " `full`."
            )
            raise Refusal(Code.FORBIDDEN, detail)


def page(
    database: Database, caller: Caller, deal: DealId, metadata: Sequence[Pair], wanted: Wanted
) -> tuple[list[Ranked[Entry]], Ranked[Entry] | None]:
    """A page of the caller's community's leaderboard, and the caller's own entry."""
    board = Board(deal, caller.application_id, metadata)
    with database.snapshot() as connection:
        return ranks.page(
            wanted,
            caller.player and leaderboards.entry_of(connection, board, caller.player),
            following=partial(leaderboards.page, connection, board),
            just_ahead=partial(leaderboards.just_ahead, connection, board),
            rank_of=partial(leaderboards.rank_of, connection, board),
        )
