"""Backing an SQLite database up, and restoring it. Neither migrates what it copies."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DBAPIError

from ..model import now
from ..model.operator_error import OperatorError
from .database import Database
from .migrating import require_existing
from .outages import cause_of
from .sqlite import SQLite
from .sqlite_locks import PRIVATE, sole_use


def back_up(database: Database, target: Path) -> None:
    """Copy one moment of the database to a new file, without holding up its writers."""
    if not isinstance(database, SQLite):
        raise OperatorError("backup copies SQLite databases. For PostgreSQL, use pg_dump.")
    require_existing(database)
    if target.exists():
        raise OperatorError(f"{target} already exists. Choose a new name for the backup.")
    with _failing_as(f"Cannot back {database.file} up to {target}"):
        with _copy_of(database, beside=target) as copy:
            copy.rename(target)
        _sync(target.parent)


def restore(database: Database, file: Path) -> Path | None:
    """Put a copy of a backup in the database's place. Gives where the old database now is."""
    if not isinstance(database, SQLite):
        raise OperatorError("restore takes SQLite backups. For PostgreSQL, use pg_restore.")
    target = database.file
    if file.resolve() == target:
        raise OperatorError(f"{file} is the database itself. Name a backup.")
    if not file.is_file():
        raise OperatorError(f"There is no backup at {file.absolute()}.")
    with (
        closing(SQLite.of_file(file)) as backup,
        _failing_as(f"Cannot restore {file} to {target}"),
    ):
        _require_whole(backup)
        with _copy_of(backup, beside=target) as copy, _unused(target):
            kept = _set_aside(target)
            copy.rename(target)
        _sync(target.parent)
    return kept


def _require_whole(backup: SQLite) -> None:
    """SQLite takes zeros for the end of a file that was cut short in its last page."""
    with backup.inspection() as connection:
        run = connection.exec_driver_sql
        if not run("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").first():
            raise sqlite3.DatabaseError("it is not a backup of this server's")
        if backup.file.stat().st_size % run("PRAGMA page_size").scalar_one():
            raise sqlite3.DatabaseError("it has been cut short")


@contextmanager
def _copy_of(database: SQLite, *, beside: Path) -> Iterator[Path]:
    """Written afresh, so it holds nothing that was deleted. It is whole before it gets a name."""
    with TemporaryDirectory(dir=beside.parent, prefix=".copy-") as scratch:
        copy = Path(scratch, beside.name).absolute()
        copy.touch(PRIVATE)
        with database.inspection() as source:
            source.connection.cursor().execute("VACUUM INTO ?", (str(copy),))
        with closing(sqlite3.connect(copy)) as check:
            if (fault := check.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(f"it is damaged ({fault.splitlines()[-1]})")
        _sync(copy)
        yield copy


@contextmanager
def _unused(file: Path) -> Iterator[None]:
    try:
        with sole_use(file):
            if file.exists():
                _refuse_if_open(file)
            yield
    except BlockingIOError:
        raise OperatorError(
            f"The database at {file} is in use. Stop the server, and then restore."
        ) from None


def _refuse_if_open(file: Path) -> None:
    """SQLite's own locks show any other program, a server of an older release too."""
    with closing(sqlite3.connect(file, timeout=0)) as connection:
        try:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.Error as error:  # Damage is no obstacle, but the usual reason to restore.
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BlockingIOError from None


def _set_aside(file: Path) -> Path | None:
    """With its log, which would corrupt any other database of that name."""
    kept = file.with_name(f"{file.name}.replaced-{now():%Y%m%d-%H%M%S-%f}")
    for suffix in ("", "-wal", "-shm", "-journal"):
        if (part := Path(f"{file}{suffix}")).exists():
            part.rename(f"{kept}{suffix}")
    _sync(file.parent)
    return kept if kept.exists() else None


@contextmanager
def _failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, DBAPIError) as error:
        cause = error.strerror if isinstance(error, OSError) else cause_of(error)
        raise OperatorError(f"{what}: {cause}") from error


def _sync(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
