"""Finds the ten columns, when a blank line may be an empty column or only spacing."""

from collections.abc import Iterable
from itertools import pairwise, takewhile

from ..cards import Card, is_run
from ..errors import InvalidPosition
from ..places import COLUMNS
from .lines import Kind, Line

Column = tuple[Card, ...]

_DEALT = 5
FREECELL_COLUMNS = 8


def arrange_columns(lines: list[Line], written: list[Line]) -> tuple[Column, ...]:
    _check_labels(written)
    if len(written) > len(COLUMNS):
        raise _wrong_count(written)
    if 0 < len(written) < len(COLUMNS):
        return tuple(_with_blank_lines(lines, written))
    return tuple(line.cards() for line in written) or ((),) * len(COLUMNS)


def _with_blank_lines(lines: list[Line], written: list[Line]) -> list[Column]:
    """Take blank lines as empty columns, as PySolFC writes them, unless they may be spacing."""
    first, last = lines.index(written[0]), lines.index(written[-1])
    block = lines[first : last + 1]
    for line in block:
        if line.kind not in (Kind.COLUMN, Kind.BLANK):
            if line.kind is Kind.PROSE:
                line.cards()  # Names the word that kept it from being a column.
            raise _wrong_count(written)
    inner = [line.cards() for line in block]
    if len(inner) == len(COLUMNS) and all(line.label is None for line in block):
        return inner
    if any(line.mark for line in written):
        raise _wrong_count(written)

    kinds = [line.kind for line in lines]
    before, after = _count_blank(kinds[:first][::-1]), _count_blank(kinds[last + 1 :])
    above = kinds[: first - before]
    columns: list[Column] = [()] * before + inner
    missing = len(COLUMNS) - len(columns)
    exact = missing == after
    # Blank lines at the end get trimmed or added, and only a header pins down the start.
    headed = bool(above) and above[-1] in (Kind.CELLS, Kind.FOUNDATIONS, Kind.CAPTION)
    if not headed and not exact:
        raise _wrong_count(written)
    if len(columns) <= FREECELL_COLUMNS and not (
        could_arise_in_play(columns) or (headed and exact)
    ):
        raise _wrong_count(written)

    spacing = _is_spaced([kind for kind in above if kind is not Kind.PROSE])
    if not exact:
        spacing |= bool(before and after) and _is_spaced(above)
        spacing |= _is_double_spaced(kinds[: last + 1])
    if spacing or missing < 0:
        raise InvalidPosition(
            f"The blank lines may be empty columns or only spacing. {_wrong_count(written)}"
        )
    return columns + [()] * missing


def _count_blank(kinds: list[Kind]) -> int:
    return len(list(takewhile(lambda kind: kind is Kind.BLANK, kinds)))


def _is_spaced(kinds: list[Kind]) -> bool:
    return Kind.BLANK in kinds[_count_blank(kinds) :]


def _is_double_spaced(kinds: list[Kind]) -> bool:
    filled = [index for index, kind in enumerate(kinds) if kind not in (Kind.BLANK, Kind.PROSE)]
    return len(filled) > 2 and all((below - above) % 2 == 0 for above, below in pairwise(filled))


def could_arise_in_play(columns: Iterable[Column]) -> bool:
    """Past the dealt cards, a column holds only a run. Other games' columns rarely do."""
    return all(is_run(column[_DEALT - 1 :]) for column in columns)


def _check_labels(written: list[Line]) -> None:
    for due, line in enumerate(written, 0 if written and written[0].label == 0 else 1):
        if line.label not in (None, due):
            raise line.fault(
                f"column {line.label} stands where column {due} is due. List empty columns too."
            )


def _wrong_count(written: list[Line]) -> InvalidPosition:
    first, last = written[0].number, written[-1].number
    many = f"{len(written)} columns on lines {first} to {last}"
    found = many if len(written) > 1 else f"1 column on line {first}"
    advice = ' Give each column a line, with ":" for an empty one.'
    if not any(line.mark == "column" for line in written):
        advice += ' If these are rows, begin them "Row 1:" and so on, and write "-" for each gap.'
    full_rows = sum(len(line.words()) == len(COLUMNS) for line in written)
    if len(written) > len(COLUMNS) or full_rows > 1:
        advice = ' If one of them is the cells, begin it with "Cells:".'
    return InvalidPosition(f"Found {found}; a position needs {len(COLUMNS)}.{advice}")
