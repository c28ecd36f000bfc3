"""A short cut for the few statements that nearly every request runs.

SQLite answers them in a few microseconds, and `Connection.execute` spends ten times that around
each. So SQLAlchemy compiles them once, and they then go straight to the driver.
"""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError

Row = Sequence[Any]
_Convert = Callable[[Any], Any]


class _Compiled(NamedTuple):
    sql: str
    parameters: Sequence[tuple[str, _Convert | None]]
    converted_columns: list[tuple[int, _Convert]]


class Prepared:
    """A statement whose every parameter is named, and is given each time that it runs."""

    def __init__(self, statement: Select[Any] | Insert | Update) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def run(self, connection: Connection, values: Mapping[str, Any]) -> Row | None:
        """Run the statement, and give its one row if it has one."""
        engine = connection.engine
        # Whoever listens to the engine, such as a tracer, must go on seeing every statement.
        if engine.dialect.name != "sqlite" or engine.dispatch.before_cursor_execute:
            result = connection.execute(self._statement, values)
            return result.first() if result.returns_rows else None

        names = tuple(values)
        if names not in self._compiled:
            self._compiled[names] = self._compile(engine.dialect, names)
        sql, parameters, converted_columns = self._compiled[names]
        arguments = [dump(values[name]) if dump else values[name] for name, dump in parameters]
        rows = run_directly(connection, sql, arguments)
        if not rows:
            return None
        row = list(rows[0])
        for index, load in converted_columns:
            if (stored := row[index]) is not None:
                row[index] = load(stored)
        return row

    def _compile(self, dialect: Dialect, names: tuple[str, ...]) -> _Compiled:
        compiled = self._statement.compile(dialect=dialect, column_keys=list(names))
        parameters = [
            (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in compiled.positiontup or ()
        ]
        loads = (
            column.type.dialect_impl(dialect).result_processor(dialect, None)
            for column in self._statement.exported_columns
        )
        return _Compiled(str(compiled), parameters, [(i, f) for i, f in enumerate(loads) if f])


def run_directly(connection: Connection, sql: str, arguments: Sequence[Any] = ()) -> list[Row]:
    """Run SQL on the SQLite driver's own connection, with errors as SQLAlchemy would raise them."""
    driver: Any = connection.connection.dbapi_connection
    try:
        rows: list[Row] = driver.execute(sql, arguments).fetchall()
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error
    return rows
