"""Clients that stop, stall or dawdle, against a real server."""

import json
import resource
import socket
import time
from contextlib import ExitStack
from http.client import HTTPResponse, IncompleteRead

import pytest

from seahaven_towers.server.workers import IDLE_SECONDS
from tests.support.hogs import LARGEST_METADATA, stalled_connections
from tests.support.services import wait_until

pytestmark = pytest.mark.slow

CUT_OFF = {
    "no body": ("Content-Length: 14", b""),
    "whole JSON": ("Content-Length: 14", b"{}"),
    "no chunk": ("Transfer-Encoding: chunked", b""),
    "no last chunk": ("Transfer-Encoding: chunked", b"2\r\n{}\r\n"),
    "a broken chunk": ("Transfer-Encoding: chunked", b"2\r\n{}\r\nzz\r\n"),
}
NGINX_KEEPALIVE_TIMEOUT = 60


@pytest.fixture
def connect():
    """Sends a request's head on a new connection, or on a given one."""
    with ExitStack() as stack:

        def send_head(server, request, player, *headers, on=None):
            if not on:
                on = stack.enter_context(socket.socket())
                on.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
                on.settimeout(30)
                on.connect(("127.0.0.1", server.port))
            lines = [f"{request} HTTP/1.1", "Host: localhost", "Content-Type: application/json"]
            lines += [*map(": ".join, player.headers.items()), *headers, "", ""]
            on.sendall("\r\n".join(lines).encode())
            return on

        yield send_head


def answer(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.headers["Connection"], json.load(response)


def test_a_request_that_is_cut_off_changes_nothing(new_server, connect):
    server = new_server().start()
    guest = server.api.guest()
    game, logged = guest.new_game(deal=1), len(server.logged_requests())
    requests = [f"POST {game}/resign", "POST /v1/games", f"DELETE {game}", "DELETE /v1/me"]
    for request in requests:
        for framing, sent in CUT_OFF.values():
            connection = connect(server, request, guest, framing, "Idempotency-Key: k")
            connection.sendall(sent)
            connection.close()
            logged += 1
            wait_until(lambda count=logged: len(server.logged_requests()) == count, "a refusal")
            assert server.logged_requests()[-1]["status"] == 400
    assert [row["status"] for row in guest.every("/v1/games")] == ["playing"]
    assert guest.post(f"{game}/resign", {"version": 0}, key="k")["status"] == "resigned"


def test_a_body_that_comes_in_pieces_is_waited_for(new_server, connect):
    server = new_server().start()
    connection = connect(server, "POST /v1/games", server.api.guest(), "Transfer-Encoding: chunked")
    for piece in (b'8\r\n{"deal":\r\n', b"2\r\n7}\r\n", b"0\r\n\r\n"):
        time.sleep(0.1)
        connection.sendall(piece)
    assert answer(connection)[2]["deal"] == "7"


def test_stalled_and_idle_connections_are_closed(hasty_server, connect):
    server, guest = hasty_server, hasty_server.api.guest()
    stalled = connect(server, "POST /v1/games", guest, "Content-Length: 14")
    idle = connect(server, "GET /healthz", guest)
    with socket.create_connection(("127.0.0.1", server.port), 30) as silent:
        status, closing, problem = answer(stalled)
        assert (status, closing, problem["code"]) == (400, "close", "malformed_json")
        assert answer(idle)[0] == 200
        assert [each.recv(1) for each in (stalled, idle, silent)] == [b""] * 3


def test_an_idle_connection_outlasts_nginxs():
    assert IDLE_SECONDS > NGINX_KEEPALIVE_TIMEOUT


def test_after_an_early_refusal_the_connection_is_good_or_said_to_close(new_server, connect):
    server = new_server().start()
    connection = connect(server, "POST /v1/games", server.api, "Content-Length: 2")
    time.sleep(0.2)  # Long enough for a refusal that does not wait for the body.
    connection.sendall(b"{}")
    assert answer(connection)[:2] == (401, None)
    connect(server, "POST /v1/solve", server.api, "Content-Length: 300000", on=connection)
    assert answer(connection)[:2] == (413, "close")


def test_a_body_with_no_room_on_disk_is_refused_for_now(new_server):
    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    guest = new_server().start(preexec_fn=small_files_only).api.guest()
    problem = guest.refused("POST", "/v1/games/import", content="{}".ljust(2**20 + 1))
    assert problem["code"] == "unavailable"


def test_only_so_many_large_bodies_wait_at_once(hasty_server, connect):
    guest, large = hasty_server.api.guest(), "{}".ljust(17_000)
    two = [connect(hasty_server, "POST /v1/games", guest, "Content-Length: 20000") for _ in "12"]
    for connection in two:
        connection.sendall(large.encode())
    assert sorted(answer(connection)[0] for connection in two) == [400, 503]
    assert guest.post("/v1/games", content=large)["version"] == 0


@pytest.mark.parametrize("count", [1500, pytest.param(10_000, marks=pytest.mark.slow)])
def test_play_goes_on_beside_stalled_connections(new_server, count):
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 1.5 * count:
        pytest.skip("too few open files are allowed")
    server = new_server().start()
    with stalled_connections(server.port, count) as connections:
        guest = server.api.guest()
        assert guest.win(guest.new_game(deal=1))["status"] == "won"
        connections[-1].sendall(b'"deal": 1}'.ljust(99))
        assert answer(connections[-1])[2]["verdict"] == "winnable"


def test_readers_that_stall_hold_no_thread_and_little_memory(new_server, connect):
    server = new_server().start()
    guest = server.api.guest()
    for _ in range(300):  # An export of 12 MB.
        guest.new_game(deal=1, metadata=LARGEST_METADATA)
    before = server.most_megabytes()
    readers = [connect(server, "GET /v1/export", guest) for _ in range(20)]
    for reader in readers:
        assert reader.recv(1, socket.MSG_PEEK)
    other = server.api.guest()
    assert other.win(other.new_game(deal=1))["status"] == "won"
    assert len(guest.send("GET", "/v1/export").content.splitlines()) == 300
    assert server.most_megabytes() - before < 60


def test_a_reader_that_stalls_for_good_is_given_up(hasty_server, new_server, connect):
    unlimited = new_server().start().api.guest()
    for _ in range(300):
        unlimited.new_game(deal=1, metadata=LARGEST_METADATA)
    reader = connect(hasty_server, "GET /v1/export", unlimited)
    port = reader.getsockname()[1]
    assert reader.recv(1, socket.MSG_PEEK)
    assert hasty_server.sockets(peer=port)
    wait_until(lambda: not hasty_server.sockets(peer=port), "the server to close its socket")
    with HTTPResponse(reader) as response:
        response.begin()
        with pytest.raises((IncompleteRead, ConnectionResetError)):
            response.read()
