"""Writes a table as CSV or as NDJSON."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Any

import orjson

from .columns import Column, Kind, Table
from .rows import GameRow

# What a spreadsheet would take for the start of a formula, the full-width forms too.
_FORMULA = re.compile("[\t\r\n]|\\s*[-=+@\uff0d\uff1d\uff0b\uff20]")


def _quoted(text: str) -> str:
    """Always, since DuckDB expects no quotes in a file whose first rows have none."""
    return '"' + text.replace('"', '""') + '"'


# Only users' text and pairs can hold a comma, a quote or a line break.
_AS_CELL: dict[Kind, Callable[[Any], str]] = {
    Kind.USERS_TEXT: lambda text: _quoted(f"'{text}" if _FORMULA.match(text) else text),
    Kind.FLAG: lambda flag: "true" if flag else "false",
    # Always to the microsecond, since pandas expects every row to look like the first.
    Kind.TIME: lambda at: at.isoformat(timespec="microseconds").replace("+00:00", "Z"),
    Kind.PAIRS: lambda pairs: _quoted(orjson.dumps(pairs).decode()),
}


class TableFormat(StrEnum):
    CSV = "csv"
    NDJSON = "ndjson"


def write(
    table: Table, games: Iterable[GameRow], form: TableFormat, *, analysis: bool
) -> Iterator[bytes]:
    """One piece for the header, which is empty in NDJSON, and then one for each game."""
    columns = table.columns(analysis)
    is_csv = form is TableFormat.CSV
    yield _csv_lines([[column.name for column in columns]]) if is_csv else b""
    for game in games:
        yield (_as_csv if is_csv else _as_ndjson)(columns, table.rows_of(game))


def _as_ndjson(columns: Sequence[Column], rows: Iterable[object]) -> bytes:
    options = orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE
    objects = ({column.name: column.value(row) for column in columns} for row in rows)
    return b"".join(orjson.dumps(each, option=options) for each in objects)


def _as_csv(columns: Sequence[Column], rows: Iterable[object]) -> bytes:
    def cell(column: Column, row: object) -> str:
        value = column.value(row)
        return "" if value is None else _AS_CELL.get(column.kind, str)(value)

    return _csv_lines([cell(column, row) for column in columns] for row in rows)


def _csv_lines(lines: Iterable[Sequence[str]]) -> bytes:
    return "".join(",".join(cells) + "\r\n" for cells in lines).encode()
