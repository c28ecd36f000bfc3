"""PostgreSQL with a synchronous standby that is absent."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.support.services import PostgreSQL, wait_until


@pytest.fixture
def own_cluster():
    if not PostgreSQL.programs():
        pytest.skip("PostgreSQL is not installed")
    cluster = PostgreSQL()
    yield cluster
    cluster.remove()


@pytest.mark.slow
def test_writes_are_not_acknowledged_and_use_up_no_connections(new_server, own_cluster):
    url = own_cluster.new_database()
    server = new_server(database_url=url).start()
    guests = [server.api.guest() for _ in range(12)]
    games = [guest.new_game(deal=1) for guest in guests]

    def move(number):
        return guests[number].send("POST", f"{games[number]}/moves", {"card": "8C"}, key="k")

    with psycopg.connect(url, autocommit=True) as admin:

        def expect_standby(name):
            admin.execute(f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
            admin.execute("SELECT pg_reload_conf()")
            time.sleep(0.5)

        def waiting():
            query = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
            return admin.execute(query).fetchone()[0]

        expect_standby("absent")
        with ThreadPoolExecutor(12) as pool:
            assert {answer.status_code for answer in pool.map(move, range(3))} == {503}
            for _ in range(3):
                assert {answer.status_code for answer in pool.map(move, range(12))} == {503}
        assert waiting() == 3
        assert guests[0].get(games[0])["version"] == 0

        expect_standby("")
        wait_until(lambda: not waiting(), "the commits to end")
    assert [move(number).json()["version"] for number in range(12)] == [1] * 12
