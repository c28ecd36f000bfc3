"""examples/sync.py, beside a busy application."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from seahaven_towers.players import applications
from tests.support.reference import ROOT
from tests.support.services import wait_until
from tests.support.users import BusyUsers

pytestmark = pytest.mark.slow


def mirrored(file):
    with closing(sqlite3.connect(file)) as mirror:
        return {id: json.loads(text) for id, text in mirror.execute("SELECT id, json FROM games")}


def listed(bot):
    return {row["id"]: row for row in bot.every("/v1/games")}


@contextmanager
def syncing(file, server, key, *options):
    command = [sys.executable, ROOT / "examples/sync.py", file, server.url, *options]
    variables = os.environ | {"APP_KEY": key}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_it_mirrors_exactly_is_killed_and_catches_up(new_server, database_url, database, tmp_path):
    count = 1 if database_url.startswith("sqlite") else 2
    nodes = [new_server(database_url=database_url).start() for _ in range(count)]
    key, file = applications.create(database, "bot"), tmp_path / "mirror.db"
    bot = nodes[0].api.with_token(key)
    with BusyUsers(nodes, key) as users:
        with syncing(file, nodes[0], key):
            users.wait_for(200)
        assert mirrored(file)
        users.wait_for(200)
        users.wait_for_every_kind()
    assert mirrored(file) != listed(bot)

    with syncing(file, nodes[-1], key) as process:
        wait_until(lambda: mirrored(file) == listed(bot), "the mirror to catch up")
        winner = bot.acting_as("last")
        moves = winner.win(winner.new_game(deal=1))["counts"]["card_moves"]
        assert f"last won deal 1 in {moves} card moves\n" in process.stdout


def test_it_starts_again_when_its_cursor_no_longer_holds(new_server, open_database, tmp_path):
    file = tmp_path / "mirror.db"
    for name in ("first", "second"):
        url = f"sqlite:///{tmp_path / name}"
        server, key = (
            new_server(database_url=url).start(),
            applications.create(open_database(url), "bot"),
        )
        server.api.with_token(key, name).new_game()
        with syncing(file, server, key, "--once") as process:
            assert process.wait(30) == 0
        assert mirrored(file) == listed(server.api.with_token(key))


def test_a_win_is_announced_once(new_server, sqlite_url, open_database, tmp_path):
    server = new_server(database_url=sqlite_url).start()
    key = applications.create(open_database(sqlite_url), "bot")
    player, lines = server.api.with_token(key, "ann"), []
    game = player.new_game(deal=1)
    for step in (player.win, lambda path: player.patch(path, {"public": True})):
        step(game)
        with syncing(tmp_path / "mirror.db", server, key, "--once") as process:
            lines.append(len(process.stdout.readlines()))
    assert lines == [1, 0]
