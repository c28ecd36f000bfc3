"""Reads the lines for the cells and the foundations."""

import re

from ..cards import RANKS, SUITS, Card
from ..places import CELLS
from .lines import AS_LETTERS, FLAGS, HEADERS, NOTHING, Line, LineKind, classify, quote

# Freecell Solver right-aligns each cell in four characters, and leaves an empty one blank.
_FIELD = 4
_FIXED_WIDTH = re.compile(r"(?: {4}|  \w\w| 10\w)*", FLAGS)
_ROOM_FOR_A_CELL = re.compile(r" {5}|^ *[,;]|[,;|\t] *[,;|\t]")

_TOPS = {name: top for top, rank in enumerate("0" + RANKS) for name in (str(top), rank)}
_TOP = "|".join(_TOPS)
_SUIT_FIRST = re.compile(
    rf"""\b(clubs|diamonds|hearts|spades|[{SUITS}])["']? ?(?:[-:=] ?)?({_TOP})\b""", FLAGS
)
_TOP_CARD = re.compile(rf"({_TOP})([{SUITS}])", FLAGS)


def with_sections(lines: list[Line]) -> list[Line]:
    """Where the columns have a heading, cards may also follow on the lines below a bare header."""
    if not any(line.kind is LineKind.CAPTION for line in lines):
        return lines
    joined: list[Line] = []
    is_open = False
    for line in lines:
        below = classify(line.number, re.sub(r"(?i)^\s*cell *(?=\d)", "", line.typed))
        if is_open and below.kind is LineKind.COLUMN:
            words = [*joined[-1].words(), *(below.words() or ["-"])]
            joined[-1] = joined[-1]._replace(text=" ".join(words))
        elif not (is_open and line.kind is LineKind.BLANK and not joined[-1].words()):
            joined.append(line)
            is_open = line.kind in HEADERS and not line.words()
    return joined


def read_cells(line: Line) -> tuple[Card | None, ...]:
    cells: list[Card | None] = []
    for word in line.words():
        cells += [None] if NOTHING.fullmatch(word) else line.cards_in(word)
    if cells and None not in cells and len(cells) < len(CELLS):
        text = line.text.translate(AS_LETTERS).rstrip(" \t`,;\"'")
        if len(text) <= _FIELD * len(CELLS) and _FIXED_WIDTH.fullmatch(text):
            fields = [text[start : start + _FIELD] for start in range(0, len(text), _FIELD)]
            cells = [None if field.isspace() else cells.pop(0) for field in fields]
        elif _ROOM_FOR_A_CELL.search(text):
            raise line.fault(
                'a gap may or may not be an empty cell. Write "-" for each empty cell.'
            )
    if len(cells) > len(CELLS):
        raise line.fault(f"there are {len(cells)} cells; a position needs {len(CELLS)}.")
    return (*cells, *[None] * (len(CELLS) - len(cells)))


def read_foundations(line: Line) -> tuple[int, ...]:
    """Each is given as a suit and a rank, `H-3`, or as its top card, `3H`."""
    as_cards = _SUIT_FIRST.sub(lambda it: it[2] + it[1][0], line.text.translate(AS_LETTERS))
    tops: dict[str, int] = {}
    for word in line._replace(text=as_cards).words():
        if word == "0" or NOTHING.fullmatch(word):
            continue
        if not (found := _TOP_CARD.fullmatch(word)):
            raise line.fault(f"{quote(word)} is not a foundation such as H-3, S-A or C-0.")
        if (suit := found[2].upper()) in tops:
            raise line.fault(f"foundation {suit} is given twice.")
        tops[suit] = _TOPS[found[1].upper()]
    return tuple(tops.get(suit, 0) for suit in SUITS)
