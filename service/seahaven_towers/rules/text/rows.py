"""Reads a board that is typed in rows, as it lies on the table.

The same lines could be columns, so they are taken for rows only on evidence: a gap where a column
has ended or is empty, or cards that could come about in play only when read downwards.
"""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise, product

from ..cards import Card, is_run
from ..places import COLUMNS
from .columns import Column, can_arise_in_play
from .lines import MARGIN, NOTHING, WORD, Kind, Line, as_cards

Row = dict[int, Card | None]
"""Each card by how far along its line it lies. None stands for a mark such as "-"."""
Measure = Callable[[str, str], int]
"""How far along a word is, from the text before it and the word."""

_ADVICE = 'For rows, write "-" for each gap. For columns, begin each line with ":".'
_SPACED = range(3, 9)
# A 10 is one wider than other cards: it sticks out to the right or the left, or pushes the rest on.
_BY_WIDTH: list[Measure] = [
    lambda before, _: len(before.expandtabs()),
    lambda before, word: len((before + word).expandtabs()) - 2,
    lambda before, _: len(before.replace("10", "T")),
]


def _with_emoji(measure: Measure) -> Measure:
    """A suit that was typed as an emoji took the room of two letters."""
    return lambda before, word: measure(before, word) + len(WORD.findall(before))


# Each with the usual steps from one column to the next.
_MEASURES: list[tuple[Measure, range]] = [
    (lambda before, _: _separators(before), range(1, 2)),
    *((measure, _SPACED) for measure in (*_BY_WIDTH, *map(_with_emoji, _BY_WIDTH))),
]


def read_rows(lines: list[Line]) -> tuple[Column, ...] | None:
    """The ten columns, or None if the lines are not rows."""
    written = list(filter(_could_be_a_row, lines))
    if not written or any(line.kind is Kind.COLUMN and line not in written for line in lines):
        return None
    if all(_marks(line) == line.words()[:1] for line in written):
        return None  # Those may be the bullets of a list.
    if _leave_room_for_a_card(written):
        headers = [line for line in lines if line.kind in (Kind.CELLS, Kind.FOUNDATIONS)]
        if columns := _with_gaps(written, headers):
            return columns
    return _side_by_side(written)


def _leave_room_for_a_card(written: list[Line]) -> bool:
    """Untidy spacing is no gap."""
    gaps = {gap for line in written for gap in _gaps(line)}
    margins = [_margin(line) for line in written]
    widths = [len(margin.expandtabs()) for margin in margins]
    if max(widths) - min(widths) >= 3 or len(set(map(_separators, margins))) > 1:
        return True
    return len(gaps) > 1 and any(" " * 4 in gap or _separators(gap) > 1 for gap in gaps)


def _with_gaps(written: list[Line], headers: list[Line]) -> tuple[Column, ...] | None:
    for slack, (measure, steps) in product((0, 1), _MEASURES):
        rows = _lined_up(written, measure, slack if steps is _SPACED else 0)
        fitting = [step for step in steps if rows and not any(d % step for d in _apart(rows))]
        if rows and (fitting or slack):
            margin = min(measure(_margin(line), "  ") for line in (*headers, *written))
            numbers = _numbers(list(rows[0]), margin, fitting)
            return _columns(rows, numbers) if _has_gaps(rows, bool(fitting)) else None
    if len(written) < len(COLUMNS) and any(" " * 4 in "|".join(_gaps(line)) for line in written):
        raise written[0].fault(f"the cards seem to be in rows, but do not line up. {_ADVICE}")
    return None


def _side_by_side(written: list[Line]) -> tuple[Column, ...] | None:
    """Rows with no gap but those that are marked."""
    rows = _lined_up(written, lambda before, _: len(WORD.findall(before.lstrip(MARGIN))), 0)
    if rows is None:
        return None
    down = _columns(rows, list(rows[0]))
    if any(map(_marks, written)):
        return down
    across = [line.cards() for line in written]
    could_be_columns = len(across) <= len(COLUMNS) and all(map(can_arise_in_play, across))
    if could_be_columns or not all(map(can_arise_in_play, down)):
        return None
    full_rows = sum(len(row) == len(COLUMNS) for row in across)
    if full_rows < 2 and _links(across) >= _links(down):
        raise written[0].fault(f"the cards may be in rows or in columns. {_ADVICE}")
    return down


def _links(columns: Iterable[Column]) -> int:
    """How many cards lie on the next higher one, as play leaves them."""
    return sum(is_run(pair) for column in columns for pair in pairwise(column))


def _separators(text: str) -> int:
    return len(re.findall(r"[\t,;|]", text))


def _could_be_a_row(line: Line) -> bool:
    words = line.words() if line.kind in (Kind.COLUMN, Kind.PROSE) and not line.marked else []
    cards = sum(len(as_cards(word)) == 1 for word in words)
    return 0 < cards == len(words) - len(_marks(line)) and len(words) <= len(COLUMNS)


def _marks(line: Line) -> list[str]:
    return list(filter(NOTHING.fullmatch, line.words()))


def _margin(line: Line) -> str:
    margin = line.typed.removesuffix(line.typed.lstrip(MARGIN))
    has_a_border = line.typed.count("|") > len(COLUMNS)
    return margin.replace("|", "", 1) if has_a_border else margin


def _gaps(line: Line) -> list[str]:
    return WORD.split(line.text)[1:-1]


def _lined_up(written: list[Line], measure: Measure, slack: int) -> list[Row] | None:
    """The rows, with each card exactly under the one that it lies on. None if one lies on none."""
    rows: list[Row] = []
    for line in written:
        margin = _margin(line)
        row = {
            measure(margin + line.text[: word.start()], word[0]): (*as_cards(word[0]), None)[0]
            for word in WORD.finditer(line.text)
        }
        if rows:
            above = [place for place, card in rows[-1].items() if card]
            pairs = product(row.items(), above)
            row = {over: card for (at, card), over in pairs if card and abs(over - at) <= slack}
        if list(filter(None, row.values())) != line.cards_mentioned():
            return None
        rows.append(row)
    return rows


def _apart(rows: list[Row]) -> set[int]:
    return {right - left for left, right in pairwise(rows[0])}


def _has_gaps(rows: list[Row], on_a_grid: bool) -> bool:
    ragged = any(list(row) != list(rows[0])[: len(row)] for row in rows)
    return ragged or (on_a_grid and len(_apart(rows)) > 1)


def _numbers(places: list[int], margin: int, steps: list[int]) -> list[int]:
    """Which column each place is: by the least step that fits, or else side by side."""
    for step, start in product(steps, (margin, places[0])):
        numbers = [(place - start) // step for place in places]
        if numbers[-1] < len(COLUMNS):
            return numbers
    return list(range(len(places)))


def _columns(rows: list[Row], numbers: list[int]) -> tuple[Column, ...]:
    place_of = dict(zip(numbers, rows[0], strict=True))
    return tuple(
        tuple(filter(None, (row.get(place_of.get(number, -1)) for row in rows)))
        for number in range(len(COLUMNS))
    )
