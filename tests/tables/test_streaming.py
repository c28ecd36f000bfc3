"""A long table, from a real server."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse, IncompleteRead

import pytest

from seahaven_towers.store.sqlite_locks import write_lock
from tests.support.hogs import LARGEST_METADATA
from tests.support.services import wait_until

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("end", ["revoked", "merged"])
def test_a_stalled_table_holds_nothing_and_is_broken_off_when_its_token_ends(
    new_server, database_url, open_database, end
):
    server = new_server(database_url=database_url).start()
    guest, database = server.api.guest(), open_database(database_url)
    for _ in range(300):  # A table of 12 MB, which no socket's buffer holds.
        guest.new_game(deal=1, metadata=LARGEST_METADATA)
    with socket.create_connection(("127.0.0.1", server.port), 20) as reader:
        reader.sendall(request_for(guest, "/v1/tables/games"))
        assert reader.recv(1, socket.MSG_PEEK)
        assert len(guest.send("GET", "/v1/tables/games").content.splitlines()) == 301
        with database.read() as connection:
            held = "PRAGMA wal_checkpoint(TRUNCATE)"
            if connection.dialect.name == "postgresql":
                held = "SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'"
            assert connection.exec_driver_sql(held).scalar() == 0
        if end == "revoked":
            guest.delete("/v1/me/tokens/current")
        else:
            server.api.guest().post("/v1/me/merge", {"token": guest.secret})
        with HTTPResponse(reader) as response:
            response.begin()
            with pytest.raises((IncompleteRead, ConnectionResetError)):
                response.read()
    assert "Traceback" not in server.log.read_text()


def request_for(guest, path, protocol="HTTP/1.1"):
    head = f"GET {path} {protocol}\r\nHost: x\r\nAuthorization: Bearer {guest.secret}"
    return f"{head}\r\n\r\n".encode()


@pytest.mark.parametrize("path", ["/v1/tables/games", "/v1/export"])
def test_a_stream_is_refused_over_http_1_0(new_server, path):
    server = new_server().start()
    with socket.create_connection(("127.0.0.1", server.port), 20) as reader:
        reader.sendall(request_for(server.api.guest(), path, "HTTP/1.0"))
        with HTTPResponse(reader) as response:
            response.begin()
            assert (response.status, b"proxy_http_version 1.1" in response.read()) == (422, True)


def test_heavy_requests_whose_clients_have_gone_leave_the_queue_unrun(new_server, tmp_path):
    server = new_server().start()
    guest, leaver = server.api.guest(), server.api.guest()
    with ThreadPoolExecutor() as pool, write_lock(tmp_path / "seahaven.db"):
        pool.submit(leaver.send, "DELETE", "/v1/me")  # Holds the queue for two seconds.
        wait_until(lambda: server.gauge("heavy_requests") == 1, "the erasure")
        with ExitStack() as clients:
            for _ in range(4):
                reader = clients.enter_context(socket.create_connection(("127.0.0.1", server.port)))
                reader.sendall(request_for(guest, "/v1/tables/moves?analysis=true"))
            wait_until(lambda: server.gauge("heavy_requests") == 5, "the tables")
    wait_until(lambda: server.gauge("heavy_requests") == 0, "the queue to empty")
    tables = [line for line in server.logged_requests() if "tables" in line["route"]]
    assert [line["status"] for line in tables] == [499] * 4
    assert guest.send("GET", "/v1/tables/moves").is_success
