"""What only PostgreSQL can do to us."""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import psycopg
import pytest

from seahaven_towers.store import DatabaseUnavailable, database_at
from tests.support.services import free_port, wait_until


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


@pytest.mark.parametrize("hidden", ["TABLE pg_stat_activity", "FUNCTION pg_stat_get_activity"])
def test_a_role_that_may_not_read_pg_stat_activity_can_write(
    postgresql, open_database, open_api, hidden
):
    url = postgresql.new_database()
    role = url.rpartition("/")[2]
    with psycopg.connect(url, autocommit=True) as operator:
        operator.execute(f"CREATE ROLE {role} LOGIN; ALTER DATABASE {role} OWNER TO {role}")
        operator.execute(f"REVOKE ALL ON {hidden} FROM PUBLIC")
    guest = open_api(open_database(url.replace("seahaven@", f"{role}@"))).guest()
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


@pytest.mark.parametrize(
    "hosts", ["127.0.0.1,localhost/{}?port={}", "127.0.0.1:{1},localhost:{1}/{0}"]
)
def test_of_several_hosts_only_one_that_takes_writes_is_used(postgresql, hosts):
    url = postgresql.new_database()
    name = url.rpartition("/")[2]
    with psycopg.connect(url, autocommit=True) as operator:
        operator.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    database = database_at(f"postgresql://seahaven@{hosts.format(name, postgresql.port)}")
    with pytest.raises(DatabaseUnavailable, match="read-only"), database.read():
        pass


def test_a_url_may_name_the_directory_of_a_socket(postgresql, open_database):
    name, host = postgresql.new_database().rpartition("/")[2], quote(str(postgresql.directory), "")
    database = open_database(f"postgresql://seahaven@{host}:{postgresql.port}/{name}")
    with database.read() as connection:
        where = connection.exec_driver_sql("SELECT current_database(), inet_server_addr()").one()
    assert where == (name, None)


def test_a_token_that_ends_while_its_write_waits_for_the_lock(postgresql, open_database, open_api):
    url = postgresql.new_database()
    guest = open_api(open_database(url)).guest()
    with psycopg.connect(url) as revoking, ThreadPoolExecutor(1) as pool:
        revoking.execute("SELECT 1 FROM players FOR UPDATE")
        minting = pool.submit(guest.send, "POST", "/v1/me/tokens")
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
        wait_until(lambda: revoking.execute(waiting).fetchone(), "the write to wait")
        revoking.execute("DELETE FROM tokens")
        revoking.commit()
        assert minting.result().status_code == 401
        assert revoking.execute("SELECT count(*) FROM tokens").fetchone() == (0,)
