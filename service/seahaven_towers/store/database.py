"""Connections and transactions."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, select

from .backends import open_backend
from .outages import Breaker
from .tables import applications

Result = TypeVar("Result")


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

    def read(self) -> AbstractContextManager[Connection]:
        """A connection on which each statement stands alone."""
        return self._reads.attempt(self.backend.connect)

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection on which all statements see the same moment."""
        with self.read() as connection:
            connection.exec_driver_sql(self.backend.begin_snapshot)
            yield connection

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction, which is on disk when the block ends, or undone if the block raises."""
        return self._writes.attempt(self.backend.write)

    def write_with_others(self, work: Callable[[Connection], Result]) -> Result:
        """As if `work` were a block under `write`, but SQLite may commit it along with others."""
        if self.backend.group_commit:
            with self._writes.attempt(nullcontext):
                return self.backend.group_commit.run(work)
        with self.write() as connection:
            return work(connection)

    def exists(self) -> bool:
        """False for an SQLite file that is not there, which connecting would make."""
        return self.engine.name != "sqlite" or Path(str(self.engine.url.database)).exists()

    def check(self) -> None:
        """Raise `DatabaseUnavailable` unless a table can be read."""
        with self.read() as connection:
            connection.execute(select(applications.c.id).limit(1)).all()

    def close(self) -> None:
        if self.backend.kept_open:
            self.backend.kept_open.close()
        self.engine.dispose()
