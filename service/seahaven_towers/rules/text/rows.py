"""Reads lines as rows, where the text shows under which card each card lies."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, product

from ..cards import Card
from .lines import MARGIN, NOTHING, SYMBOLS, WORD, Column, Line, Unmarked, as_cards

Row = dict[int, Card | None]
"""Each card by how far along its line it lies. None stands for a mark such as "-"."""
Measure = Callable[[Line, int], int]
"""How far along a line, as it was typed, the word lies that begins at an index."""

_STEPS = range(3, 9)
"""The usual distances from one column to the next, in characters."""


def read_rows(
    written: list[Line], headers: list[Line], width: int, are_whole: bool, could_be_columns: bool
) -> tuple[Column, ...] | None:
    """None unless a gap shows, which proves that the lines are rows and have kept their gaps."""
    gaps = [gap for line in written for gap in WORD.split(line.text)[1:-1]]
    margins = [line.typed[: _starts(line)[0]] for line in written]
    outer = [] if written[0].mark else list(map(_margin, headers))
    has_room = any(" " * 4 in gap or _separators(gap) > 1 for gap in gaps) or _differ(margins)
    by_words = _lined_up(written, width, lambda line, at: _starts(line).index(at))
    if by_words and _marks_its_gaps(written, width, has_room):
        return _columns(by_words, range(len(by_words[0])), width)
    # An indent shows that spaces were kept, but columns may be indented too.
    are_whole |= bool(outer) and not could_be_columns and _differ([*outer, margins[0]])
    if not (has_room or are_whole):
        return None

    is_parted = all(map(_separators, gaps)) and any(map(_separators, [*gaps, *margins]))
    measures, steps = ([_by_separators], range(1, 2)) if is_parted else (_BY_WIDTHS, _STEPS)
    # An empty place needs no uneven spacing to show, in lines that can only be rows.
    is_table = is_parted and _has_a_field_a_column(written, width)
    are_whole |= has_room and (written[0].mark == "row" or is_table)
    for slack in (0, 1) if not is_parted and _may_be_one_out(written, width, gaps) else (0,):
        if readings := [
            (it, rows) for it in measures if (rows := _lined_up(written, width, it, slack))
        ]:
            break
    # Only the agreement of all that fit settles where the cards lie.
    piles = {
        tuple(filter(None, _columns(rows, range(len(rows[0])), width))) for _, rows in readings
    }
    if len(piles) != 1:
        raise written[0].fault('the rows do not line up. Write "-" in every gap.')
    if not (are_whole or all(_shows_a_gap(rows, steps[0]) for _, rows in readings)):
        return None
    is_delimited = is_parted and any(re.search("[,;|]", it) for it in [*gaps, *margins])
    if not (
        is_delimited
        or any(line.mark or _is_indented(line) for line in [*written, *headers])
        or any(
            _span_all_columns(written, width, it, list(rows[0]), steps, slack)
            for it, rows in readings
        )
    ):
        raise Unmarked(
            f"From line {written[0].number} on, the rows may have lost their leading spaces, as"
            ' happens when text is pasted into a chat. Write "-" in every gap, including those at'
            " the end of a row."
        )
    for measure, rows in readings:
        if numbers := _numbers(
            list(rows[0]), _origin(written, width, outer, measure), steps, width
        ):
            return _columns(rows, numbers, width)
    return (*piles.pop(), *[()] * width)[:width]


def has_no_gap_in_last_row(written: list[Line]) -> bool:
    """Whether no card of it has more room before it than those above it have."""
    *above, last = map(_rooms, written)
    return all(room <= max(others) for room, *others in zip(last, *above, strict=False))


def _rooms(line: Line) -> list[tuple[int, int]]:
    """How many marks such as "-", and how many characters, come before each word of cards."""
    words = [word for word in WORD.finditer(line.text) if as_cards(word[0])]
    ends = [0, *(word.end() for word in words)]
    rooms = [line.text[end : word.start()] for end, word in zip(ends, words, strict=False)]
    sizes = [len(rooms[0]) + line.text_at, *map(len, rooms[1:])]
    return [(len(WORD.findall(room)), size) for room, size in zip(rooms, sizes, strict=True)]


def _has_a_field_a_column(written: list[Line], width: int) -> bool:
    """As in a spreadsheet, or a table with a border. As many lines as that could be columns."""
    counts = {_separators(line.typed) - 2 * _has_a_border(line, width) for line in written}
    return counts == {width - 1} and len(written) != width


def _may_be_one_out(written: list[Line], width: int, gaps: list[str]) -> bool:
    """A row typed by hand may be, unless that one space could be the sign of a change."""
    indents = [len(_margin(line).expandtabs()) for line in written]
    extras = [indent - min(indents) for indent in indents]
    # Such an indent is short enough to be a space for each empty column, and lines nothing up.
    has_odd_indent = any(extra < width and extra % _STEPS[0] for extra in extras)
    may_have_been_tabs = " " in gaps and ("  " in gaps or has_odd_indent)
    may_have_lost_first_indent = written[0].number == 1 and not indents[0] and all(indents[1:])
    return not (may_have_been_tabs or may_have_lost_first_indent)


def _is_indented(line: Line) -> bool:
    """The space after the ">" of a quotation belongs to that mark."""
    return bool(re.search(r"[ \t]", re.sub("> ?", "", _margin(line))))


def _span_all_columns(
    written: list[Line], width: int, measure: Measure, places: list[int], steps: range, slack: int
) -> bool:
    """Whether each line ends in the last column, or is padded past it as far as any other is."""
    numbers = _numbers(places, places[0], steps, width)
    if not numbers or not numbers[-1]:
        return False
    last = places[0] + (places[-1] - places[0]) // numbers[-1] * (width - 1)
    padding = " " if measure in _BY_WIDTHS else "\t"

    def length(line: Line) -> int:
        end = len(line.typed.rstrip())
        return measure(line, end) + line.typed.count(padding, end)

    full = max(last, *map(length, written))
    return all(
        measure(line, _starts(line)[-1]) >= last - slack or length(line) == full for line in written
    )


def _marks_its_gaps(written: list[Line], width: int, has_room: bool) -> bool:
    """Marks in the first row alone, or a list's bullets, say nothing of the gaps further down."""
    marks = [list(filter(NOTHING.fullmatch, line.words())) for line in written]
    lengths = {len(line.words()) for line in written}
    are_bullets = marks == [line.words()[:1] for line in written] and lengths != {width}
    is_filled = len(lengths) == 1 or (any(marks[1:]) and not has_room)
    return any(marks) and is_filled and not are_bullets


