"""What is asked of SQLite itself."""

import sqlite3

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
