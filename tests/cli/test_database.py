import shutil
import sqlite3
import stat
from contextlib import closing

import psycopg
import pytest

from seahaven_towers.players import applications
from tests.support.commands import complaint_of, invoke, output_of
from tests.support.databases import all_rows
from tests.support.manual import run_example
from tests.support.races import OPEN, deal, new_race
from tests.support.reference import ROOT
from tests.support.services import free_port


def test_migrate_makes_the_database(database_url):
    made = invoke("migrate", database_url=database_url)
    assert made.returncode == 0
    assert "is up to date" in made.stdout


@pytest.mark.parametrize("name", ["missing/seahaven.db", "."])
def test_a_path_that_cannot_be_a_file(tmp_path, name):
    line = complaint_of(invoke("migrate", database_url=f"sqlite:///{tmp_path}/{name}"))
    assert line.endswith(f"{tmp_path / name}: unable to open database file")


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("{port}/games", "Connection refused"),
        ("{port}/games?password=hunter2", "Connection refused"),
        ("{port}/games?colour=red", 'invalid connection option "colour"'),
        ("port/games", "SEAHAVEN_DATABASE_URL"),
    ],
)
def test_a_postgresql_that_cannot_be_used_is_named_without_its_password(rest, cause):
    url = "postgresql://me:hunter2@127.0.0.1:" + rest.format(port=free_port())
    line = complaint_of(invoke("migrate", database_url=url))
    assert cause in line
    assert "hunter2" not in line


