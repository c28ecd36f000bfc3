"""Tells what each line of a board is."""

import re
from enum import Enum, auto
from typing import Literal, NamedTuple

from ..cards import A_CARD, RANKS, Card
from ..errors import InvalidPosition

FLAGS = re.ASCII | re.IGNORECASE
NOTHING = re.compile(r"--?|__?|[.*]|empty|none|null", FLAGS)
"""The ways to write that a place is empty."""

WORD = re.compile(r"""[^\s,;|"'`()\[\]{}]+""", FLAGS)
_CARD = re.compile(rf"(10|[1{RANKS}])([CDHS])", FLAGS)
_CARDS = re.compile(rf"(?:{_CARD.pattern})+\.?", FLAGS)
_EMPTY_BRACKETS = re.compile(r"\[ *\]|\( *\)")
MARGIN = " \t>|\"'`•,;"
_FENCE = re.compile(r"[\s>]*(?:```|~~~)[\w-]*\s*", FLAGS)
_HEADER = re.compile(
    r"(?:(?P<cells>(?:free[ _-]?)?cells?|fcs?|reserves?|towers?)|found(?:ation)?s?|home)\b"
    r"""(?P<colon>["']? *[:=])?""",
    FLAGS,
)
_CAPTION = re.compile(r"(?:columns|tableau|stacks|piles|towers)[\s:,;]*", FLAGS)
_MARK = re.compile(
    r":(?!\w+:)|(?:(?P<row>row)|col(?:umn)?|stack|pile)[ :#]*(?P<named>\d\d?)\b *[:.)]?"
    r"|#?(?P<bare>\d\d?) *[:.)]",
    FLAGS,
)
_LONGEST_QUOTE = 20
Mark = Literal["column", "row", "number"]


class Kind(Enum):
    BLANK = auto()
    COMMENT = auto()
    PROSE = auto()
    CAPTION = auto()
    CELLS = auto()
    FOUNDATIONS = auto()
    COLUMN = auto()


class LineFault(InvalidPosition):
    """A fault that is known to lie in one line."""


class Line(NamedTuple):
    number: int
    kind: Kind
    text: str = ""
    """What follows the header or the mark, with its spacing."""
    mark: Mark | None = None
    label: int | None = None
    typed: str = ""
    """The whole line, with its margin."""

    def words(self) -> list[str]:
        return WORD.findall(self.text)

    def cards(self) -> tuple[Card, ...]:
        """The line's cards. Raises `InvalidPosition` at anything else."""
        return tuple(card for word in self.words() for card in self.cards_in(word))

    def cards_in(self, word: str) -> list[Card]:
        if not (cards := as_cards(word)):
            raise self.fault(f"{quote(word)} is not {A_CARD}.")
        return cards

    def cards_mentioned(self) -> list[Card]:
        return [card for word in self.words() for card in as_cards(word)]

    def fault(self, detail: str) -> InvalidPosition:
        return LineFault(f"On line {self.number}, {detail}")


def quote(word: str) -> str:
    """A piece of the input that is safe to print, and that shows look-alike letters up."""
    shown = ascii(word[:_LONGEST_QUOTE])
    return shown + "..." if len(word) > _LONGEST_QUOTE else shown


def classify(number: int, text: str) -> Line:
    if _FENCE.fullmatch(text) and not as_cards(text.strip("`~ \t")):
        return Line(number, Kind.PROSE)
    text = _EMPTY_BRACKETS.sub(" - ", text.replace("**", "")).lstrip(MARGIN)
    whole = Line(number, Kind.PROSE, text)
    if not whole.words():
        return Line(number, Kind.BLANK)
    if _CAPTION.fullmatch(text):
        return Line(number, Kind.CAPTION)

    if header := _HEADER.match(text):
        kind = Kind.CELLS if header["cells"] else Kind.FOUNDATIONS
        line = Line(number, kind, _uncommented(text[header.end() :]))
        # Without its colon, the word may as well begin a title: "Freecell Solver, deal 6".
        short = [len(word) <= 4 and not word.isdigit() for word in line.words()]
        return line if header["colon"] or (short and all(short)) else whole

    found = _MARK.match(text)
    if not found and text.startswith(("#", "//")):
        return Line(number, Kind.COMMENT)
    line = Line(number, Kind.COLUMN, _uncommented(text[found.end() if found else 0 :]))
    if found:
        label = found["named"] or found["bare"]
        mark: Mark = "row" if found["row"] else "number" if found["bare"] else "column"
        line = line._replace(mark=mark, label=int(label) if label else None)
    words = [word for word in line.words() if not NOTHING.fullmatch(word)]
    if not words and len(line.words()) <= 1:
        return line._replace(text="", mark="column")
    mostly_cards = 2 * sum(bool(as_cards(word)) for word in words) > len(words)
    return line if mostly_cards or (found and line.label is None) else whole


def _uncommented(text: str) -> str:
    return text.partition(" #")[0].partition(" //")[0]


def as_cards(word: str) -> list[Card]:
    """Usually one card, but several where only something invisible parted them."""
    if not _CARDS.fullmatch(word):
        return []
    # Freecell Solver also takes 1 for an Ace.
    return [Card(("A" if rank == "1" else rank) + suit) for rank, suit in _CARD.findall(word)]
