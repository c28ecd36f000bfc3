"""A copy of an SQLite database in a scratch folder, which is whole before it gets its name."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from sqlalchemy import Connection

from .sqlite_locks import PRIVATE, sole_use

_PREFIX, _NAME = ".copy-seahaven-", "copy"
_STEPS_BETWEEN_SIGNALS = 100_000


@contextmanager
def scratch_copy(source: Connection, folder: Path) -> Iterator[Path]:
    """Written afresh, so it holds nothing that was deleted."""
    _remove_abandoned(folder)
    with TemporaryDirectory(dir=folder, prefix=_PREFIX) as scratch:
        copy = Path(scratch, _NAME).absolute()
        with sole_use(copy):
            copy.touch(PRIVATE)
            reading = cast(sqlite3.Connection, source.connection.driver_connection)
            _interruptible(reading).execute("VACUUM INTO ?", (str(copy),))
            with closing(_interruptible(sqlite3.connect(copy))) as check:
                if (fault := check.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(f"it is damaged ({fault.splitlines()[-1]})")
            sync(copy)
            yield copy


def sync(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove_abandoned(folder: Path) -> None:
    """A command that was killed leaves its copy behind, and no longer holds that copy's lock."""
    for copy in list(folder.glob(f"{_PREFIX}*/{_NAME}")):
        with suppress(OSError), sole_use(copy):
            shutil.rmtree(copy.parent)


def _interruptible(connection: sqlite3.Connection) -> sqlite3.Connection:
    """Python handles a signal only while Python code runs, which a long statement would put off."""
    connection.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)
    return connection
