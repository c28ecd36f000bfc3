"""Connections and transactions."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, select

from .engines import open_backend
from .outages import Breaker
from .tables import applications


class Database:
    def __init__(self, url: str) -> None:
        self.backend = open_backend(url)
        self.engine = self.backend.engine
        # Apart, because a locked or full database can still be read.
        self._reads, self._writes = Breaker(), Breaker()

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
            connection.exec_driver_sql(self.backend.begin_snapshot)
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction, which is on disk when the block ends, or undone if the block raises."""
        with (
            self._writes.attempt(),
            self.backend.turn_to_write(),
            self.engine.connect() as connection,
        ):
            connection.exec_driver_sql(self.backend.begin_write)
            yield connection
            connection.commit()

    def check(self) -> None:
        """Raise `DatabaseUnavailable` unless a table can be read."""
        with self.read() as connection:
            connection.execute(select(applications.c.id).limit(1)).all()

    def close(self) -> None:
        self.engine.dispose()
