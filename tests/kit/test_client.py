"""Runs the client's own tests in Node.js, against a real server with the default limits."""

import os
import subprocess
from pathlib import Path

import pytest

from seahaven_towers.players import applications

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


@pytest.fixture
def server(new_server, sqlite_url):
    return new_server(database_url=sqlite_url, rate_limit=None).start()


@pytest.mark.parametrize("name", sorted(file.name for file in HERE.glob("*.test.js")))
def test_the_client(server, open_database, sqlite_url, name, pytestconfig):
    key = applications.create(open_database(sqlite_url), "site")
    settings = {"SERVER_URL": server.url, "APPLICATION_KEY": key}
    result = subprocess.run(
        ["node", "--test", "--test-reporter=spec", HERE / name],
        env=os.environ | settings | ({"SEEDS": "100"} if pytestconfig.getoption("--long") else {}),
        capture_output=True,
        text=True,
        timeout=1200,
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_play_goes_on_through_a_restart(server):
    command, pipe = ["node", HERE / "through_a_restart.js"], subprocess.PIPE
    settings = os.environ | {"SERVER_URL": server.url}
    with subprocess.Popen(command, env=settings, stdin=pipe, stdout=pipe, text=True) as player:
        assert player.stdout.readline() == "playing\n"
        server.kill()
        assert player.stdout.readline() == "waiting\n"
        server.start()
        assert player.communicate(timeout=120)[0].endswith("restored\n")
    assert player.returncode == 0
