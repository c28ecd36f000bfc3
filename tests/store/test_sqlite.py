"""What is asked of SQLite itself."""

import fcntl
import os
import sqlite3

from seahaven_towers.store.sqlite_locks import write_lock
from tests.support.commands import complaint_of, invoke


def test_one_that_is_too_old_is_named_at_the_start(sqlite_url, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "3.35 or later is needed" in complaint_of(invoke("migrate", database_url=sqlite_url))
    assert not list(tmp_path.iterdir())


def test_commits_are_asked_to_reach_the_disk_itself(open_database, sqlite_url):
    def settings(connection):
        return [
            connection.exec_driver_sql(f"PRAGMA {name}").scalar()
            for name in ("synchronous", "fullfsync")
        ]

    database = open_database(sqlite_url)
    with database.migration() as connection:
        assert settings(connection) == [2, 1]
    assert database.write(settings) == [2, 1]


def test_a_stray_copy_of_its_descriptor_does_not_keep_the_write_lock(tmp_path, monkeypatch):
    opened, real_open = [], os.open
    monkeypatch.setattr(os, "open", lambda *all: opened.append(real_open(*all)) or opened[-1])
    with write_lock(tmp_path / "a.db"):
        copy = os.dup(opened[0])
    with (tmp_path / "a.db-lock").open() as other:
        fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
    os.close(copy)
