"""Every column that names a player is in `HOLDINGS`, and none names one who has gone."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from seahaven_towers.accounts import erasure
from seahaven_towers.accounts.holdings import HOLDINGS
from seahaven_towers.model import now
from seahaven_towers.store.column_types import RowNumber
from seahaven_towers.store.schema import metadata, players

LISTED = sorted(name for holding in HOLDINGS for name in holding.columns.split())
OF_OTHER_THINGS = {"id", "game_id", "race_id", "application_id", "community"}
COLUMNS = {
    str(column): column
    for table in metadata.sorted_tables
    for column in table.c
    if column.type is RowNumber and column.name not in OF_OTHER_THINGS
}


def naming(database, number):
    with database.read() as connection:
        return {
            name
            for name, column in COLUMNS.items()
            if connection.scalar(select(column).where(column == number))
        }


def test_every_column_that_names_a_player_is_listed_once():
    assert sorted(COLUMNS) == LISTED


@pytest.mark.parametrize("end", ["merged", "erased", "pruned"])
def test_nothing_names_a_player_who_has_gone(end, api, guest, database):
    other = api.guest()
    game = guest.new_game(deal=1, metadata={"room": "1"})
    guest.win(game)
    record = other.get(f"{other.new_game(deal=2)}/record")
    guest.post("/v1/games/import", record, counted="true", key="import")
    guest.post(f"{guest.new_game(puzzle=1)}/resign")
    race = guest.post("/v1/races", {"name": "Mine", "metadata": {"room": "1"}})
    other.post(f"/v1/races/{race['id']}/entrants")
    with database.read() as connection:
        number = connection.scalar(
            select(players.c.id).where(players.c.public_id == guest.get("/v1/me")["id"])
        )
    assert naming(database, number) == COLUMNS.keys() - {"players.merging_into"}

    if end == "merged":
        other.post("/v1/me/merge", {"token": guest.secret})
    elif end == "erased":
        guest.delete("/v1/me")
    else:
        list(erasure.prune(database, now() + timedelta(days=1), dry_run=False))
    assert naming(database, number) == set()
