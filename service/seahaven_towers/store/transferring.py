"""Moving a whole database to another."""

from sqlalchemy import Connection, Table, func, insert, select, text

from ..model.operator_error import OperatorError
from .database import Database
from .schema import metadata

_COUNTERS = {
    "sqlite": "SELECT seq FROM sqlite_sequence WHERE name = :name",
    "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))",
}


def transfer(source: Database, target: Database) -> dict[str, int]:
    """Copy every row into an empty database, all or nothing. Returns each table's row count."""

    def copy_all(writing: Connection) -> dict[str, int]:
        if any(writing.execute(select(table).limit(1)).first() for table in metadata.sorted_tables):
            raise OperatorError(f"The database at {target} is not empty, so nothing was copied.")
        return {table.name: _copy(table, reading, writing) for table in metadata.sorted_tables}

    with source.snapshot() as reading:
        return target.write(copy_all)


def _copy(table: Table, reading: Connection, writing: Connection) -> int:
    copied = 0
    for rows in reading.execute(select(table)).mappings().partitions(1000):
        writing.execute(insert(table), [dict(row) for row in rows])
        copied += len(rows)
    if writing.dialect.name == "postgresql" and (last := _last_number(table, reading)):
        # Rows that bring their own numbers do not advance PostgreSQL's counter.
        writing.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), last)))
    return copied


def _last_number(table: Table, reading: Connection) -> int:
    """That of a deleted row too, since the feed may still name an erased player by theirs."""
    if "id" not in table.c:
        return 0
    last = reading.scalar(select(func.max(table.c.id))) or 0
    counter = _COUNTERS[reading.dialect.name]
    return max(last, reading.scalar(text(counter), {"name": table.name}) or 0)
