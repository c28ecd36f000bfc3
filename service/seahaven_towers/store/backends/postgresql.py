"""How PostgreSQL is opened, written and migrated."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, event

from ...operator_error import OperatorError
from .base import MIGRATION_PATIENCE, PATIENCE, Backend, pooled_engine, unpooled_engine

_MIGRATION_LOCK = 0x5EA_4A7E


def backend(url: URL) -> Backend:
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
    engine = pooled_engine(url, on_connect, pool_pre_ping=True, max_overflow=8)

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, arguments: Any, options: Any) -> Any:
        return ImpatientConnection.connect(*arguments, **options)

    @contextmanager
    def transaction() -> Iterator[Connection]:
        with engine.connect() as connection:
            connection.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")
            yield connection
            connection.commit()

    unpooled = unpooled_engine(url)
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
