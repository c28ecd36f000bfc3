"""Backups taken under load, and restored by the commands in the manual."""

import os

import pytest

from tests.support.audit import check_integrity, stored
from tests.support.crowd import Crowd
from tests.support.manual import run_example
from tests.support.services import PostgreSQL


def check_restored(server, url, before, after):
    """It holds all that was acknowledged before the backup, and nothing that never happened."""
    check_integrity(url)
    assert any(before.values())
    for token, games in stored(server.api, before).items():
        assert games.keys() >= before[token].keys()
        for game, events in games.items():
            assert len(events) >= len(before[token].get(game, []))
            assert events == after[token][game][: len(events)]
        player = server.api.with_token(token)
        assert player.win(player.new_game(deal=1))["status"] == "won"


@pytest.mark.slow
def test_sqlite(new_server, sqlite_url, tmp_path, rounds):
    server = new_server(database_url=sqlite_url)
    for _ in rounds(1, 5):
        server.start()
        with Crowd(server.url) as crowd:
            crowd.wait_for()
            before = crowd.acknowledged()
            run_example("guides/backups.md", "backup backup.db", tmp_path)
            crowd.wait_for()
        server.kill()  # Leaves a log that must not be applied to the backup.

        run_example("guides/backups.md", "restore backup.db", tmp_path)
        check_restored(server.start(), sqlite_url, before, crowd.acknowledged())
        server.kill()
        (tmp_path / "backup.db").unlink()


def test_postgresql(new_server, postgresql, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(PostgreSQL.programs()), prepend=os.pathsep)
    url, new_url = postgresql.new_database(), postgresql.new_database()
    with Crowd(new_server(database_url=url).start().url) as crowd:
        crowd.wait_for()
        before = crowd.acknowledged()
        run_example("guides/backups.md", "pg_dump", tmp_path, SEAHAVEN_DATABASE_URL=url)
        crowd.wait_for()

    run_example("guides/backups.md", "pg_restore", tmp_path, NEW_URL=new_url)
    check_restored(new_server(database_url=new_url).start(), new_url, before, crowd.acknowledged())
