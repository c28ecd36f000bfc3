"""A long table, from a real server."""

import socket
from http.client import HTTPResponse, IncompleteRead

import pytest

from tests.support.hogs import LARGEST_METADATA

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
        head = f"GET /v1/tables/games HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {guest.secret}"
        reader.sendall(f"{head}\r\n\r\n".encode())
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
