"""Moving what a guest has to another player, the target. A `Written` says if that was all.

Once a merge has begun the guest can do nothing, and the target's lock covers their rows too.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, select, true, update

from ..model import Change, ChangeType, DealId, Player, Written
from .counted_imports import uncount_copies
from .games import unranked_by_tries
from .leaderboards import SCORE, Score
from .players import PLAYER_COLUMNS, find, player_from
from .schema import (
    changes,
    counted_imports,
    events,
    first_tries,
    game_metadata,
    games,
    has_deal_among,
    head_of_game,
    leaderboard_metadata,
    puzzle_results,
)
from .schema import idempotency_keys as keys
from .schema import leaderboard_entries as entries
from .schema import players as players_table

MOVED_AT_ONCE = 50
KEYS_MOVED_AT_ONCE = 1000
_TRIES = select(*first_tries.c["deal", "variant"])


def begin(connection: Connection, guest: Player, target: Player) -> None:
    row = update(players_table).where(players_table.c.id == guest.id)
    connection.execute(row.values(merging_into=target.id, games_merged=0))


def unfinished(connection: Connection, target: Player) -> list[Player]:
    """The guests whose merges into this player have begun."""
    query = select(*PLAYER_COLUMNS).where(players_table.c.merging_into == target.id)
    return list(map(player_from, connection.execute(query)))


def innermost(connection: Connection, target: Player) -> tuple[Player, Player] | None:
    """The guest and target of an unfinished merge that has to end before this player does."""
    if not (guests := unfinished(connection, target)):
        return None
    return innermost(connection, guests[0]) or (guests[0], target)


def final_target(connection: Connection, player: Player) -> Player:
    """Who will have the player's games once all merges end, and whose lock covers them."""
    query = select(players_table.c.merging_into).where(players_table.c.id == player.id)
    target = find(connection, target_id) if (target_id := connection.scalar(query)) else None
    return final_target(connection, target) if target else player


def games_merged(connection: Connection, guest: Player) -> int:
    query = select(players_table.c.games_merged).where(players_table.c.id == guest.id)
    return int(connection.execute(query).scalar_one())


def move_some_tries(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """Where both have tried a deal the target's try stands, unless it is a guest's worse one."""
    of_guest, of_target = (first_tries.c.player_id == each.id for each in (guest, target))
    deals = _tried(connection, _TRIES.where(of_guest).limit(MOVED_AT_ONCE))
    if not deals:
        return Written(True)
    if connection.scalar(select(players_table.c.hidden).where(players_table.c.id == guest.id)):
        # Or else signing in would bring the entries back.
        _unrank(connection, guest, _scores(connection, guest, deals).keys())
    shared = _tried(connection, _TRIES.where(of_target, has_deal_among(first_tries, deals)))
    bettered = _bettered(connection, guest, target, shared) if target.is_guest else set()
    _unrank(connection, guest, shared - bettered)
    unranked = _unrank(connection, target, bettered)

    connection.execute(delete(first_tries).where(of_guest, has_deal_among(first_tries, shared)))
    tries = update(first_tries).where(of_guest, has_deal_among(first_tries, deals))
    connection.execute(tries.values(player_id=target.id))
    theirs = select(entries.c.game_id).where(*_entries_of(guest, deals))
    game_ids = connection.scalars(theirs).all()
    owner = {"player_id": target.id, "community": target.application_id or 0}
    for table in (entries, leaderboard_metadata):
        connection.execute(update(table).where(table.c.game_id.in_(game_ids)), owner)
    unranked += unranked_by_tries(connection, target, deals - shared)
    return Written(len(deals) < MOVED_AT_ONCE, unranked)


def _tried(connection: Connection, tries: Select[*tuple[Any, ...]]) -> set[DealId]:
    return set(map(DealId._make, connection.execute(tries)))


def _entries_of(player: Player, deals: Collection[DealId]) -> list[ColumnElement[bool]]:
    return [entries.c.player_id == player.id, has_deal_among(entries, deals)]


def _scores(
    connection: Connection, player: Player, deals: Collection[DealId]
) -> dict[DealId, Score]:
    query = select(*entries.c["deal", "variant", *SCORE]).where(*_entries_of(player, deals))
    return {DealId(row.deal, row.variant): row[2:] for row in connection.execute(query)}


def _bettered(
    connection: Connection, guest: Player, target: Player, deals: set[DealId]
) -> set[DealId]:
    """The deals on which the guest has the better entry, or the only one."""
    theirs, own = (_scores(connection, each, deals) for each in (guest, target))
    return {deal for deal, score in theirs.items() if deal not in own or score < own[deal]}


def _unrank(connection: Connection, player: Player, deals: Collection[DealId]) -> list[Change]:
    """The player's games of these deals lose their entries, and can get none."""
    connection.execute(delete(entries).where(*_entries_of(player, deals)))
    played = update(games).where(games.c.player_id == player.id, has_deal_among(games, deals))
    tries = played.where(games.c.first_try == true()).values(first_try=False)
    found = connection.scalars(tries.returning(games.c.public_id))
    return [Change(ChangeType.GAME, public_id, player) for public_id in found]


def move_some_keys(connection: Connection, guest: Player, target: Player) -> Written[bool]:
    """A guest's tokens go on working as another guest's, so a retry must still find its key."""
    if not target.is_guest:
        return Written(True)
    own = keys.alias("own")
    is_taken = exists().where(own.c.player_id == target.id, own.c.key == keys.c.key)
    free = select(keys.c.id).where(keys.c.player_id == guest.id, ~is_taken)
    ids = connection.scalars(free.limit(KEYS_MOVED_AT_ONCE)).all()
    connection.execute(update(keys).where(keys.c.id.in_(ids)).values(player_id=target.id))
    return Written(len(ids) < KEYS_MOVED_AT_ONCE)


def move_some_results(connection: Connection, guest: Player, target: Player) -> tuple[int, bool]:
    """Gives how many results the guest gave up, and whether those were all.

    Where both have a result the target's stays, and the guest's game changed no rating.
    """
    row = puzzle_results.c
    of_guest, of_target = (row.player_id == each.id for each in (guest, target))
    found = connection.scalars(select(row.puzzle_id).where(of_guest).limit(MOVED_AT_ONCE + 1)).all()
    if not (ids := found[:MOVED_AT_ONCE]):
        return 0, True
    if lost := connection.scalars(
        select(row.puzzle_id).where(of_target, row.puzzle_id.in_(ids))
    ).all():
        connection.execute(delete(puzzle_results).where(of_guest, row.puzzle_id.in_(lost)))
        theirs = update(games).where(games.c.player_id == guest.id, games.c.of_puzzle == true())
        connection.execute(
            theirs.where(games.c.puzzle_id.in_(lost)), {"puzzle_rating_change": None}
        )
    kept = update(puzzle_results).where(of_guest, row.puzzle_id.in_(ids))
    connection.execute(kept.values(player_id=target.id))
    return len(ids), len(found) <= MOVED_AT_ONCE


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
