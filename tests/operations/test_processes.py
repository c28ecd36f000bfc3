import json
import os
import signal
import socket
import time
from http.client import HTTPResponse

import pytest

from seahaven_towers.server.workers import SHUTDOWN_SECONDS
from tests.support.processes import children_of, is_running
from tests.support.services import is_listening, wait_until

pytestmark = pytest.mark.slow

# The log cannot tell: on a busy machine granian may say that it killed a worker that had ended.
BEFORE_THE_KILL = SHUTDOWN_SECONDS - 2


@pytest.mark.parametrize("stop", ["SIGTERM", "Ctrl-C", "a closed terminal"])
def test_stopping_finishes_requests_in_flight_and_waits_for_no_idle_one(new_server, tmp_path, stop):
    server = new_server(workers=2).start()
    workers = server.wait_for_workers()
    guest = server.api.guest()  # Its connection stays open.
    game, body = guest.new_game(deal=1), b'{"card": "6D"}'
    head = (
        f"POST {game}/moves HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
        f"Authorization: {guest.headers['Authorization']}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    address = ("127.0.0.1", server.port)
    with socket.create_connection(address), socket.create_connection(address, 30) as slow:
        slow.sendall(head.encode())
        assert slow.recv(100).startswith(b"HTTP/1.1 100")  # The server is reading the body.
        if stop == "SIGTERM":
            server.process.terminate()
        else:
            os.killpg(server.process.pid, signal.SIGINT if stop == "Ctrl-C" else signal.SIGHUP)
        wait_until(lambda: not is_listening(server.port), "the port to close")

        slow.sendall(body)
        with HTTPResponse(slow) as response:
            response.begin()
            assert json.load(response)["version"] == 1
        assert server.process.wait(BEFORE_THE_KILL) == 0

    output = server.log.read_text()
    assert "Traceback" not in output
    assert not any(map(is_running, workers))
    assert not list(tmp_path.glob("seahaven-metrics-*"))


@pytest.mark.parametrize("attempt", range(4))
def test_stopping_under_a_hail_of_signals(new_server, attempt):
    """Signalling `make run` as a group reaches the server twice, since make passes it on."""
    server = new_server().start()
    workers = server.wait_for_workers()
    deadline = time.monotonic() + 0.1
    while time.monotonic() < deadline:
        os.kill(server.process.pid, signal.SIGTERM)
    server.process.wait(BEFORE_THE_KILL)
    assert not any(map(is_running, workers))
    assert "Traceback" not in server.log.read_text()


def test_stopping_while_a_worker_loads(new_server):
    server = new_server().start(wait=False)
    wait_until(lambda: children_of(server.process.pid), "a worker")
    time.sleep(0.1)
    server.process.terminate()
    assert server.process.wait(BEFORE_THE_KILL) == 0


def test_under_nohup_a_closed_terminal_changes_nothing(new_server):
    server = new_server().start(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    workers = server.wait_for_workers()
    os.killpg(server.process.pid, signal.SIGHUP)
    for _ in range(20):
        server.api.guest()
    assert server.worker_pids() == workers


def test_workers_leave_ctrl_c_to_their_master(new_server):
    server = new_server().start()
    [worker] = server.wait_for_workers()
    os.kill(worker, signal.SIGINT)
    for _ in range(20):
        server.api.guest()
    assert server.worker_pids() == [worker]


def test_a_worker_is_replaced_however_often_it_is_killed(new_server):
    server = new_server().start()
    killed = set()
    for _ in range(4):
        [worker] = wait_until(lambda: set(children_of(server.process.pid)) - killed, "a worker")
        os.kill(worker, signal.SIGKILL)
        killed.add(worker)
    server.wait_until_up()
    assert server.api.guest().get("/v1/me")["name"] is None


def test_a_worker_that_cannot_load_stops_the_server(new_server, tmp_path, monkeypatch):
    (tmp_path / "flask_cors.py").write_text("raise ImportError('a broken installation')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    server = new_server().start(wait=False)
    assert server.process.wait(60) == 1
    assert "a broken installation" in server.log.read_text()


def test_no_worker_outlives_its_master(new_server, tmp_path):
    server = new_server(workers=2).start()
    workers = server.wait_for_workers()
    assert list(tmp_path.glob("seahaven-metrics-*"))
    server.process.kill()
    wait_until(lambda: not any(map(is_running, workers)), "the workers to end")
    wait_until(lambda: not is_listening(server.port), "the port to close")
    assert not list(tmp_path.glob("seahaven-metrics-*"))
