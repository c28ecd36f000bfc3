"""What only PostgreSQL can do to us."""

import time

import psycopg
import pytest

from seahaven_towers.store import DatabaseUnavailable
from tests.support.services import free_port


def test_writes_come_back_after_a_read_only_spell(postgresql, open_database, open_api):
    url = postgresql.new_database()
    database = open_database(url)
    guest = open_api(database).guest()
    setting = f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only"
    with psycopg.connect(url, autocommit=True) as operator:
        operator.execute(f"{setting} = on")
        database.close()
        assert guest.refused("POST", "/v1/games", {})["code"] == "unavailable"
        operator.execute(f"{setting} = off")
    assert guest.post("/v1/games", {})["version"] == 0


def test_a_query_that_is_given_up_stops_running(postgresql, open_database):
    url = postgresql.new_database()
    with pytest.raises(DatabaseUnavailable), open_database(url).read() as connection:
        connection.exec_driver_sql("SELECT pg_sleep(60)")
    with psycopg.connect(url) as operator:
        sleeping = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        assert operator.execute(sleeping).fetchone() == (0,)


def test_a_restart_while_all_is_quiet_costs_no_request(postgresql, open_database, open_api):
    guest = open_api(open_database(postgresql.new_database())).guest()
    with postgresql.stopped():
        time.sleep(1)
    assert guest.post("/v1/games", {})["version"] == 0


@pytest.mark.parametrize(
    "hosts", ["127.0.0.1:{dead},127.0.0.1:{live}", "[::1]:{dead},localhost:{live}"]
)
def test_a_url_may_name_several_hosts(postgresql, open_database, open_api, hosts):
    name = postgresql.new_database().rpartition("/")[2]
    hosts = hosts.format(dead=free_port(), live=postgresql.port)
    database = open_database(f"postgresql://seahaven:hunter%402@{hosts}/{name}?sslmode=disable")
    assert open_api(database).guest().post("/v1/games", {})["version"] == 0
    assert name in str(database)
    assert "hunter" not in str(database)
