"""Engine set-up: all that differs between SQLite and PostgreSQL.

Both drivers run in autocommit mode, and `Database` begins each transaction in so many words.
"""

import sqlite3
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from ..refusals import OperatorError
from .writer_queue import WriterQueue

PATIENCE = 2
"""Seconds to wait for a lock or a connection before the database counts as unavailable."""
MIGRATION_PATIENCE = 600
"""Seconds to wait for another process's migration."""

_MIGRATION_LOCK = 0x5EA_4A7E


@dataclass(frozen=True, kw_only=True)
class Backend:
    engine: Engine
    begin_snapshot: str
    begin_write: str
    looking_engine: Engine
    """Its connections change nothing, not even by closing."""
    migration_engine: Engine
    """Its statements may take as long as they need."""
    begin_migration: tuple[str, ...]
    """Begins a transaction that no other migration can overlap."""
    writers: WriterQueue | None = None

    def turn_to_write(self, seconds: float = PATIENCE) -> AbstractContextManager[None]:
        return self.writers.turn(seconds) if self.writers else nullcontext()


def open_backend(database_url: str) -> Backend:
    try:
        url = make_url(database_url)
    except (ArgumentError, ValueError):
        raise OperatorError(
            "The database's URL cannot be read. SEAHAVEN_DATABASE_URL and `transfer` take"
            " postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
        ) from None
    return _sqlite(url) if url.get_backend_name() == "sqlite" else _postgresql(url)


def _sqlite(url: URL) -> Backend:
    file = Path(str(url.database)).absolute()
    on_connect = (
        "PRAGMA foreign_keys = ON",
        "PRAGMA synchronous = FULL",  # A commit is on disk before it returns.
        "PRAGMA journal_size_limit = 67108864",
    )

    def connect_to_look() -> sqlite3.Connection:
        # A writable connection folds a crashed server's log into the file as it closes.
        # A read-only one cannot make the file, and leaves a log behind where there was none.
        mode = "ro" if file.exists() and Path(f"{file.resolve()}-wal").exists() else "rwc"
        return sqlite3.connect(f"{file.as_uri()}?mode={mode}", timeout=30, uri=True)

    return Backend(
        engine=_pooled(url, on_connect, connect_args={"timeout": PATIENCE}),
        begin_snapshot="BEGIN",
        # A plain BEGIN that reads and then writes fails at once if another writer came between.
        begin_write="BEGIN IMMEDIATE",
        looking_engine=_unpooled(url, creator=connect_to_look),
        migration_engine=_unpooled(url, connect_args={"timeout": 30}),
        begin_migration=(
            "PRAGMA journal_mode = WAL",
            "PRAGMA synchronous = FULL",
            # Alembic alters a table by rebuilding it, which would cascade to its children.
            "PRAGMA foreign_keys = OFF",
            "BEGIN IMMEDIATE",
        ),
        writers=WriterQueue(f"{file}-lock"),
    )


def _postgresql(url: URL) -> Backend:
    try:
        from .deadlines import ImpatientConnection
    except ImportError:
        raise OperatorError(
            "PostgreSQL needs its driver. In a clone, run: pip install '.[postgresql]'"
            " (or anywhere: pip install 'psycopg[binary]')"
        ) from None
    defaults = {"connect_timeout": str(PATIENCE), "client_encoding": "utf8"}
    url = url.set(drivername="postgresql+psycopg", query={**defaults, **url.query})
    on_connect = (
        f"SET lock_timeout = '{PATIENCE}s'",
        # Frees the locks of a node that froze or vanished in mid-transaction.
        "SET idle_in_transaction_session_timeout = '30s'",
    )
    engine = _pooled(url, on_connect, pool_pre_ping=True)

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, arguments: Any, options: Any) -> Any:
        return ImpatientConnection.connect(*arguments, **options)

    unpooled = _unpooled(url)
    return Backend(
        engine=engine,
        begin_snapshot="BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        begin_write="BEGIN ISOLATION LEVEL READ COMMITTED",
        looking_engine=unpooled,
        migration_engine=unpooled,
        begin_migration=(
            f"SET lock_timeout = '{MIGRATION_PATIENCE}s'",
            "BEGIN ISOLATION LEVEL READ COMMITTED",
            f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})",
        ),
    )


def _unpooled(url: URL, **options: Any) -> Engine:
    return create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool, **options)


def _pooled(url: URL, on_connect: tuple[str, ...], **options: Any) -> Engine:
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
