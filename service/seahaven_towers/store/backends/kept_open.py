"""SQLite connections that stay checked out, since the pool's bookkeeping outweighs a query."""

from typing import Any

from sqlalchemy import Connection, Engine


class KeptOpen:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._idle: list[Connection] = []

    def borrow(self) -> "_Loan":
        try:
            return _Loan(self._idle.pop(), self._idle)
        except IndexError:
            return _Loan(self._engine.connect(), self._idle)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


class _Loan:
    """Rolls back a transaction that is still open when the block ends."""

    def __init__(self, connection: Connection, idle: list[Connection]) -> None:
        self._connection, self._idle = connection, idle

    def __enter__(self) -> Connection:
        return self._connection

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error:
            self._connection.close()  # The pool knows how to put it right.
            return
        driver: Any = self._connection.connection.dbapi_connection
        if driver.in_transaction:
            driver.rollback()
        self._idle.append(self._connection)
