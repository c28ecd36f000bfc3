import re
import shutil
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, inspect
from sqlalchemy.schema import CreateIndex, CreateTable

from seahaven_towers.model.operator_error import OperatorError
from seahaven_towers.store import database_at
from seahaven_towers.store.database import LOCK_TIMEOUT
from seahaven_towers.store.migrating import migrate
from seahaven_towers.store.schema import metadata
from tests.support.databases import all_rows
from tests.support.servers import COMMAND, environment

FROM_THE_FUTURE = "UPDATE alembic_version SET version_num = '9999'"


def definitions(database):
    """The schema as the database reports it, with what Alembic's comparison overlooks."""
    with database.read() as connection:
        found = MetaData()
        found.reflect(connection, only=list(metadata.tables))
        statements = [CreateTable(table) for table in found.tables.values()]
        statements += [CreateIndex(i) for table in found.tables.values() for i in table.indexes]
        texts = [str(statement.compile(connection)) for statement in statements]
        if connection.dialect.name == "sqlite":
            own = "SELECT sql FROM sqlite_master WHERE sql NOT LIKE '%alembic_version%'"
            for text in connection.exec_driver_sql(own).scalars():
                text = re.sub(r'TABLE "(\w+)"', r"TABLE \1", text)  # A rebuilt table's is quoted.
                # A column that was added later shares a line with the one before.
                texts.append(text.replace(", ", "\n") if "CREATE TABLE" in text else text)
    # Constraints come in any order.
    return sorted(
        sorted(line.strip(", \t") for line in text.splitlines() if line.strip()) for text in texts
    )


def test_the_migrations_make_the_tables_that_queries_expect(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    migrated = definitions(database)
    with database.migration() as connection:
        metadata.drop_all(connection)
        assert inspect(connection).get_table_names() == ["alembic_version"]
        metadata.create_all(connection)
    assert migrated == definitions(database)


def test_migrating_again_changes_nothing(database, guest):
    guest.new_game(deal=1)
    before = all_rows(database)
    migrate(database)
    assert all_rows(database) == before


def test_a_database_from_a_newer_release_is_refused(database, guest):
    with database.migration() as connection:
        connection.exec_driver_sql(FROM_THE_FUTURE)
    before = all_rows(database)
    with pytest.raises(OperatorError, match=r"newer release \(schema 9999\)"):
        migrate(database)
    assert all_rows(database) == before


@pytest.mark.parametrize("state", ["closed", "backed up", "crashed"])
def test_a_newer_sqlite_file_keeps_every_byte(open_database, sqlite_url, tmp_path, state):
    open_database(sqlite_url)
    newer = tmp_path / "newer ü#"
    newer.mkdir()
    with closing(sqlite3.connect(tmp_path / "seahaven.db", isolation_level=None)) as connection:
        connection.execute(FROM_THE_FUTURE)
        if state == "backed up":
            connection.execute("PRAGMA journal_mode = DELETE")
        if state == "crashed":
            shutil.copy(tmp_path / "seahaven.db", newer)
            shutil.copy(tmp_path / "seahaven.db-wal", newer)
    if state != "crashed":
        shutil.copy(tmp_path / "seahaven.db", newer)

    def contents():  # Less SQLite's shared memory, which any reader rebuilds.
        return {f.name: f.read_bytes() for f in newer.iterdir() if not f.name.endswith("-shm")}

    before = contents()
    with (
        closing(database_at(f"sqlite:///{newer}/seahaven.db")) as database,
        pytest.raises(OperatorError, match="newer release"),
    ):
        migrate(database)
    assert contents() == before


@pytest.mark.slow
def test_processes_that_start_together_migrate_once(database_url):
    with closing(database_at(database_url)) as database:
        settings = environment(database_url=database_url)
        runs = [subprocess.Popen([COMMAND, "migrate"], env=settings) for _ in range(3)]
        assert [run.wait(120) for run in runs] == [0, 0, 0]
        rows = all_rows(database)
    assert len(rows.pop("alembic_version")) == 1
    assert rows.keys() == metadata.tables.keys()


@pytest.mark.slow
def test_a_migration_waits_for_one_that_is_under_way(database_url, monkeypatch):
    upgrade, inside, release = command.upgrade, threading.Semaphore(0), threading.Event()

    def slow_upgrade(*arguments):
        upgrade(*arguments)
        inside.release()
        release.wait(60)

    monkeypatch.setattr(command, "upgrade", slow_upgrade)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(migrate, database_at(database_url))
        assert inside.acquire(timeout=60)
        second = pool.submit(migrate, database_at(database_url))
        # For longer than a request would wait, it neither gets in nor gives up.
        overlapped = inside.acquire(timeout=LOCK_TIMEOUT + 0.5)
        release.set()
    assert (overlapped, first.exception(), second.exception()) == (False, None, None)