OTHER_COMMANDS = [
    *(["apps", "create", "a"], ["apps", "list"], ["table", "games"], ["players", "list"]),
    *(["players", "prune", "--idle-days", "1", "--dry-run"], ["transfer", "postgresql://db/x"]),
]
OLD = ROOT / "tests/data/releases/1.1.0/seahaven.sqlite"


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("command", OTHER_COMMANDS, ids=" ".join)
def test_no_other_command_makes_or_migrates_a_database(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = complaint_of(invoke(*command))
    assert f"There is no database at sqlite:///{tmp_path}/seahaven.db" in line
    assert files_in(tmp_path) == {}
    shutil.copy(OLD, "seahaven.db")
    assert "run `seahaven-towers migrate`" in complaint_of(invoke(*command))
    assert files_in(tmp_path) == {"seahaven.db": OLD.read_bytes()}


def test_an_empty_postgresql_database_is_left_empty(postgresql):
    line = complaint_of(invoke("apps", "create", "a", database_url=postgresql.new_database()))
    assert "There is no database" in line


def test_backup_and_restore_take_an_older_releases_file_as_it_is(tmp_path, monkeypatch):
    def dump(file):
        with closing(sqlite3.connect(f"file:{file}?immutable=1", uri=True)) as connection:
            return sorted(connection.iterdump())

    monkeypatch.chdir(tmp_path)
    shutil.copy(OLD, "old.db")
    output_of(invoke("backup", "backup.db", database_url="sqlite:///old.db"))
    assert (tmp_path / "old.db").read_bytes() == OLD.read_bytes()
    assert f"{tmp_path}/seahaven.db" in output_of(invoke("restore", "backup.db"))
    assert dump("backup.db") == dump("seahaven.db") == dump(OLD)


@pytest.mark.slow
def test_restore_refuses_while_a_server_runs_and_keeps_what_it_replaces(
    new_server, sqlite_url, tmp_path
):
    def restore():
        return invoke("restore", tmp_path / "backup.db", database_url=sqlite_url)

    server = new_server(database_url=sqlite_url).start()
    output_of(invoke("backup", tmp_path / "backup.db", database_url=sqlite_url))
    assert "Stop the server" in complaint_of(restore())
    guest = server.api.guest()
    modes = {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("*.db*")}
    assert (modes, len(list(tmp_path.glob("*.db*")))) == ({0o600}, 6)
    server.kill()

    kept = output_of(restore()).split()[-1]
    assert server.start().api.refused("GET", "/v1/me", headers=guest.headers)["status"] == 401
    server.kill()
    output_of(invoke("restore", kept, database_url=sqlite_url))
    server.start()
    assert guest.get("/v1/me")


def test_restores_that_are_refused_change_nothing(open_database, sqlite_url, tmp_path):
    def refusal(name):
        return complaint_of(invoke("restore", tmp_path / name, database_url=sqlite_url))

    database = open_database(sqlite_url)
    applications.create(database, "bot")
    before = all_rows(database)
    (tmp_path / "notes").write_text("Not a database.\n" * 100)
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(OLD.read_bytes()[:40_000])
    shutil.copy(OLD, tmp_path / "good")
    assert "There is no backup" in refusal("missing")
    assert "not a database" in refusal("notes")
    assert "not a backup" in refusal("empty")
    (tmp_path / "nearly").write_bytes(OLD.read_bytes()[:-1])
    assert "cut short" in refusal("nearly")
    with closing(sqlite3.connect(shutil.copy(OLD, tmp_path / "torn"))) as connection:
        connection.executescript(
            "PRAGMA writable_schema = ON; UPDATE sqlite_master"
            " SET sql = replace(sql, 'created_at', 'version') WHERE name = 'ix_games_player'"
        )
    assert "damaged" in refusal("torn")
    assert "malformed" in refusal("cut")
    assert "the database itself" in refusal("seahaven.db")
    assert "is in use" in refusal("good")  # This test has it open, as any program might.
    assert all_rows(database) == before
    for command in ("backup", "restore"):
        assert "must be a file" in invoke(command, "-", database_url=sqlite_url).stderr


def test_a_damaged_database_can_be_restored_over(sqlite_url, tmp_path):
    (tmp_path / "seahaven.db").write_text("Damaged.\n" * 100)
    output_of(invoke("restore", shutil.copy(OLD, tmp_path / "good"), database_url=sqlite_url))
    assert invoke("migrate", database_url=sqlite_url).returncode == 0


def test_a_backup_holds_no_stray_text_and_restoring_it_clears_the_database(
    open_database, sqlite_url, tmp_path
):
    with closing(open_database(sqlite_url)) as database, database.migration() as connection:
        for statement in (
            "INSERT INTO players (public_id, name, created_at) VALUES ('y', 'Kept Name', 0)",
            "PRAGMA secure_delete = OFF",  # As release 1.0.0 deleted.
            "INSERT INTO players (public_id, name, created_at) VALUES ('x', 'Erased Name', 0)",
            "DELETE FROM players WHERE public_id = 'x'",
        ):
            connection.exec_driver_sql(statement)
    assert b"Erased Name" in (tmp_path / "seahaven.db").read_bytes()
    output_of(invoke("backup", tmp_path / "backup.db", database_url=sqlite_url))
    assert b"Erased Name" not in (tmp_path / "backup.db").read_bytes()

    run_example("guides/backups.md", "clean.db", tmp_path)
    assert [file for file in tmp_path.iterdir() if b"Erased Name" in file.read_bytes()] == []
    assert b"Kept Name" in (tmp_path / "seahaven.db").read_bytes()


def test_a_backup_is_one_file_with_every_row(open_database, open_api, sqlite_url, tmp_path):
    database = open_database(sqlite_url)
    open_api(database).guest().new_game(deal=1)
    folder = tmp_path / "backups"
    folder.mkdir()
    output_of(invoke("backup", folder / "a.db", database_url=sqlite_url))
    assert list(folder.iterdir()) == [folder / "a.db"]
    assert all_rows(open_database(f"sqlite:///{folder}/a.db")) == all_rows(database)


def test_backups_that_are_refused_leave_nothing_behind(open_database, sqlite_url, tmp_path):
    def refusal(name, url=sqlite_url):
        before = {file: file.read_bytes() for file in tmp_path.iterdir()}
        line = complaint_of(invoke("backup", tmp_path / name, database_url=url))
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
        return line

    assert "There is no database" in refusal("a.db")
    assert "pg_dump" in refusal("a.db", f"postgresql://127.0.0.1:{free_port()}/games")
    open_database(sqlite_url)
    assert "already exists" in refusal("seahaven.db")
    assert "No such file or directory" in refusal("missing/a.db")
    (tmp_path / "seahaven.db").write_text("Not a database.\n" * 100)
    assert "not a database" in refusal("a.db")


def test_transfer_moves_a_whole_installation(
    open_database, open_api, sqlite_url, postgresql, tmp_path
):
    source = open_database(sqlite_url)
    old, key = open_api(source), applications.create(source, "bot")
    token = old.post("/v1/players", {"name": "Zoë"})["token"]
    guest, bot = old.with_token(token), old.with_token(key, "ann")
    for player in (guest, bot):
        player.delete(player.new_game(deal=3))  # Leaves a gap in the row numbers.
        player.win(player.new_game(deal=1, metadata={"room": "7"}))
    bot.post(f"{bot.new_game(deal=2, variant='freecell')}/hint")
    game = guest.new_game(daily="today")
    guest.post(f"{game}/hint")
    guest.post(f"{game}/batch", {"actions": [{"type": "restart"}] * 1000})  # More than one part.
    guest.post("/v1/games/import", bot.get(f"{bot.new_game()}/record"), counted=True)
    race = new_race(old.with_token(key), **OPEN)
    deal(bot, race)
    old.with_token(key).post("/v1/races", key="once")
    guest.post(f"{guest.new_game(puzzle=1)}/resign")
    guest.get("/v1/changes")
    keyed = guest.post("/v1/games", {"deal": 2}, key="once")
    with source.migration() as connection:
        connection.exec_driver_sql("INSERT INTO partial_imports SELECT max(id), 0 FROM games")
    assert all(all_rows(source).values()), "every table should have something to copy"

    url = postgresql.new_database()
    run_example("guides/backups.md", "seahaven-towers transfer", tmp_path, NEW_URL=url)

    target = open_database(url)
    new = open_api(target)
    assert sizes(target) == sizes(source)
    for before, after in ((guest, new.with_token(token)), (bot, new.with_token(key, "ann"))):
        for path in ("/v1/me/stats", "/v1/games?metadata=room:7", "/v1/deals/1/leaderboard"):
            assert after.get(path) == before.get(path)
        assert after.get("/v1/deals/1/leaderboard")["me"]["rank"] == 1
        assert after.send("GET", "/v1/export").text == before.send("GET", "/v1/export").text
    assert new.with_token(key, "ann").get(race) == bot.get(race)
    repeat = new.with_token(token).send("POST", "/v1/games", {"deal": 2}, key="once")
    assert (repeat.json(), repeat.headers["Idempotent-Replayed"]) == (keyed, "true")

    newcomer = new.with_token(applications.create(target, "second"), "bob")
    assert newcomer.post("/v1/games", {"deal": 1}, key="new")["version"] == 0
    rival = new.guest()
    rival.win(rival.new_game(deal=1))
    assert len(rival.get("/v1/deals/1/leaderboard")["items"]) == 2

    before = all_rows(target)
    assert "not empty" in complaint_of(invoke("transfer", url, database_url=sqlite_url))
    assert all_rows(target) == before


def test_after_a_transfer_no_guest_gets_an_erased_players_number(
    open_database, open_api, sqlite_url, postgresql
):
    source = open_database(sqlite_url)
    erased = open_api(source).with_token(applications.create(source, "bot"), "ann")
    erased.new_game()
    erased.delete("/v1/me")
    url = postgresql.new_database()
    assert invoke("transfer", url, database_url=sqlite_url).returncode == 0
    assert open_api(open_database(url)).guest().get("/v1/changes")["items"] == []

    again = postgresql.new_database()
    assert invoke("transfer", again, database_url=url).returncode == 0
    assert open_api(open_database(again)).guest().get("/v1/changes")["items"] == []


def test_a_transfer_that_fails_copies_nothing(open_database, open_api, sqlite_url, postgresql):
    open_api(open_database(sqlite_url)).guest().new_game(deal=1)
    url = postgresql.new_database()
    target = open_database(url)
    before = all_rows(target)
    with psycopg.connect(url) as connection:
        connection.execute("LOCK TABLE events IN EXCLUSIVE MODE")
        assert "unavailable" in complaint_of(invoke("transfer", url, database_url=sqlite_url))
    assert all_rows(target) == before


def test_transfer_needs_a_source_and_a_postgresql_url(sqlite_url):
    url = f"postgresql://127.0.0.1:{free_port()}/games"
    assert "There is no database" in complaint_of(invoke("transfer", url, database_url=sqlite_url))
    assert "postgresql://" in invoke("transfer", "postgres.db", database_url=sqlite_url).stderr


def sizes(database):
    return {table: len(rows) for table, rows in all_rows(database).items()}
