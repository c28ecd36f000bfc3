"""Decides whether a board's lines are its columns, or rows as they lie on the table."""

from collections.abc import Sequence
from itertools import pairwise

from ..cards import is_run
from ..errors import InvalidPosition
from ..places import COLUMNS
from .columns import FREECELL_COLUMNS, Column, arrange_columns, could_arise_in_play
from .lines import Kind, Line
from .rows import ADVICE, read_rows


def read_columns(lines: list[Line]) -> tuple[Column, ...]:
    """A mark decides, then which reading could arise in play, and then the spacing."""
    written = [line for line in lines if line.kind is Kind.COLUMN]
    marks = {line.mark for line in written}
    headers = [line for line in lines if line.kind in (Kind.CELLS, Kind.FOUNDATIONS)]
    rows = None if "column" in marks else read_rows(written, headers)
    if rows and ("row" in marks or rows.spacing == "gaps"):
        return rows.columns
    if "row" in marks:
        raise written[0].fault(f"the rows do not line up. {ADVICE}")

    across, down = [line.cards() for line in written], rows.columns if rows else ()
    if rows and could_arise_in_play(down):
        if len(across) > len(COLUMNS) or not could_arise_in_play(across):
            return down
        if rows.spacing == "wide" and (_runs(down) or not _runs(across)):
            if _runs(down) > _runs(across):
                return down
            raise written[0].fault(f"the cards may be in rows or in columns. {ADVICE}")
    try:
        return arrange_columns(lines, written)
    except InvalidPosition:
        for piles in (across, [pile for pile in down if pile]):
            if len(piles) == FREECELL_COLUMNS and not could_arise_in_play(piles):
                raise InvalidPosition(
                    "Found 8 columns of many cards. That looks like FreeCell, which is another"
                    f" game: Seahaven Towers needs {len(COLUMNS)}."
                ) from None
        raise


def _runs(columns: Sequence[Column]) -> int:
    """How many cards lie on the next higher one, as play leaves them."""
    return sum(is_run(pair) for column in columns for pair in pairwise(column))
