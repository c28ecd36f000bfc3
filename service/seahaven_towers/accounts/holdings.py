"""All that a player owns, and what a merge, an erasure and pruning do with each part.

A test fails if a column names a player and is not listed here.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from ..model import Change, Player, Written
from ..puzzles import progress
from ..store import Connection, games, idempotency_keys, merges
from .race_entries import move_some_entries, unsay_some, withdraw_some

GAMES_ERASED_AT_ONCE = 50
ROWS_ERASED_AT_ONCE = 2000
"""Or one game, however long."""


class Holding(NamedTuple):
    """Each step is short, and says whether its transaction may go on to the next holding."""

    columns: str
    move_some: Callable[[Connection, Player, Player], Written[bool]] | None = None
    """From a guest to the target of their merge. Without this, the rows go with the guest."""
    erase_some: Callable[[Connection, Player], Written[bool]] | None = None
    """Without this, the rows are few, and go with the player's row or with a game's."""
    is_shared: bool = False
    """Others depend on the rows, so pruning must erase their owner step by step."""


def _erase_some_games(connection: Connection, player: Player) -> Written[bool]:
    if not (sizes := games.sizes_of_some(connection, player, GAMES_ERASED_AT_ONCE)):
        return Written(True)
    fitting = sum(rows <= ROWS_ERASED_AT_ONCE for rows in accumulate(sizes.values()))
    return Written(False, games.remove(connection, player, list(sizes)[: max(fitting, 1)]))


def _erase_some_keys(connection: Connection, player: Player) -> Written[bool]:
    return Written(idempotency_keys.remove_some(connection, player, ROWS_ERASED_AT_ONCE))


def _move_some_puzzles(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    moved, is_done = merges.move_some_results(connection, guest, target)
    if moved and is_done:
        progress.rate_again(connection, target)
    return Written(is_done)


HOLDINGS = (
    Holding("players.merging_into", is_shared=True),  # A merge or an erasure finishes these first.
    Holding("idempotency_keys.player_id", merges.move_some_keys, _erase_some_keys),
    Holding("entrants.player_id", move_some_entries, withdraw_some, is_shared=True),
    Holding("races.named_by races.labelled_by", unsay_some, unsay_some, is_shared=True),
    Holding("races.host_id"),  # A host is an entrant, and hands over on leaving.
    Holding(
        "first_tries.player_id leaderboard_entries.player_id leaderboard_metadata.player_id",
        merges.move_some_tries,
    ),
    Holding("counted_imports.player_id", merges.move_some_imports),
    Holding("puzzle_results.player_id puzzle_progress.player_id", _move_some_puzzles),
    # After the three above, whose moves may still change a game.
    Holding("games.player_id game_metadata.player_id", merges.move_some_games, _erase_some_games),
    Holding("tokens.player_id"),  # A merge into a guest hands these over as it begins.
    Holding("changes.player_id"),  # The feed reports the erasure, so it goes after the player.
)
SHARED_COLUMNS = [name for each in HOLDINGS if each.is_shared for name in each.columns.split()]


def move_some(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """Says whether all that moves has moved."""
    steps = filter(None, (each.move_some for each in HOLDINGS))
    return _in_turn(partial(step, connection, guest, target) for step in steps)


def erase_some(connection: Connection, player: Player) -> Written[bool]:
    """Says whether the player's row can go."""
    steps = filter(None, (each.erase_some for each in HOLDINGS))
    return _in_turn(partial(step, connection, player) for step in steps)


def _in_turn(steps: Iterable[Callable[[], Written[bool]]]) -> Written[bool]:
    changes: list[Change] = []
    for step in steps:
        is_done, more = step()
        changes += more
        if not is_done:
            return Written(False, changes)
    return Written(True, changes)
