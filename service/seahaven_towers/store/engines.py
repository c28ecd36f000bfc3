"""Engine set-up: all that differs between SQLite and PostgreSQL.

Both drivers run in autocommit mode, and each transaction is begun in so many words.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from ..refusals import OperatorError
from .group_commit import GroupCommit
from .kept_open import KeptOpen
from .prepared import run_directly
from .writer_queue import WriterQueue

PATIENCE = 2
"""Seconds to wait for a lock or a connection before the database counts as unavailable."""
MIGRATION_PATIENCE = 600
"""Seconds to wait for another process's migration."""

_MIGRATION_LOCK = 0x5EA_4A7E


@dataclass(frozen=True, kw_only=True)
class Backend:
    engine: Engine
    connect: Callable[[], AbstractContextManager[Connection]]
    write: Callable[[], AbstractContextManager[Connection]]
    begin_snapshot: str
    looking_engine: Engine
    """Its connections change nothing, not even by closing."""
    migration_engine: Engine
    """Its statements may take as long as they need."""
    begin_migration: tuple[str, ...]
    """Begins a transaction that no other migration can overlap."""
    turn_to_migrate: Callable[[], AbstractContextManager[None]] = nullcontext
    kept_open: KeptOpen | None = None
    group_commit: GroupCommit | None = None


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
        "PRAGMA temp_store = MEMORY",  # For savepoints.
        "PRAGMA wal_autocheckpoint = 4000",  # Pages. Writers wait while a checkpoint runs.
        "PRAGMA journal_size_limit = 67108864",
    )

    def connect_to_look() -> sqlite3.Connection:
        # A writable connection folds a crashed server's log into the file as it closes.
        # A read-only one cannot make the file, and leaves a log behind where there was none.
        mode = "ro" if file.exists() and Path(f"{file.resolve()}-wal").exists() else "rwc"
        return sqlite3.connect(f"{file.as_uri()}?mode={mode}", timeout=30, uri=True)

    engine = _pooled(url, on_connect, connect_args={"timeout": PATIENCE}, max_overflow=-1)
    connections, writers = KeptOpen(engine), WriterQueue(f"{file}-lock")

    @contextmanager
    def transaction() -> Iterator[Connection]:
        with writers.turn(PATIENCE), connections.borrow() as connection:
            # A plain BEGIN that reads and then writes fails at once if another writer came between.
            run_directly(connection, "BEGIN IMMEDIATE")
            yield connection
            run_directly(connection, "COMMIT")

    return Backend(
        engine=engine,
        connect=connections.borrow,
        write=transaction,
        begin_snapshot="BEGIN",
        looking_engine=_unpooled(url, creator=connect_to_look),
        migration_engine=_unpooled(url, connect_args={"timeout": 30}),
        begin_migration=(
            "PRAGMA journal_mode = WAL",
            "PRAGMA synchronous = FULL",
            # Alembic alters a table by rebuilding it, which would cascade to its children.
            "PRAGMA foreign_keys = OFF",
            "BEGIN IMMEDIATE",
        ),
        turn_to_migrate=lambda: writers.turn(MIGRATION_PATIENCE),
        kept_open=connections,
        group_commit=GroupCommit(transaction, PATIENCE),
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
    engine = _pooled(url, on_connect, pool_pre_ping=True, max_overflow=8)

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, arguments: Any, options: Any) -> Any:
        return ImpatientConnection.connect(*arguments, **options)

    @contextmanager
    def transaction() -> Iterator[Connection]:
        with engine.connect() as connection:
            connection.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")
            yield connection
            connection.commit()

    unpooled = _unpooled(url)
    return Backend(
        engine=engine,
        connect=engine.connect,
        write=transaction,
        begin_snapshot="BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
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
