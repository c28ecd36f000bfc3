"""The commands that look after players."""

import os
import subprocess
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import update

from seahaven_towers.accounts import erasure, holdings, merging
from seahaven_towers.model import now
from seahaven_towers.store import schema
from tests.support.commands import invoke
from tests.support.databases import all_rows
from tests.support.hogs import TO_AND_FRO
from tests.support.servers import COMMAND, environment

BOARD = "/v1/deals/2/leaderboard"


@pytest.fixture
def run(database, database_url):
    return partial(invoke, "players", database_url=database_url)


def id_of(player):
    return player.get("/v1/me")["id"]


def exists(player):
    return player.send("GET", "/v1/me").is_success


def age_everything(database, days):
    then = now() - timedelta(days=days)
    with database.migration() as connection:
        connection.execute(update(schema.players).values(created_at=then, active_at=None))
        connection.execute(update(schema.tokens).values(created_at=then))
        connection.execute(update(schema.games).values(created_at=then, updated_at=then))


def test_the_list_has_everyone_and_names_cannot_steer_the_terminal(api, bot, run, database):
    guest = api.guest()
    with database.migration() as connection:  # Earlier releases stored such names.
        connection.execute(update(schema.players).values(name="\x1b[2J\nZoë\u202e"))
    user = bot.acting_as("U42").get("/v1/me")
    bot.patch(f"/v1/players/{user['id']}", {"name_locked": True})
    heading, newest, oldest = run("list").stdout.splitlines()
    assert heading.split()[:3] == ["ID", "CREATED", "HIDDEN"]
    assert newest.split() == [user["id"], f"{now():%Y-%m-%d}", "no", "bot", "U42", "yes", "-"]
    assert oldest.startswith(id_of(guest))
    assert oldest.endswith(r"'\x1b[2J\nZoë\u202e'")


def test_a_guest_is_hidden_shown_and_erased(api, guest, run):
    guest.win(guest.new_game(deal=2))
    player_id, onlooker = id_of(guest), api.guest()
    for command, entries in [("hide", 0), ("hide", 0), ("show", 1), ("erase", 0)]:
        assert run(command, player_id).returncode == 0
        assert len(onlooker.every(BOARD)) == entries
    assert not exists(guest)
    for unknown in (player_id, "nonsense\udc80"):
        result = run("hide", unknown)
        assert (result.returncode, "No player has the id" in result.stderr) == (1, True)


def test_pruning_spares_whoever_has_done_anything(api, bot, database, run):
    record = (other := bot.acting_as("user")).get(f"{other.new_game(deal=1)}/record")
    old_record = record | {"events": [record["events"][0] | {"at": "2020-01-01T00:00:00Z"}]}
    acts = {
        "move": lambda guest, game: guest.post(f"{game}/moves", {"card": "6D"}),
        "patch": lambda guest, game: guest.patch(game, {"public": True}),
        "delete": lambda guest, game: guest.delete(game),
        "import": lambda guest, _: guest.post("/v1/games/import", old_record),
        "merge": lambda guest, _: guest.post("/v1/me/merge", {"token": merged.secret}),
        "token": lambda guest, _: api.with_token(guest.post("/v1/me/tokens")["token"]).delete(
            "/v1/me/tokens/current"
        ),
        "only reads": lambda guest, game: guest.get(game),
    }
    merged, guests = api.guest(), {name: api.guest() for name in acts}
    games = {name: guest.new_game(deal=1) for name, guest in guests.items()}
    age_everything(database, 31)
    for name, act in acts.items():
        act(guests[name], games[name])
    guests["new"] = api.guest()

    before = all_rows(database)
    assert run("prune", "--idle-days", "32").stdout == "Erased 0 of 8 guests.\n"
    assert run("prune", "--idle-days", "30", "--dry-run").stdout == "Would erase 1 of 8 guests.\n"
    assert all_rows(database) == before
    assert run("prune", "--idle-days", "30").stdout == "Erased 1 of 8 guests.\n"
    assert [name for name, guest in guests.items() if not exists(guest)] == ["only reads"]
    assert len(bot.every("/v1/games")) == 1


def test_pruning_goes_in_parts_and_leaves_no_row(api, database, run, monkeypatch):
    monkeypatch.setattr(erasure, "GUESTS_AT_ONCE", 3)
    monkeypatch.setattr(holdings, "ROWS_ERASED_AT_ONCE", 12)
    for events in (0, 1, 1, 30, 6, 6, 6):
        guest = api.guest()
        for number in range(2 if events else 0):
            game = guest.new_game(deal=1, metadata={"a": "b"})
            guest.post(f"{game}/batch", {"actions": (TO_AND_FRO * 15)[:events]}, key=str(number))
    guest.win(guest.new_game(deal=2, metadata={"a": "b"}))
    with monkeypatch.context() as patch:  # A merge that never got beyond its first step.
        patch.setattr(merging, "_merge_some", lambda *_: 1 / 0)
        with pytest.raises(AssertionError):
            api.guest().post("/v1/me/merge", {"token": api.guest().secret})
    assert run("prune", "--idle-days", "0").stdout.startswith("Erased 8 of ")
    assert {table for table, rows in all_rows(database).items() if rows} <= {
        "numberers",
        "alembic_version",
    }


def test_a_guest_who_comes_back_during_a_pruning_stays(guest, database, run, monkeypatch):
    game = guest.new_game(deal=1)
    age_everything(database, 31)
    parts = erasure._parts

    def after_a_move(sizes):
        guest.post(f"{game}/moves", {"card": "6D"})
        return parts(sizes)

    monkeypatch.setattr(erasure, "_parts", after_a_move)
    assert run("prune", "--idle-days", "30").stdout == "Erased 0 of 1 guests.\n"
    assert guest.get(game)["version"] == 1


@pytest.mark.parametrize(("answer", "status"), [("n", 200), ("y", 401)])
def test_pruning_every_guest_asks_first_on_a_terminal(guest, database_url, answer, status):
    typing, terminal = os.openpty()
    with os.fdopen(typing, "w") as keys, os.fdopen(terminal) as stdin:
        print(answer, file=keys, flush=True)
        command = [COMMAND, "players", "prune", "--idle-days", "0"]
        settings = environment(database_url=database_url)
        said = subprocess.run(command, stdin=stdin, env=settings, capture_output=True, text=True)
    assert "every guest" in said.stderr
    assert guest.send("GET", "/v1/me").status_code == status
