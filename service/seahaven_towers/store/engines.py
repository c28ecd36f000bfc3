"""Engine set-up: all that differs between SQLite and PostgreSQL.

Both drivers run in autocommit mode, and `Database` begins each transaction in so many words.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from ..refusals import OperatorError

if sys.platform != "win32":
    import fcntl

PATIENCE = 2
"""Seconds to wait for a lock or a connection before the database counts as unavailable."""

_MIGRATION_LOCK = 0x5EA_4A7E


@dataclass(frozen=True, kw_only=True)
class Backend:
    engine: Engine
    begin_snapshot: str
    begin_write: str
    begin_migration: tuple[str, ...]
    """Begins a transaction that no other migration can overlap."""
    writers: "WriterQueue | None" = None

    def turn_to_write(self) -> AbstractContextManager[None]:
        return self.writers.turn() if self.writers else nullcontext()


def open_backend(database_url: str) -> Backend:
    try:
        url = make_url(database_url)
    except (ArgumentError, ValueError):
        raise OperatorError("SEAHAVEN_DATABASE_URL cannot be read as a URL.") from None
    return _sqlite(url) if url.get_backend_name() == "sqlite" else _postgresql(url)


def _sqlite(url: URL) -> Backend:
    on_connect = (
        "PRAGMA foreign_keys = ON",
        "PRAGMA synchronous = FULL",  # A commit is on disk before it returns.
        "PRAGMA journal_size_limit = 67108864",
    )
    return Backend(
        engine=_engine(url, on_connect, connect_args={"timeout": PATIENCE}),
        begin_snapshot="BEGIN",
        # A plain BEGIN that reads and then writes fails at once if another writer came between.
        begin_write="BEGIN IMMEDIATE",
        begin_migration=(
            "PRAGMA busy_timeout = 60000",
            "PRAGMA journal_mode = WAL",
            # Alembic alters a table by rebuilding it, which would cascade to its children.
            "PRAGMA foreign_keys = OFF",
            "BEGIN IMMEDIATE",
        ),
        writers=WriterQueue(f"{url.database}-lock"),
    )


def _postgresql(url: URL) -> Backend:
    timeouts = {
        "connect_timeout": str(PATIENCE),
        # These notice a server that has vanished without closing its connections.
        "tcp_user_timeout": "5000",
        "keepalives_idle": "2",
        "keepalives_interval": "1",
    }
    url = url.set(drivername="postgresql+psycopg", query={**timeouts, **url.query})
    on_connect = (
        f"SET lock_timeout = '{PATIENCE}s'",
        # Frees the locks of a node that froze or vanished in mid-transaction.
        "SET idle_in_transaction_session_timeout = '30s'",
    )
    try:
        engine = _engine(url, on_connect, pool_pre_ping=True, client_encoding="utf8")
    except ImportError:
        raise OperatorError(
            "PostgreSQL needs its driver. In a clone, run: pip install '.[postgresql]'"
            " (or anywhere: pip install 'psycopg[binary]')"
        ) from None
    return Backend(
        engine=engine,
        begin_snapshot="BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        begin_write="BEGIN ISOLATION LEVEL READ COMMITTED",
        begin_migration=(
            "SET lock_timeout = 0",
            "BEGIN ISOLATION LEVEL READ COMMITTED",
            f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})",
        ),
    )


def _engine(url: URL, on_connect: tuple[str, ...], **options: Any) -> Engine:
    engine = create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        pool_size=8,
        max_overflow=8,
        pool_timeout=PATIENCE,
        pool_use_lifo=True,  # The connection used last has the warmest cache.
        hide_parameters=True,  # Errors are logged, and parameters hold users' text.
        **options,
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: object) -> None:
        for statement in on_connect:
            connection.execute(statement)

    return engine


class WriterQueue:
    """Lines up SQLite's writers, across threads and processes.

    Left to itself SQLite has them sleep and try again, and an unlucky one waits very long.
    """

    def __init__(self, lock_file: str) -> None:
        self._lock_file = os.path.abspath(lock_file)  # noqa: PTH100  # As SQLAlchemy resolves it.
        self._threads = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._threads.acquire(timeout=PATIENCE):
            raise TimeoutError("another writer holds the database")
        try:
            descriptor = os.open(self._lock_file, os.O_RDONLY | os.O_CREAT, 0o644)
            try:
                if sys.platform != "win32":
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
                yield
            finally:
                os.close(descriptor)
        finally:
            self._threads.release()
