"""Moving what a guest has to another player, the target. Each `move_some_…` says if that was all.

Once a merge has begun the guest can do nothing, and the target's lock covers their rows too.
"""

from sqlalchemy import Connection, delete, select, true, update

from ..model import Change, ChangeType, Player, Written
from .counted_imports import uncount_copies
from .games import unranked_by_tries
from .players import PLAYER_COLUMNS, find, player_from
from .tables import (
    changes,
    counted_imports,
    events,
    first_tries,
    game_metadata,
    games,
    head_of_game,
    leaderboard_metadata,
    puzzle_results,
)
from .tables import leaderboard_entries as entries
from .tables import players as players_table

MOVED_AT_ONCE = 50


def begin(connection: Connection, guest: Player, target: Player) -> None:
    row = update(players_table).where(players_table.c.id == guest.id)
    connection.execute(row.values(merging_into=target.id, games_merged=0))


def innermost(connection: Connection, target: Player) -> tuple[Player, Player] | None:
    """The guest and target of an unfinished merge that has to end before this player does."""
    query = select(*PLAYER_COLUMNS).where(players_table.c.merging_into == target.id).limit(1)
    if (row := connection.execute(query).first()) is None:
        return None
    return innermost(connection, player_from(row)) or (player_from(row), target)


def final_target(connection: Connection, player: Player) -> Player:
    """Who will have the player's games once all merges end, and whose lock covers them."""
    query = select(players_table.c.merging_into).where(players_table.c.id == player.id)
    target = find(connection, target_id) if (target_id := connection.scalar(query)) else None
    return final_target(connection, target) if target else player


def games_merged(connection: Connection, guest: Player) -> int:
    query = select(players_table.c.games_merged).where(players_table.c.id == guest.id)
    return int(connection.execute(query).scalar_one())


def move_some_tries(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """A first try of the guest's counts for nothing where the target has had one."""
    of_guest, of_target = (first_tries.c.player_id == each.id for each in (guest, target))
    deals = connection.scalars(
        select(first_tries.c.deal).where(of_guest).limit(MOVED_AT_ONCE)
    ).all()
    tried = select(first_tries.c.deal).where(of_target, first_tries.c.deal.in_(deals))
    if lost := connection.scalars(tried).all():
        for table in (first_tries, entries):
            theirs = delete(table).where(table.c.player_id == guest.id, table.c.deal.in_(lost))
            connection.execute(theirs)
        played = update(games).where(games.c.player_id == guest.id, games.c.deal.in_(lost))
        connection.execute(played.where(games.c.first_try == true()).values(first_try=False))
    if kept := list(set(deals) - set(lost)):
        tries = update(first_tries).where(of_guest, first_tries.c.deal.in_(kept))
        connection.execute(tries.values(player_id=target.id))
        _move_entries(connection, guest, target, kept)
    return Written(len(deals) < MOVED_AT_ONCE, unranked_by_tries(connection, target, kept))


def _move_entries(connection: Connection, guest: Player, target: Player, deals: list[int]) -> None:
    """A hidden guest's are removed, or signing in would bring them back."""
    theirs = entries.c.player_id == guest.id, entries.c.deal.in_(deals)
    game_ids = connection.scalars(select(entries.c.game_id).where(*theirs)).all()
    if connection.scalar(select(players_table.c.hidden).where(players_table.c.id == guest.id)):
        connection.execute(delete(entries).where(*theirs))
        connection.execute(update(games).where(games.c.id.in_(game_ids)).values(first_try=False))
        return
    owner = {"player_id": target.id, "community": target.application_id or 0}
    for table in (entries, leaderboard_metadata):
        connection.execute(update(table).where(table.c.game_id.in_(game_ids)), owner)


def move_some_puzzles(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """Where both have a result the target's stays, and the guest's game changed no rating."""
    row = puzzle_results.c
    of_guest, of_target = (row.player_id == each.id for each in (guest, target))
    ids = connection.scalars(select(row.puzzle_id).where(of_guest).limit(MOVED_AT_ONCE)).all()
    if lost := connection.scalars(
        select(row.puzzle_id).where(of_target, row.puzzle_id.in_(ids))
    ).all():
        connection.execute(delete(puzzle_results).where(of_guest, row.puzzle_id.in_(lost)))
        theirs = update(games).where(games.c.player_id == guest.id, games.c.of_puzzle == true())
        connection.execute(
            theirs.where(games.c.puzzle_id.in_(lost)), {"puzzle_rating_change": None}
        )
    if ids:
        kept = update(puzzle_results).where(of_guest, row.puzzle_id.in_(ids))
        connection.execute(kept.values(player_id=target.id))
    return Written(len(ids) < MOVED_AT_ONCE)


def move_some_imports(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """Where both still have the game of one record, the guest's becomes a plain import."""
    row = counted_imports.c
    of_guest, of_target = (row.player_id == each.id for each in (guest, target))
    records = connection.scalars(select(row.record_hash).where(of_guest).limit(MOVED_AT_ONCE)).all()
    if records:
        in_part = row.record_hash.in_(records)
        connection.execute(delete(counted_imports).where(of_target, in_part, row.game_id.is_(None)))
        shared = connection.scalars(select(row.record_hash).where(of_target, in_part)).all()
        doubles = delete(counted_imports).where(of_guest, row.record_hash.in_(shared))
        game_ids = connection.scalars(doubles.returning(row.game_id)).all()
        connection.execute(update(games).where(games.c.id.in_(game_ids)).values(counted=False))
        others = update(counted_imports).where(of_guest, in_part)
        connection.execute(others.values(player_id=target.id))
    return Written(len(records) < MOVED_AT_ONCE)


def move_some_games(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """An import that never got its last part stays behind."""
    whole = select(games.c.id, games.c.public_id).join(events, head_of_game)
    found = connection.execute(
        whole.where(games.c.player_id == guest.id).limit(MOVED_AT_ONCE)
    ).all()
    game_ids = [game.id for game in found]
    owner = {"player_id": target.id, "application_id": target.application_id}
    connection.execute(update(games).where(games.c.id.in_(game_ids)), owner)
    connection.execute(update(game_metadata).where(game_metadata.c.game_id.in_(game_ids)), owner)
    public_ids = [game.public_id for game in found]
    connection.execute(update(changes).where(changes.c.public_id.in_(public_ids)), owner)
    row = update(players_table).where(players_table.c.id == guest.id)
    connection.execute(row.values(games_merged=players_table.c.games_merged + len(found)))
    changed = public_ids + uncount_copies(connection, target, game_ids)
    return Written(
        len(found) < MOVED_AT_ONCE, [Change(ChangeType.GAME, id_, target) for id_ in changed]
    )
