"""After an erasure, SQLite's files no longer hold what was erased."""

import fcntl
import subprocess
import sys
import time
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from tests.support.commands import invoke
from tests.support.servers import environment

TEXTS = {"name": "Erasmus Leaver", "external_id": "leaver-4711", "value": "a private note"}

# Closing a file drops its process's locks on it, so the search is another process's.
SEARCH = """
import pathlib, sys
files = [file.read_bytes() for file in pathlib.Path(sys.argv[1]).glob("seahaven.db*")]
print(*(text for text in sys.argv[2:] if any(text.encode() in file for file in files)), sep="\\n")
"""


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def on_disk(tmp_path):
    def found():
        command = [sys.executable, "-c", SEARCH, tmp_path, *TEXTS.values()]
        return set(subprocess.check_output(command, text=True).splitlines()) - {""}

    return found


def leave_traces(player):
    player.patch("/v1/me", {"name": TEXTS["name"]})
    for value in (TEXTS["value"], TEXTS["value"] + "\U00020000" * 480):  # That fills pages.
        start = {"deal": 2, "metadata": {"note": value, "again": value, "thrice": value}}
        player.win(f"/v1/games/{player.post('/v1/games', start, key=str(len(value)))['id']}")
    return player.get("/v1/me")["id"]


def soon(check):
    deadline = time.monotonic() + 20
    while not (passed := check()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return passed


@pytest.mark.parametrize("how", ["by the player", "by the key", "by a merge"])
def test_an_erasure_reaches_the_disk(api, bot, on_disk, how):
    player = api.guest() if how == "by a merge" else bot.acting_as(TEXTS["external_id"])
    player_id = leave_traces(player)
    assert on_disk() >= {TEXTS["name"], TEXTS["value"]}
    if how == "by a merge":
        api.guest(name="Other").post("/v1/me/merge", {"token": player.secret})
        assert soon(lambda: on_disk() == {TEXTS["value"]})
    else:
        player.delete("/v1/me") if how == "by the player" else bot.delete(
            f"/v1/players/{player_id}"
        )
        assert soon(lambda: not on_disk())


def test_a_reader_puts_it_off_without_holding_up_writers(bot, guest, database, on_disk):
    player_id = leave_traces(bot.acting_as(TEXTS["external_id"]))
    with database.snapshot() as backup:
        backup.exec_driver_sql("SELECT count(*) FROM players").all()
        bot.delete(f"/v1/players/{player_id}")
        for _ in range(8):
            guest.new_game(deal=1)
            time.sleep(0.1)
        assert on_disk()
    assert soon(lambda: not on_disk())


@pytest.mark.parametrize("command", ["erase", "prune"])
def test_a_command_has_done_so_when_it_ends(guest, sqlite_url, on_disk, command):
    player_id = leave_traces(guest)
    arguments = ["erase", player_id] if command == "erase" else ["prune", "--idle-days", "0"]
    result = invoke("players", *arguments, database_url=sqlite_url)
    assert (result.returncode, result.stderr, on_disk()) == (0, "", set())


def test_every_checkpoint_runs_under_the_write_lock(guest, database):
    """Beside a writer, one can lose a commit in SQLite up to 3.51.2."""
    lock_was_held = []

    def try_the_lock(_connection, _cursor, statement, *_):
        if "wal_checkpoint" in statement:
            with Path(f"{database.file}-lock").open() as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    lock_was_held.append(False)
                except BlockingIOError:
                    lock_was_held.append(True)

    event.listen(Engine, "before_cursor_execute", try_the_lock)
    try:
        guest.delete("/v1/me")
        database.close()
    finally:
        event.remove(Engine, "before_cursor_execute", try_the_lock)
    assert set(lock_was_held) == {True}


PRELOADED = """
import os, sys
from seahaven_towers.api import create_app

client = create_app().test_client()
if os.fork():
    os._exit(os.waitstatus_to_exitcode(os.wait()[1]))
token = client.post("/v1/players", json={"name": sys.argv[1]}).json["token"]
input("made\\n")
erased = client.delete("/v1/me", headers={"Authorization": f"Bearer {token}"})
print(erased.status_code, flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
def test_a_server_may_fork_after_loading_the_application(sqlite_url, on_disk):
    command, pipe = [sys.executable, "-c", PRELOADED, TEXTS["name"]], subprocess.PIPE
    settings = environment(database_url=sqlite_url)
    with subprocess.Popen(command, env=settings, stdin=pipe, stdout=pipe, text=True) as server:
        assert server.stdout.readline() == "made\n"
        assert on_disk() == {TEXTS["name"]}
        print(file=server.stdin, flush=True)
        assert server.stdout.readline() == "204\n"
        assert soon(lambda: not on_disk())