def _by_width(ten: str, symbol: str, line: Line, at: int) -> int:
    """A 10 sticks out to the right or the left, or pushes the rest on. A symbol may be two wide."""
    before = re.sub(f"[{SYMBOLS}]", symbol, line.typed[:at])
    before = re.sub(r"10(?=\w)", "T", before) if ten == "pushes" else before
    return len(before.expandtabs()) + (ten == "left" and line.typed.startswith("10", at))


_BY_WIDTHS = [partial(_by_width, *how) for how in product(("right", "left", "pushes"), ("S", "SS"))]


def _by_separators(line: Line, at: int) -> int:
    return _separators(line.typed[:at])


def _starts(line: Line) -> list[int]:
    return [line.text_at + word.start() for word in WORD.finditer(line.text)]


def _margin(line: Line) -> str:
    return line.typed.removesuffix(line.typed.lstrip(MARGIN))


def _separators(text: str) -> int:
    return len(re.findall(r"[\t,;|]", text))


def _differ(margins: list[str]) -> bool:
    """By the room for a card. Less is only untidy."""
    widths = [len(margin.expandtabs()) for margin in margins]
    return max(widths) - min(widths) >= _STEPS[0] or len(set(map(_separators, margins))) > 1


def _lined_up(
    written: list[Line], width: int, measure: Measure, slack: int = 0
) -> list[Row] | None:
    """The rows, with each card within `slack` of the one that it lies on. None if one is not."""
    rows: list[Row] = []
    for line in written:
        words = zip(_starts(line), line.words(), strict=True)
        row = {measure(line, at): (*as_cards(word), None)[0] for at, word in words}
        if rows:
            pairs = product(row.items(), [place for place, card in rows[-1].items() if card])
            row = {over: card for (at, card), over in pairs if card and abs(over - at) <= slack}
        if list(filter(None, row.values())) != line.cards_mentioned() or len(row) > width:
            return None
        rows.append(row)
    return rows


def _shows_a_gap(rows: list[Row], room: int) -> bool:
    places = list(rows[0])
    apart = [right - left for left, right in pairwise(places)] or [0]
    return max(apart) - min(apart) >= room or any(list(row) != places[: len(row)] for row in rows)


def _origin(written: list[Line], width: int, outer: list[str], measure: Measure) -> int:
    """Where the first column would lie: past a label and its space, or at the text's margin."""
    first = written[0]
    margins = [first._replace(typed=it) for it in [*outer, *map(_margin, written)]]
    if first.mark:
        margins = [first._replace(typed=first.typed[: first.text_at + first.text[:1].isspace()])]
    return min(measure(line, len(line.typed)) for line in margins) + _has_a_border(first, width)


def _has_a_border(line: Line, width: int) -> bool:
    return line.typed.count("|") > width


def _numbers(places: list[int], origin: int, steps: range, width: int) -> list[int] | None:
    """Which column each place is, by the least step that fits: from the origin too, if one does."""
    for start in (min(origin, places[0]), places[0]):
        for step in steps:
            spare = width - 1 - (places[-1] - start) // step
            if spare >= 0 and not any((place - start) % step for place in places):
                before = min(spare, max(0, start - origin) // step)
                return [before + (place - start) // step for place in places]
    return None


def _columns(rows: list[Row], numbers: Sequence[int], width: int) -> tuple[Column, ...]:
    place_of = dict(zip(numbers, rows[0], strict=True))
    return tuple(
        tuple(filter(None, (row.get(place_of.get(number, -1)) for row in rows)))
        for number in range(width)
    )
