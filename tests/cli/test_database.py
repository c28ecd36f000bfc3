import psycopg
import pytest

from seahaven_towers.players import applications
from tests.support.commands import complaint_of, invoke, output_of
from tests.support.databases import all_rows
from tests.support.manual import run_example
from tests.support.races import OPEN, deal, new_race
from tests.support.services import free_port


def test_migrate_makes_the_database(database_url):
    made = invoke("migrate", database_url=database_url)
    assert made.returncode == 0
    assert "is up to date" in made.stdout


@pytest.mark.parametrize("name", ["missing/seahaven.db", "."])
def test_a_path_that_cannot_be_a_file(tmp_path, name):
    line = complaint_of(invoke("migrate", database_url=f"sqlite:///{tmp_path}/{name}"))
    assert line.endswith(f"{tmp_path}/{name}: unable to open database file")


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
    game = guest.new_game(daily="today")
    guest.post(f"{game}/hint")
    guest.post(f"{game}/batch", {"actions": [{"type": "restart"}] * 1000})  # More than one part.
    guest.post("/v1/games/import", guest.get(f"{guest.new_game()}/record"), counted=True)
    race = new_race(old.with_token(key), **OPEN)
    deal(bot, race)
    old.with_token(key).post("/v1/races", key="once")
    guest.get("/v1/changes")
    keyed = guest.post("/v1/games", {"deal": 2}, key="once")
    with source.migration() as connection:
        connection.exec_driver_sql("INSERT INTO partial_imports SELECT max(id), 0 FROM games")
    assert all(all_rows(source).values()), "every table should have something to copy"

    url = postgresql.new_database()
    run_example("operations.md", "seahaven-towers transfer", tmp_path, NEW_URL=url)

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
