"""How SQLite is opened, written and migrated."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine, make_url
from sqlalchemy.exc import DBAPIError

from ..model import Result
from ..model.operator_error import OperatorError
from .database import LOCK_TIMEOUT, Database, transaction
from .sqlite_locks import PRIVATE, use_lock, write_lock
from .sqlite_log import LogWiper
from .sqlite_writer import Writer

# A commit is on the disk itself before it returns. On macOS that takes the second too.
DURABLE = ("PRAGMA synchronous = FULL", "PRAGMA fullfsync = ON")
_WIPING = "PRAGMA secure_delete = ON"  # What is deleted is overwritten with zeros.


class SQLite(Database):
    on_connect = (
        *DURABLE,
        "PRAGMA foreign_keys = ON",
        _WIPING,
        "PRAGMA temp_store = MEMORY",  # For savepoints.
        "PRAGMA wal_autocheckpoint = 4000",  # Pages. Writers wait while a checkpoint runs.
        "PRAGMA journal_size_limit = 67108864",
    )
    begin_snapshot = "BEGIN"

    def __init__(self, url: str | URL) -> None:
        if sqlite3.sqlite_version_info < (3, 35):  # The first with RETURNING.
            raise OperatorError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and 3.35 or later is needed."
                " Install a newer Python or SQLite, or use PostgreSQL."
            )
        super().__init__(make_url(url), connect_args={"timeout": LOCK_TIMEOUT}, max_overflow=-1)
        self.file = Path(str(self.engine.url.database)).resolve()
        self.writer = Writer(self._transaction)
        self._log_wiper = LogWiper(self._wipe_log)
        self._use = ExitStack()

    @classmethod
    def of_file(cls, file: Path) -> "SQLite":
        return cls(URL.create("sqlite", database=str(file)))

    def __str__(self) -> str:
        return f"sqlite:///{self.file}"

    def exists(self) -> bool:
        return self.file.exists()

    def inspection(self) -> AbstractContextManager[Connection]:
        # A writable connection folds a crashed server's log into the file as it closes, and a
        # read-only one leaves a log behind where there was none.
        if not self._has("-wal"):
            return self._connect("rw")
        # Either would delete the log beside an empty file.
        return self._connect("ro" if self.file.stat().st_size else "ro&immutable=1")

    @contextmanager
    def reading_at_rest(self) -> Iterator[Connection]:
        """For a backup, whose folder may be read-only, so that no file can be made beside it."""
        if not self._has("-wal") or not self.file.stat().st_size:
            mode = "ro&immutable=1"
        else:  # With no `-shm` file nobody is using the log, and its index can stay in memory.
            mode = "ro" if self._has("-shm") or os.name != "posix" else "ro&vfs=unix-none"
        with self._connect(mode) as connection:
            if "vfs" in mode:
                connection.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE").close()
            yield connection

    def create(self) -> None:
        # SQLite would let everyone read it. Its log gets the same mode as the file.
        with suppress(OSError):  # It is there already, or opening it will say what is wrong.
            self.file.touch(PRIVATE, exist_ok=False)

    def mark_in_use(self) -> None:
        with suppress(OSError):  # As in a folder that can only be read.
            self._use.enter_context(use_lock(self.file))

    @contextmanager
    def migration(self) -> Iterator[Connection]:
        # Alembic alters a table by rebuilding it, which foreign keys would cascade to its children.
        begin = "PRAGMA journal_mode = WAL", "PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE"
        with (
            write_lock(self.file),
            transaction(self._connect("rw"), *DURABLE, _WIPING, *begin) as opened,
        ):
            yield opened

    def start_threads(self) -> None:
        self.writer.start()
        self.wipe_log_soon()  # An earlier process may have ended before it could.

    def wipe_log_soon(self) -> None:
        self._log_wiper.wipe_soon()

    def close(self) -> None:
        self._log_wiper.close()
        super().close()
        self._use.close()

    def _has(self, suffix: str) -> bool:
        return self.exists() and Path(f"{self.file}{suffix}").exists()

    def _wipe_log(self) -> bool:
        """Writers wait for the checkpoint, and at most 20 ms for readers to move on."""
        try:
            # Beside a writer, a checkpoint can lose a commit: SQLite's WAL-reset bug, up to 3.51.2.
            with write_lock(self.file), self._connect("rw") as connection:
                for statement in (*DURABLE, "PRAGMA busy_timeout = 20"):
                    connection.exec_driver_sql(statement).close()
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        except (DBAPIError, OSError):
            return False
        return not busy

    def _commit(self, work: Callable[[Connection], Result]) -> Result:
        return self.writer.run(work)

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        # A plain BEGIN that reads and then writes fails at once if another writer came between.
        with (
            write_lock(self.file),
            transaction(self.engine.connect(), "BEGIN IMMEDIATE") as opened,
        ):
            yield opened

    def _connect(self, mode: str) -> Connection:
        return create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(
                f"{self.file.as_uri()}?mode={mode}", timeout=30, uri=True
            ),
            isolation_level="AUTOCOMMIT",
            poolclass=NullPool,
        ).connect()
