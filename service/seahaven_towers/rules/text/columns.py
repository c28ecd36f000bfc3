"""Finds the ten columns. A board is read only if its text says where every card lies."""

from collections.abc import Iterable
from itertools import pairwise, takewhile

from ..errors import InvalidPosition
from ..places import COLUMNS
from ..runs import is_run
from ..variants import DEFAULT_VARIANT
from .lines import HEADERS, Column, Line, LineKind, Unmarked
from .rows import read_rows

_DEALT = 5
_FREECELL_COLUMNS = 8


def read_columns(lines: list[Line], written: list[Line]) -> tuple[Column, ...]:
    marks = {line.mark for line in written}
    if not written or "column" in marks or not ("row" in marks or _could_be_rows(written)):
        return _a_column_a_line(lines, written)
    cards = [line.cards(past_gaps=True) for line in written]
    # In a full block no gap can have been lost.
    height, width = (len(cards), len(cards[0])) if len(set(map(len, cards))) == 1 else (0, 0)
    if (height, width) == (_DEALT, len(COLUMNS)):
        return tuple(zip(*cards, strict=True))
    headers = [line for line in lines if line.kind in HEADERS]
    are_whole = "row" in marks and width > 0
    if columns := read_rows(written, headers, are_whole, _could_be_columns(lines, written)):
        return columns
    if (height, width) in ((len(COLUMNS), _DEALT), (1, 1)):
        return _a_column_a_line(lines, written)
    if _FREECELL_COLUMNS in (len(cards), len(cards[0])) and sum(map(len, cards)) == 52:
        raise InvalidPosition("Found 8 columns as in FreeCell, another game. This one needs 10.")
    raise Unmarked(
        f"From line {written[0].number} on, the text does not say where each card lies. For rows,"
        ' write "-" in every gap, trailing ones too. For columns, begin each line with ":".'
    )


def _could_be_rows(written: list[Line]) -> bool:
    """A row is never longer than the one above it."""
    lengths = [len(COLUMNS), *(len(line.cards_mentioned()) for line in written)]
    return lengths == sorted(lengths, reverse=True)


def _could_be_columns(lines: list[Line], written: list[Line]) -> bool:
    """Ten lines could be. So could fewer, if the blank lines among them are the empty ones."""
    blanks = [line.number for line in lines if line.kind is LineKind.BLANK]
    spacings = {sum(a.number < n < b.number for n in blanks) for a, b in pairwise(written)}
    if len(written) >= len(COLUMNS) or not any(spacings):
        return len(written) == len(COLUMNS)
    if _are_as_played(line.cards(past_gaps=True) for line in written):
        return True
    try:  # A made-up position need not be one that play can reach.
        return len(spacings) > 1 and bool(_with_blank_lines(lines, written))
    except InvalidPosition:
        return False


def _are_as_played(columns: Iterable[Column]) -> bool:
    """Past the dealt cards a column holds only a run. Rows and FreeCell's columns rarely do."""
    return all(is_run(column[_DEALT - 1 :], DEFAULT_VARIANT) for column in columns)


def _a_column_a_line(lines: list[Line], written: list[Line]) -> tuple[Column, ...]:
    for due, line in enumerate(written, 0 if written and written[0].label == 0 else 1):
        if line.label not in (None, due):
            raise line.fault(f"column {line.label} stands where column {due} is due. List all ten.")
    if len(written) in (0, len(COLUMNS)):
        return tuple(line.cards() for line in written) or ((),) * len(COLUMNS)
    if len(written) < len(COLUMNS) and (columns := _with_blank_lines(lines, written)):
        return columns
    raise InvalidPosition(
        f"Found {len(written)} columns on lines {written[0].number} to {written[-1].number}; a"
        f' position needs {len(COLUMNS)}. Give each a line that begins with ":", an empty one too.'
    )


def _with_blank_lines(lines: list[Line], written: list[Line]) -> tuple[Column, ...] | None:
    """Take blank lines as empty columns, as PySolFC writes them, unless they may be spacing."""
    first, end = lines.index(written[0]), lines.index(written[-1]) + 1
    columns = [line.cards() for line in lines[first:end]]
    if any(line.kind in (*HEADERS, LineKind.CAPTION) or line.label for line in lines[first:end]):
        return None
    if len(columns) == len(COLUMNS):
        return tuple(columns)

    kinds = [line.kind for line in lines]
    before, after = _count_blank(kinds[:first][::-1]), _count_blank(kinds[end:])
    above, missing = kinds[: first - before], len(COLUMNS) - before - len(columns)
    # Blank lines at the end get trimmed or added, and only a header pins down the start.
    is_headed, is_exact = bool(above) and above[-1] is not LineKind.PROSE, missing == after
    is_ours = missing < 2 or _are_as_played(columns)
    if any(line.mark for line in written) or sum([is_headed, is_exact, is_ours]) < 2:
        return None
    has_spare = before and after and not is_exact
    above = [kind for kind in above if has_spare or kind is not LineKind.PROSE]
    if missing < 0 or LineKind.BLANK in above[_count_blank(above) :]:
        raise InvalidPosition('Blank lines may be empty columns or only spacing. Use ":" for one.')
    return (*[()] * before, *columns, *[()] * missing)


def _count_blank(kinds: list[LineKind]) -> int:
    return len(list(takewhile(lambda kind: kind is LineKind.BLANK, kinds)))
