"""History as tables. The rows' schemas follow from the tables' columns."""

from collections.abc import Callable
from functools import partial
from typing import Any

from marshmallow import Schema, fields

from ...tables.columns import GAMES, MOVES, Column, Kind, Table
from ...tables.formats import TableFormat
from .base import OPTIONAL, ResponseSchema
from .fields import Choice, Date, Flag, Number, Text, Time, UrlFlag, Whole
from .games import HistoryFilters
from .metadata import Metadata


class TableQuery(HistoryFilters):
    format = Choice(
        TableFormat,
        "The format of the table. `csv` if left out.",
        load_default=lambda: TableFormat.CSV,
    )
    analysis = UrlFlag(
        "True to add the columns that the solver works out, such as `par` for games and `wasted`"
        " for moves. False if left out.",
        load_default=False,
    )


_FIELDS: dict[Kind, Callable[..., fields.Field[Any]]] = {
    Kind.TEXT: Text,
    Kind.USERS_TEXT: Text,
    Kind.WHOLE: Whole,
    Kind.SECONDS: Number,
    Kind.FLAG: Flag,
    Kind.DATE: Date,
    Kind.TIME: Time,
    Kind.PAIRS: Metadata,
}


def _row_schema(table: Table) -> type[Schema]:
    def field(column: Column) -> fields.Field[Any]:
        make = partial(_FIELDS[column.kind], allow_none=column.nullable)
        if column.solved:
            return make(
                f"Present only with `analysis=true`. {column.description}", metadata=OPTIONAL
            )
        return make(column.description)

    columns = {each.name: field(each) for each in table.all_columns}
    schema = ResponseSchema.from_dict(columns, name=f"{table.name.title()}TableRowSchema")
    schema.__doc__ = f"A row of the table of {table.name}. In CSV the columns are in this order."
    return schema


GamesTableRowSchema, MovesTableRowSchema = _row_schema(GAMES), _row_schema(MOVES)
