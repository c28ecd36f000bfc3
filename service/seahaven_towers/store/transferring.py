"""Moving a whole database to another."""

from sqlalchemy import Connection, Table, func, insert, select

from ..model.operator_error import OperatorError
from .database import Database
from .tables import schema


def transfer(source: Database, target: Database) -> dict[str, int]:
    """Copy every row into an empty database, all or nothing. Returns each table's row count."""

    def copy_all(writing: Connection) -> dict[str, int]:
        if any(writing.execute(select(table).limit(1)).first() for table in schema.sorted_tables):
            raise OperatorError(f"The database at {target} is not empty, so nothing was copied.")
        return {table.name: _copy(table, reading, writing) for table in schema.sorted_tables}

    with source.snapshot() as reading:
        return target.write(copy_all)


def _copy(table: Table, reading: Connection, writing: Connection) -> int:
    copied = 0
    for rows in reading.execute(select(table)).mappings().partitions(1000):
        writing.execute(insert(table), [dict(row) for row in rows])
        copied += len(rows)
    if writing.dialect.name == "postgresql" and "id" in table.c and copied:
        # Rows that bring their own numbers do not advance PostgreSQL's counter.
        counter = func.pg_get_serial_sequence(table.name, "id")
        writing.execute(select(func.setval(counter, func.max(table.c.id))))
    return copied
