"""A database that is locked or out of reach, with more writers waiting than there are threads."""

import fcntl
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.support.processes import frozen
from tests.support.services import wait_until

WRITERS = 64
# If each writer sat out its own time-out, eight at a time, the last would wait 16 seconds.
WITHIN_SECONDS = 15


@contextmanager
def locked(url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield
    else:
        with psycopg.connect(url) as connection:
            connection.execute("LOCK TABLE players IN EXCLUSIVE MODE")
            yield


@contextmanager
def writers_refused(guest, game):
    """Sends many moves at once, and runs the block while they wait."""

    def move(_):
        response = guest.send("POST", f"{game}/moves", {"card": "6D"})
        return response.status_code, response.headers.get("Retry-After")

    began = time.monotonic()
    with ThreadPoolExecutor(WRITERS) as pool:
        answers = pool.map(move, range(WRITERS))
        yield
        assert set(answers) == {(503, "1")}
    assert time.monotonic() - began < WITHIN_SECONDS


def start_a_game(new_server, url):
    guest = new_server(database_url=url).start().api.guest()
    return guest, guest.new_game(deal=1)


def check_recovery(guest, game):
    wait_until(lambda: guest.send("GET", "/readyz").is_success, "readiness")
    assert guest.post(f"{game}/moves", {"card": "6D"})["version"] == 1
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: guest.new_game(deal=1), range(16)))) == 16


def test_a_locked_database_refuses_writes_and_serves_reads(new_server, database_url):
    guest, game = start_a_game(new_server, database_url)
    with locked(database_url), writers_refused(guest, game):
        for _ in range(5):
            assert guest.get(game)["version"] == 0
        assert guest.send("GET", "/readyz").status_code == 200
    check_recovery(guest, game)


@pytest.mark.slow
def test_a_process_that_hangs_while_it_holds_the_write_lock(new_server, sqlite_url):
    guest, game = start_a_game(new_server, sqlite_url)
    with Path(sqlite_url.removeprefix("sqlite:///") + "-lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with writers_refused(guest, game):
            assert guest.get(game)["version"] == 0
    check_recovery(guest, game)


@pytest.mark.parametrize("fault", ["stopped", "frozen"])
def test_postgresql_out_of_reach(new_server, postgresql, fault):
    guest, game = start_a_game(new_server, postgresql.new_database())
    with postgresql.stopped() if fault == "stopped" else frozen(postgresql.pid):
        with writers_refused(guest, game):
            assert guest.refused("GET", "/readyz")["code"] == "unavailable"
        assert guest.send("GET", "/healthz").status_code == 200
        assert guest.post("/v1/validate", {"deal": 1})["legal_moves"]
    check_recovery(guest, game)


def test_one_locked_player_does_not_stop_the_others(postgresql, open_database, open_api):
    url = postgresql.new_database()
    api = open_api(open_database(url))
    stuck, other = api.guest(name="stuck"), api.guest()
    with psycopg.connect(url) as connection:
        connection.execute("SELECT 1 FROM players WHERE name = 'stuck' FOR UPDATE")
        assert stuck.refused("POST", "/v1/games", {})["code"] == "unavailable"
        with ThreadPoolExecutor(1) as pool:
            pool.submit(stuck.send, "POST", "/v1/games", {})
            waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
            wait_until(lambda: connection.execute(waiting).fetchone(), "the retry to wait")
            assert other.send("POST", "/v1/games", {}).status_code == 201
            connection.rollback()
    assert stuck.post("/v1/games", {})["version"] == 0
