"""Backing an SQLite database up, and restoring it. Neither migrates what it copies."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ..model import now
from ..model.operator_error import OperatorError
from .database import Database
from .migrating import require_existing
from .outages import cause_of
from .scratch_copies import scratch_copy, sync
from .sqlite import SQLite
from .sqlite_locks import PRIVATE, sole_use

_LOGS = ("-wal", "-shm", "-journal")


def back_up(database: Database, target: Path) -> None:
    """Copy one moment of the database to a new file, without holding up its writers."""
    if not isinstance(database, SQLite):
        raise OperatorError(
            "The `backup` command works only on SQLite databases. For PostgreSQL, use pg_dump."
        )
    require_existing(database)
    taken = OperatorError(f"{target} already exists. Choose a new name for the backup.")
    if target.exists():
        raise taken
    with _failing_as(f"Cannot back {database.file} up to {target}"):
        with database.inspection() as source, scratch_copy(source, target.parent) as copy:
            try:
                target.touch(PRIVATE, exist_ok=False)  # Of two backups to one name, only one can.
            except FileExistsError:
                raise taken from None
            copy.replace(target)
        sync(target.parent)


def restore(database: Database, file: Path) -> Path | None:
    """Put a copy of a backup in the database's place. Gives where the old database now is."""
    if not isinstance(database, SQLite):
        raise OperatorError(
            "The `restore` command works only on SQLite databases. For PostgreSQL, use pg_restore."
        )
    target = database.file
    if file.resolve() == target:
        raise OperatorError(
            f"{file} is the database itself. Give the path of a backup file instead."
        )
    if not file.is_file():
        raise OperatorError(f"There is no backup at {file.absolute()}.")
    with (
        _failing_as(f"Cannot restore {file} to {target}"),
        closing(SQLite.of_file(file)) as backup,
        backup.reading_at_rest() as source,
    ):
        _require_whole(source, file)
        with scratch_copy(source, target.parent) as copy, _unused(target):
            kept = _replace(target, copy)
        sync(target.parent)
    return kept


def _require_whole(backup: Connection, file: Path) -> None:
    """SQLite takes zeros for the end of a file that was cut short in its last page."""
    run = backup.exec_driver_sql
    if not run("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").first():
        raise sqlite3.DatabaseError("the file is not a backup of a Seahaven Towers database")
    if file.stat().st_size % run("PRAGMA page_size").scalar_one():
        raise sqlite3.DatabaseError("the backup file has been cut short")


@contextmanager
def _unused(file: Path) -> Iterator[None]:
    try:
        with sole_use(file):
            # SQLite would delete the log beside an empty file, though it may be all that is left.
            if file.exists() and file.stat().st_size:
                _fold_log_in(file)
            yield
    except BlockingIOError:
        raise OperatorError(
            f"The database at {file} is in use. Stop the server, and then restore."
        ) from None


def _fold_log_in(file: Path) -> None:
    """Closing does that. SQLite's own locks show any other program, an older server too."""
    with closing(sqlite3.connect(file, timeout=0)) as connection:
        try:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.Error as error:  # Damage is no obstacle, but the usual reason to restore.
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BlockingIOError from None


def _replace(file: Path, copy: Path) -> Path | None:
    """The old file gets a second name first, so that one rename swaps whole databases."""
    kept = file.with_name(f"{file.name}.replaced-{now():%Y%m%d-%H%M%S-%f}")
    if file.exists():
        for new in (copy, Path(f"{file}-use")):  # This command may have made the lock file.
            _give_access_of(file, new)
        kept.hardlink_to(file)
    # A log that could not be folded in would corrupt any other database of that name.
    for suffix in _LOGS:
        with suppress(FileNotFoundError):
            Path(f"{file}{suffix}").rename(f"{kept}{suffix}")
    sync(file.parent)
    copy.replace(file)
    return kept if kept.exists() else None


def _give_access_of(model: Path, file: Path) -> None:
    """As far as this user may: only root can give a file to another owner."""
    with suppress(PermissionError):
        shutil.copymode(model, file)
        if os.name == "posix":
            os.chown(file, -1, model.stat().st_gid)
            os.chown(file, model.stat().st_uid, -1)


@contextmanager
def _failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, DBAPIError) as error:
        cause = error.strerror if isinstance(error, OSError) else cause_of(error)
        raise OperatorError(f"{what}: {cause}") from error
