"""Writes a table as CSV or as NDJSON."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

import orjson

from .columns import Column, Kind, Table
from .rows import GameRow

# Where a spreadsheet would take what follows for a formula, in its full-width forms too. One that
# splits on semicolons or tabs does not honour quotes that open in the middle of its own cell.
_SIGN = "[-=+@\uff0d\uff1d\uff0b\uff20]"
_BEFORE_FORMULA = re.compile(f'^(?=[\t\r\n]|\\s*{_SIGN})|(?<=[;\t\r\n])(?=[\\s"]*{_SIGN})')
# JSON allows these raw, but some readers end a line at them.
_LINE_BREAKS = {character.encode(): b"\\u%04x" % ord(character) for character in "\x85\u2028\u2029"}


def json_line(value: object) -> bytes:
    line = orjson.dumps(value, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)
    if not line.isascii():
        for raw, escaped in _LINE_BREAKS.items():
            line = line.replace(raw, escaped)
    return line


def _quoted(text: str) -> str:
    """Always, since DuckDB expects no quotes in a file whose first rows have none."""
    return '"' + text.replace('"', '""') + '"'


def _time(at: datetime) -> str:
    """Always to the microsecond, since pandas expects every row to look like the first."""
    text = orjson.dumps(at, option=orjson.OPT_UTC_Z)[1:-1].decode()
    return text if at.microsecond else text.replace("Z", ".000000Z")


# Only users' text and pairs can hold a comma, a quote or a line break.
_AS_CELL: dict[Kind, Callable[[Any], str]] = {
    Kind.USERS_TEXT: lambda text: _quoted(_BEFORE_FORMULA.sub("'", text)),
    Kind.FLAG: lambda flag: "true" if flag else "false",
    Kind.TIME: _time,
    Kind.PAIRS: lambda pairs: _quoted(json_line(pairs)[:-1].decode().replace(";", "\\u003b")),
}


class TableFormat(StrEnum):
    CSV = "csv"
    NDJSON = "ndjson"


def header(table: Table, form: TableFormat, *, analysis: bool) -> bytes:
    names = [column.name for column in table.columns(analysis)]
    return _csv_lines([names]) if form is TableFormat.CSV else b""


def lines(table: Table, form: TableFormat, games: Iterable[GameRow], *, analysis: bool) -> bytes:
    rows, columns = [row for game in games for row in table.rows_of(game)], table.columns(analysis)
    if form is TableFormat.CSV:
        cells = (_cells(it, rows, _AS_CELL.get(it.kind, str), "") for it in columns)
        return _csv_lines(zip(*cells, strict=True))
    members = (
        _cells(it, rows, _time, None) if it.kind is Kind.TIME else map(it.value, rows)
        for it in columns
    )
    names = [column.name for column in columns]
    objects = (dict(zip(names, values, strict=True)) for values in zip(*members, strict=True))
    return b"".join(map(json_line, objects))


def _cells(column: Column, rows: list[object], write: Callable[[Any], str], null: Any) -> list[Any]:
    """A column at a time, which spares a look-up and a call for each cell."""
    return [null if value is None else write(value) for value in map(column.value, rows)]


def _csv_lines(lines: Iterable[Sequence[str]]) -> bytes:
    return "".join(",".join(cells) + "\r\n" for cells in lines).encode()
