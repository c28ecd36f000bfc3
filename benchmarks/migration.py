"""How long each migration since release 2.0.0 takes on a database of 300,000 games.

Usage: python -m benchmarks.migration [SQLite] [PostgreSQL] [GAMES]
Needs PostgreSQL. Exits with 1 if a row is lost.
"""

import sqlite3
import sys
import time
from contextlib import closing

from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from seahaven_towers.store import Database, database_at
from seahaven_towers.store.migrating import alembic_config
from tests.support import filling
from tests.support.databases import copy_to_postgresql

from .setup import Bench, report, run_on_each_database

RELEASED = "0011"
"""The revision of release 2.0.0's database."""
GAMES = next((int(each) for each in sys.argv if each.isdecimal()), 300_000)
TABLES = ("games", "first_tries", "leaderboard_entries", "leaderboard_metadata")


def measure(bench: Bench) -> list[bool]:
    scripts = ScriptDirectory.from_config(alembic_config()).iterate_revisions("head", RELEASED)
    with closing(released_database(bench)) as database:
        before = row_counts(database)
        print(", ".join(f"{rows:,} {table}" for table, rows in before.items()))
        for revision in sorted(script.revision for script in scripts):
            began = time.perf_counter()
            upgrade(database, revision)
            report(f"Seconds for migration {revision}", time.perf_counter() - began)
        return [row_counts(database) == before]


def released_database(bench: Bench) -> Database:
    """Only today's tables can be filled, so the rows are copied back into those of the release."""
    filled, released = bench.scratch / "filled.db", bench.scratch / "released.db"
    templates = filling.play_templates(bench.scratch / "templates.db")
    filling.fill(filled, templates, GAMES, GAMES // 10)
    source = database_at(f"sqlite:///{released}")
    upgrade(source, RELEASED)
    with source.read() as reading:
        tables = inspect(reading).get_multi_columns()
    with closing(sqlite3.connect(released)) as connection, connection:
        connection.execute("ATTACH ? AS filled", [str(filled)])
        for (_, table), columns in tables.items():
            if table != "alembic_version":
                names = ", ".join(f'"{column["name"]}"' for column in columns)
                connection.execute(f"INSERT INTO main.{table} SELECT {names} FROM filled.{table}")
    filled.unlink()
    if not bench.cluster:
        return source
    target = database_at(bench.new_database())
    upgrade(target, RELEASED)
    with closing(source):
        copy_to_postgresql(source, target)
    return target


def upgrade(database: Database, revision: str) -> None:
    config = alembic_config()
    database.create()
    with database.migration() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, revision)


def row_counts(database: Database) -> dict[str, int]:
    with database.read() as connection:
        run = connection.exec_driver_sql
        return {table: run(f"SELECT count(*) FROM {table}").scalar_one() for table in TABLES}


if __name__ == "__main__":
    run_on_each_database(measure)
