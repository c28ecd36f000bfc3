"""Whole-database copies: a backup of SQLite, and a move to another database."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, func, insert, select

from ..operator_error import OperatorError
from .database import Database
from .sqlite import DURABLE
from .tables import schema


def back_up(database: Database, target: Path) -> None:
    """Copy one moment of an SQLite database to a new file, without holding up its writers."""
    if database.engine.name != "sqlite":
        raise OperatorError("backup copies SQLite databases. For PostgreSQL, use pg_dump.")
    require_existing(database)
    if target.exists():
        raise OperatorError(f"{target} already exists. Choose a new name for the backup.")
    try:
        # The copy gets its name only when it is whole.
        with TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
            partial = Path(scratch, target.name)
            with database.read() as source, closing(sqlite3.connect(partial)) as copy:
                copy.executescript(";".join(DURABLE))
                source.connection.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # One file, with no log beside it.
            partial.rename(target)
        _sync_directory(target.parent)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise OperatorError(f"Cannot write the backup {target}: {cause}") from error


def _sync_directory(directory: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def require_existing(database: Database) -> None:
    """SQLite would make an empty database of a mistyped name, and that would be copied."""
    if not database.exists():
        raise OperatorError(f"There is no database at {database}.")


def transfer(source: Database, target: Database) -> dict[str, int]:
    """Copy every row into an empty database, all or nothing. Returns each table's row count."""

    def copy_all(writing: Connection) -> dict[str, int]:
        if any(writing.execute(select(table).limit(1)).first() for table in schema.sorted_tables):
            raise OperatorError(f"The database at {target} is not empty, so nothing was copied.")
        return {table.name: _copy(table, reading, writing) for table in schema.sorted_tables}

    with source.snapshot() as reading:
        return target.write(copy_all)


def _copy(table: Table, reading: Connection, writing: Connection) -> int:
    copied = 0
    for rows in reading.execute(select(table)).mappings().partitions(1000):
        writing.execute(insert(table), [dict(row) for row in rows])
        copied += len(rows)
    if writing.dialect.name == "postgresql" and "id" in table.c and copied:
        # Rows that bring their own numbers do not advance PostgreSQL's counter.
        counter = func.pg_get_serial_sequence(table.name, "id")
        writing.execute(select(func.setval(counter, func.max(table.c.id))))
    return copied
