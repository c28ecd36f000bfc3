"""Finds the columns. A board is read only if its text says where every card lies."""

from collections.abc import Iterable
from itertools import pairwise, takewhile, zip_longest

from ..errors import InvalidPosition
from ..positions import describe_wrong_columns, suggest_variants
from ..runs import is_run
from ..variants import Variant
from .lines import HEADERS, Column, Line, LineKind, Unmarked
from .rows import has_no_gap_in_last_row, read_rows


def read_columns(lines: list[Line], written: list[Line], variant: Variant) -> tuple[Column, ...]:
    lengths = [len(line.cards_mentioned()) for line in written]
    try:
        return _as_columns_or_rows(lines, written, lengths, variant)
    except InvalidPosition:
        for dealing in (other.traits.dealing for other in Variant):
            is_dealt = lengths in (dealing.row_lengths, dealing.column_lengths)
            if is_dealt and dealing.columns != len(variant.columns):
                raise InvalidPosition(describe_wrong_columns(dealing.columns, variant)) from None
        raise


def _as_columns_or_rows(
    lines: list[Line], written: list[Line], lengths: list[int], variant: Variant
) -> tuple[Column, ...]:
    marks, dealing = {line.mark for line in written}, variant.traits.dealing
    # A row is never longer than the one above it.
    could_be_rows = all(above >= below for above, below in pairwise([dealing.columns, *lengths]))
    if not written or "column" in marks or not ("row" in marks or could_be_rows):
        return _a_column_a_line(lines, written, variant)
    cards = [line.cards(past_gaps=True) for line in written]
    is_block = len(set(lengths)) == 1 and lengths[0] > 0  # No gap can have been lost in it.
    if lengths == dealing.row_lengths and (is_block or has_no_gap_in_last_row(written)):
        return tuple(tuple(filter(None, column)) for column in zip_longest(*cards))
    headers = [line for line in lines if line.kind in HEADERS]
    are_whole, could_be_columns = (
        "row" in marks and is_block,
        _could_be_columns(lines, written, variant),
    )
    if columns := read_rows(written, headers, dealing.columns, are_whole, could_be_columns):
        return columns
    if lengths in (dealing.column_lengths, [1]) and "row" not in marks:
        return _a_column_a_line(lines, written, variant)
    raise Unmarked(
        f"From line {written[0].number} on, the text does not say where each card lies. If each"
        ' line is a row across the columns, write "-" in every gap, including those at the end of'
        ' a row. If each line is one column, begin each line with ":".'
        + (suggest_variants(len(lengths), variant) or suggest_variants(lengths[0], variant))
    )


def _could_be_columns(lines: list[Line], written: list[Line], variant: Variant) -> bool:
    """Whether there is a line for each column, perhaps with blank ones for those that are empty."""
    blanks = [line.number for line in lines if line.kind is LineKind.BLANK]
    spacings = {sum(a.number < n < b.number for n in blanks) for a, b in pairwise(written)}
    if len(written) >= len(variant.columns) or not any(spacings):
        return len(written) == len(variant.columns)
    if _are_as_played((line.cards(past_gaps=True) for line in written), variant):
        return True
    try:  # A made-up position need not be one that play can reach.
        return len(spacings) > 1 and bool(_with_blank_lines(lines, written, variant))
    except InvalidPosition:
        return False


def _are_as_played(columns: Iterable[Column], variant: Variant) -> bool:
    """Past the dealt cards a column holds only a run. Rows and other games' columns rarely do."""
    dealt = len(variant.traits.dealing.row_lengths)
    return all(is_run(column[dealt - 1 :], variant) for column in columns)


def _a_column_a_line(
    lines: list[Line], written: list[Line], variant: Variant
) -> tuple[Column, ...]:
    width = len(variant.columns)
    for due, line in enumerate(written, 0 if written and written[0].label == 0 else 1):
        if line.label not in (None, due):
            raise line.fault(
                f"column {line.label} stands where column {due} was expected. List all the columns"
                " in order, including the empty ones."
            )
    if len(written) in (0, width):
        return tuple(line.cards() for line in written) or ((),) * width
    if len(written) < width and (columns := _with_blank_lines(lines, written, variant)):
        return columns
    raise InvalidPosition(
        f"Found {len(written)} columns on lines {written[0].number} to {written[-1].number}; a"
        f' position needs {width}. Put each column on a line that begins with ":", even a column'
        " that is empty." + suggest_variants(len(written), variant)
    )


def _with_blank_lines(
    lines: list[Line], written: list[Line], variant: Variant
) -> tuple[Column, ...] | None:
    """Take blank lines as empty columns, as PySolFC writes them, unless they may be spacing."""
    first, end = lines.index(written[0]), lines.index(written[-1]) + 1
    columns = [line.cards() for line in lines[first:end]]
    if any(line.kind in (*HEADERS, LineKind.CAPTION) or line.label for line in lines[first:end]):
        return None
    if len(columns) == len(variant.columns):
        return tuple(columns)

    kinds = [line.kind for line in lines]
    before, after = _count_blank(kinds[:first][::-1]), _count_blank(kinds[end:])
    above, missing = kinds[: first - before], len(variant.columns) - before - len(columns)
    # Blank lines at the end get trimmed or added, and only a header pins down the start.
    is_headed, is_exact = bool(above) and above[-1] is not LineKind.PROSE, missing == after
    is_ours = missing < 2 or _are_as_played(columns, variant)
    if any(line.mark for line in written) or sum([is_headed, is_exact, is_ours]) < 2:
        return None
    has_spare = before and after and not is_exact
    above = [kind for kind in above if has_spare or kind is not LineKind.PROSE]
    if missing < 0 or LineKind.BLANK in above[_count_blank(above) :]:
        raise InvalidPosition(
            "Blank lines in this board could be empty columns or only spacing. Write each empty"
            ' column as a line that holds only ":".'
        )
    return (*[()] * before, *columns, *[()] * missing)


def _count_blank(kinds: list[LineKind]) -> int:
    return len(list(takewhile(lambda kind: kind is LineKind.BLANK, kinds)))
