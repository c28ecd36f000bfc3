"""How SQLite is opened, written and migrated."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection

from ..prepared import run_directly
from .base import MIGRATION_PATIENCE, PATIENCE, Backend, pooled_engine, unpooled_engine
from .group_commit import GroupCommit
from .kept_open import KeptOpen
from .writer_queue import WriterQueue


def backend(url: URL) -> Backend:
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

    engine = pooled_engine(url, on_connect, connect_args={"timeout": PATIENCE}, max_overflow=-1)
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
        looking_engine=unpooled_engine(url, creator=connect_to_look),
        migration_engine=unpooled_engine(url, connect_args={"timeout": 30}),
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
