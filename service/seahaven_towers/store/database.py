"""Connections and transactions, as both kinds of database give them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar

from sqlalchemy import URL, Connection, create_engine, event, select

from ..model import Result
from .outages import CircuitBreaker
from .schema import applications

LOCK_TIMEOUT = 2
"""Seconds to wait for a lock or a connection before the database counts as unavailable."""


class Conflict(Exception):
    """What a write was decided on has changed since it was loaded."""


class Database(ABC):
    """Both drivers run in autocommit mode, and each transaction is begun in so many words."""

    on_connect: ClassVar[tuple[str, ...]]
    begin_snapshot: ClassVar[str]

    def __init__(self, url: URL, **options: Any) -> None:
        self.engine = create_engine(
            url,
            isolation_level="AUTOCOMMIT",
            pool_size=12,  # As many as `serve` has threads that can use one at once.
            pool_timeout=LOCK_TIMEOUT,
            pool_use_lifo=True,  # The connection used last has the warmest cache.
            hide_parameters=True,  # Errors are logged, and parameters hold users' text.
            **options,
        )
        event.listen(self.engine, "connect", self._set_up)
        # Apart, because a locked or full database can still be read.
        self._reads, self._writes = CircuitBreaker(), CircuitBreaker()

    def __str__(self) -> str:
        """The URL without its password or options."""
        url = self.engine.url
        return str(url.set(drivername=url.get_backend_name(), query={}))

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection on which each statement stands alone."""
        with self._reads.attempt(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection on which all statements see the same moment."""
        with self.read() as connection:
            connection.exec_driver_sql(self.begin_snapshot)
            yield connection
            connection.commit()  # At a rollback, psycopg would drop its prepared statements.

    def write(self, work: Callable[[Connection], Result], player: Hashable = None) -> Result:
        """Do `work` in a transaction, which is on disk when this returns, or undone if it fails.

        `player` stands for whose rows it locks.
        """
        with self._writes.attempt(player):
            return self._commit(work)

    def open_breakers(self) -> dict[str, bool]:
        return {"read": self._reads.is_open, "write": self._writes.is_open}

    def exists(self) -> bool:
        return True

    def check(self) -> None:
        """Raise `DatabaseUnavailable` unless a table can be read."""
        with self.read() as connection:
            connection.execute(select(applications.c.id).limit(1)).all()

    def close(self) -> None:
        self.engine.dispose()

    @abstractmethod
    def inspection(self) -> AbstractContextManager[Connection]:
        """A connection that changes nothing, not even by closing."""

    @abstractmethod
    def migration(self) -> AbstractContextManager[Connection]:
        """A transaction that no other migration overlaps, and that has no time limit."""

    def create(self) -> None:  # noqa: B027
        """Make an empty database, if there is none and that is ours to do."""

    def mark_in_use(self) -> None:  # noqa: B027
        """Until it is closed, keep a restore from replacing the database."""

    def start_threads(self) -> None:  # noqa: B027
        """Threads that start on demand would inherit the low priority of heavy work."""

    def wipe_log_soon(self) -> None:  # noqa: B027
        """After an erasure, rid the database's log of the erased text, where that can be done."""

    @abstractmethod
    def _commit(self, work: Callable[[Connection], Result]) -> Result: ...

    def _set_up(self, driver_connection: Any, _record: object) -> None:
        for statement in self.on_connect:
            driver_connection.execute(statement)


@contextmanager
def transaction(connection: Connection, *begin: str) -> Iterator[Connection]:
    """Run the statements that begin a transaction, commit after the block, and close."""
    with connection:
        for statement in begin:
            connection.exec_driver_sql(statement)
        yield connection
        connection.commit()
