"""What each kind of database provides, and the engine set-up that they share."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event

from .group_commit import GroupCommit
from .kept_open import KeptOpen

PATIENCE = 2
"""Seconds to wait for a lock or a connection before the database counts as unavailable."""
MIGRATION_PATIENCE = 600
"""Seconds to wait for another process's migration."""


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


def unpooled_engine(url: URL, **options: Any) -> Engine:
    return create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool, **options)


def pooled_engine(url: URL, on_connect: tuple[str, ...], **options: Any) -> Engine:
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
