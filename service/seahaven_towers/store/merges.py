"""Handing what a guest has to another player, the heir. Each `…_some` says whether that was all."""

from sqlalchemy import Connection, delete, select, true, update

from ..model import ChangeType, Player
from . import marks
from .games import note_tried
from .players import PLAYER_COLUMNS, player_from
from .tables import (
    changes,
    counted_imports,
    events,
    first_tries,
    game_metadata,
    games,
    head_of_game,
    leaderboard_metadata,
)
from .tables import leaderboard_entries as entries
from .tables import players as players_table


def lock(connection: Connection, guest: Player) -> None:
    """Like `players.lock`, but it holds for a guest who is being merged too."""
    row = select(players_table.c.id).where(players_table.c.id == guest.id)
    connection.execute(row.with_for_update())


def begin(connection: Connection, guest: Player, heir: Player) -> None:
    """From here on the guest can do nothing, and only the heir can go on."""
    row = update(players_table).where(players_table.c.id == guest.id)
    connection.execute(row.values(merging_into=heir.id, games_merged=0))


def unfinished(connection: Connection, heir: Player) -> Player | None:
    """A guest whose merge into this player has begun."""
    query = select(*PLAYER_COLUMNS).where(players_table.c.merging_into == heir.id).limit(1)
    row = connection.execute(query).first()
    return None if row is None else player_from(row)


def games_merged(connection: Connection, guest: Player) -> int:
    query = select(players_table.c.games_merged).where(players_table.c.id == guest.id)
    return int(connection.execute(query).scalar_one())


def move_some_tries(connection: Connection, guest: Player, heir: Player, limit: int) -> bool:
    """A first try of the guest's counts for nothing where the heir has had one."""
    of_guest, of_heir = (first_tries.c.player_id == each.id for each in (guest, heir))
    deals = connection.scalars(select(first_tries.c.deal).where(of_guest).limit(limit)).all()
    tried = select(first_tries.c.deal).where(of_heir, first_tries.c.deal.in_(deals))
    if lost := connection.scalars(tried).all():
        for table in (first_tries, entries):
            theirs = delete(table).where(table.c.player_id == guest.id, table.c.deal.in_(lost))
            connection.execute(theirs)
        played = update(games).where(games.c.player_id == guest.id, games.c.deal.in_(lost))
        connection.execute(played.where(games.c.first_try == true()).values(first_try=False))
    if kept := list(set(deals) - set(lost)):
        tries = update(first_tries).where(of_guest, first_tries.c.deal.in_(kept))
        connection.execute(tries.values(player_id=heir.id))
        _move_entries(connection, guest, heir, kept)
        note_tried(connection, heir, kept)
    return len(deals) < limit


def _move_entries(connection: Connection, guest: Player, heir: Player, deals: list[int]) -> None:
    """A hidden guest's are struck, or signing in would bring them back."""
    theirs = entries.c.player_id == guest.id, entries.c.deal.in_(deals)
    game_ids = connection.scalars(select(entries.c.game_id).where(*theirs)).all()
    if connection.scalar(select(players_table.c.hidden).where(players_table.c.id == guest.id)):
        connection.execute(delete(entries).where(*theirs))
        connection.execute(update(games).where(games.c.id.in_(game_ids)).values(first_try=False))
        return
    owner = {"player_id": heir.id, "community": heir.application_id or 0}
    for table in (entries, leaderboard_metadata):
        connection.execute(update(table).where(table.c.game_id.in_(game_ids)), owner)


def move_some_imports(connection: Connection, guest: Player, heir: Player, limit: int) -> bool:
    """Where both still have the game of one record, the guest's becomes a plain import."""
    row = counted_imports.c
    of_guest, of_heir = (row.player_id == each.id for each in (guest, heir))
    records = connection.scalars(select(row.record_hash).where(of_guest).limit(limit)).all()
    if records:
        in_part = row.record_hash.in_(records)
        connection.execute(delete(counted_imports).where(of_heir, in_part, row.game_id.is_(None)))
        shared = connection.scalars(select(row.record_hash).where(of_heir, in_part)).all()
        doubles = delete(counted_imports).where(of_guest, row.record_hash.in_(shared))
        game_ids = connection.scalars(doubles.returning(row.game_id)).all()
        connection.execute(update(games).where(games.c.id.in_(game_ids)).values(counted=False))
        others = update(counted_imports).where(of_guest, in_part)
        connection.execute(others.values(player_id=heir.id))
    return len(records) < limit


def move_some_games(connection: Connection, guest: Player, heir: Player, limit: int) -> bool:
    """An import that never got its last part stays behind."""
    whole = select(games.c.id, games.c.public_id).join(events, head_of_game)
    found = connection.execute(whole.where(games.c.player_id == guest.id).limit(limit)).all()
    game_ids = [game.id for game in found]
    owner = {"player_id": heir.id, "application_id": heir.application_id}
    connection.execute(update(games).where(games.c.id.in_(game_ids)), owner)
    connection.execute(update(game_metadata).where(game_metadata.c.game_id.in_(game_ids)), owner)
    public_ids = [game.public_id for game in found]
    connection.execute(update(changes).where(changes.c.public_id.in_(public_ids)), owner)
    row = update(players_table).where(players_table.c.id == guest.id)
    connection.execute(row.values(games_merged=players_table.c.games_merged + len(found)))
    for public_id in public_ids:
        marks.note(connection, ChangeType.GAME, public_id, heir)
    return len(found) < limit
