import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from seahaven_towers.store.sqlite_locks import write_lock
from tests.support.audit import audit
from tests.support.crowd import Crowd
from tests.support.services import wait_until


def test_killing_the_server(new_server, sqlite_url, rounds):
    server = new_server(database_url=sqlite_url, workers=2).start()
    with Crowd(server.url) as crowd:
        for _ in rounds(2, 100):
            crowd.wait_for()
            server.kill()
            crowd.wait_for("unreachable", 1)
            server.start()
        crowd.wait_for()
    audit(crowd, server.api, sqlite_url)
    print(crowd.tally)


@pytest.mark.slow
def test_killing_a_worker(new_server, sqlite_url, rounds):
    server = new_server(database_url=sqlite_url, workers=2).start()
    with Crowd(server.url) as crowd:
        for number in rounds(2, 20):
            victim = sorted(server.wait_for_workers())[number % 2]
            crowd.wait_for()
            os.kill(victim, signal.SIGKILL)
            wait_until(lambda pid=victim: pid not in server.worker_pids(), "the worker to end")
        server.wait_for_workers()
        crowd.wait_for()
    audit(crowd, server.api, sqlite_url)
    print(crowd.tally)


@pytest.mark.slow
def test_writes_resume_after_a_worker_is_replaced_on_a_busy_machine(
    new_server, sqlite_url, tmp_path, rounds
):
    server = new_server(database_url=sqlite_url, workers=2).start()
    with ExitStack() as stack, Crowd(server.url) as crowd:
        for _ in range(os.cpu_count()):
            spinning = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", "while True: 0"])
            )
            stack.callback(spinning.kill)
        for number in rounds(2, 20):
            victim = sorted(server.wait_for_workers())[number % 2]
            with write_lock(tmp_path / "seahaven.db"):  # The new worker starts out waiting for it.
                os.kill(victim, signal.SIGKILL)
                wait_until(lambda pid=victim: pid not in server.worker_pids(), "the worker to end")
                server.wait_for_workers()
                time.sleep(0.5)
            crowd.wait_for()
    audit(crowd, server.api, sqlite_url)


def test_killing_one_node_of_two(new_server, postgresql, rounds):
    url = postgresql.new_database()
    nodes = [new_server(database_url=url).start(wait=False) for _ in range(2)]
    for node in nodes:
        node.wait_until_up()
    with Crowd(*(node.url for node in nodes)) as crowd:
        for number in rounds(1, 20):
            crowd.wait_for()
            nodes[number % 2].kill()
            crowd.wait_for("unreachable", 1)
            crowd.wait_for()
            nodes[number % 2].start()
    audit(crowd, nodes[0].api, url)
    print(crowd.tally)


def test_restarting_postgresql(new_server, postgresql, rounds):
    url = postgresql.new_database()
    server = new_server(database_url=url).start()
    with Crowd(server.url) as crowd:
        for number in rounds(2, 20):
            crowd.wait_for()
            with postgresql.stopped(("fast", "immediate")[number % 2]):
                crowd.wait_for("unavailable", 4)
        crowd.wait_for()
    audit(crowd, server.api, url)
    print(crowd.tally)
