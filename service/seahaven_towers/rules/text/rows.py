"""Reads lines as rows, by finding a way to measure them that puts each card under another."""

import re
from collections.abc import Callable
from itertools import pairwise, product
from typing import Literal, NamedTuple

from ..cards import Card
from ..places import COLUMNS
from .columns import Column
from .lines import MARGIN, NOTHING, WORD, Line, as_cards

ADVICE = 'For rows, write "-" for each gap. For columns, begin each line with ":".'

Row = dict[int, Card | None]
"""Each card by how far along its line it lies. None stands for a mark such as "-"."""
Measure = Callable[[str, str], int]
"""How far along a word is, from the text before it and the word."""


class Rows(NamedTuple):
    columns: tuple[Column, ...]
    spacing: Literal["even", "wide", "gaps"]
    """Wide is even, but with room for a card. With gaps, a space or a "-" is a missing card."""


_WIDTHS = range(3, 9)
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
    *((measure, _WIDTHS) for measure in (*_BY_WIDTH, *map(_with_emoji, _BY_WIDTH))),
]


def read_rows(written: list[Line], headers: list[Line]) -> Rows | None:
    """None if the lines cannot be rows."""
    marks = [list(filter(NOTHING.fullmatch, line.words())) for line in written]
    are_bullets = marks == [line.words()[:1] for line in written]
    if are_bullets or not all(0 < len(line.words()) <= len(COLUMNS) for line in written):
        return None
    texts = [re.sub(r"^\s", "", it.text) if it.mark else _margin(it) + it.text for it in written]
    rests = [text.lstrip(MARGIN) for text in texts]
    margins = [text.removesuffix(rest) for text, rest in zip(texts, rests, strict=True)]
    margins += [""] if written[0].mark else map(_margin, headers)
    gaps = {gap for rest in rests for gap in WORD.split(rest)[1:-1]}
    has_room = any(" " * 4 in gap or _separators(gap) > 1 for gap in gaps)
    found = _aligned(texts, margins) if has_room or _differ(margins) else None
    if found and (found.spacing == "gaps" or not any(marks)):
        return found
    if has_room and len(gaps) > 1 and not any(marks) and len(written) < len(COLUMNS):
        raise written[0].fault(f"the cards seem to be in rows, but do not line up. {ADVICE}")
    rows = _lined_up(rests, lambda before, _: len(WORD.findall(before)), 0)
    return Rows(_columns(rows, list(rows[0])), "gaps" if any(marks) else "even") if rows else None


def _aligned(texts: list[str], margins: list[str]) -> Rows | None:
    for slack, (measure, steps) in product((0, 1), _MEASURES):
        if rows := _lined_up(texts, measure, slack if steps is _WIDTHS else 0):
            places = list(rows[0])
            apart = {right - left for left, right in pairwise(places)}
            fitting = [step for step in steps if not any(distance % step for distance in apart)]
            if fitting or slack:
                ragged = any(list(row) != places[: len(row)] for row in rows)
                origin = min(measure(margin, "  ") for margin in margins)
                columns = _columns(rows, _numbers(places, origin, fitting))
                return Rows(columns, "gaps" if ragged or (fitting and len(apart) > 1) else "wide")
    return None


def _margin(line: Line) -> str:
    margin = line.typed.removesuffix(line.typed.lstrip(MARGIN)).replace(">", " ")
    has_a_border = line.typed.count("|") > len(COLUMNS)
    return margin.replace("|", "", 1) if has_a_border else margin


def _differ(margins: list[str]) -> bool:
    """By the room for a card. Less is only untidy."""
    widths = [len(margin.expandtabs()) for margin in margins]
    return max(widths) - min(widths) >= 3 or len(set(map(_separators, margins))) > 1


def _separators(text: str) -> int:
    return len(re.findall(r"[\t,;|]", text))


def _lined_up(texts: list[str], measure: Measure, slack: int) -> list[Row] | None:
    """The rows, with each card exactly under the one that it lies on. None if one lies on none."""
    rows: list[Row] = []
    for text in texts:
        words = list(WORD.finditer(text))
        row = {measure(text[: it.start()], it[0]): (*as_cards(it[0]), None)[0] for it in words}
        if rows:
            pairs = product(row.items(), [place for place, card in rows[-1].items() if card])
            row = {over: card for (at, card), over in pairs if card and abs(over - at) <= slack}
        typed = [as_cards(it[0]) for it in words if not NOTHING.fullmatch(it[0])]
        if [[card] for card in row.values() if card] != typed:
            return None
        rows.append(row)
    return rows


def _numbers(places: list[int], origin: int, steps: list[int]) -> list[int]:
    """Which column each place is: by the least step that fits, or else side by side."""
    whole = [step for step in steps if not (places[0] - origin) % step]
    for step, start in product([*whole, *steps], (origin, places[0])):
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
