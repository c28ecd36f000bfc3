"""Tells what each line of a board is."""

import re
from enum import Enum, auto
from typing import Literal, NamedTuple

from ..cards import A_CARD, DECK, RANKS, Card
from ..errors import InvalidPosition

FLAGS = re.ASCII | re.IGNORECASE
NOTHING = re.compile(r"--?|__?|[.*]|empty|none|null", FLAGS)
"""The ways to write that a place is empty."""

SYMBOLS = "♣♦♥♠♧♢♡♤❤"
AS_LETTERS = str.maketrans(SYMBOLS, "CDHSCDHSH")
WORD = re.compile(r"""[^\s,;|"'`()\[\]{}]+""", FLAGS)
_CARD = re.compile(rf"(10|[1{RANKS}])([CDHS])", FLAGS)
_CARDS = re.compile(rf"(?:{_CARD.pattern})+\.?", FLAGS)
_AS_WRITTEN: dict[str, Card] = {card: card for card in DECK}  # Far quicker than the patterns.
_EMPTY_BRACKETS = re.compile(r"\[ *\]|\( *\)")
MARGIN = " \t>|\"'`•,;"
_FENCE = re.compile(r"[\s>]*(?:```|~~~)[\w-]*\s*", FLAGS)
_HEADER = re.compile(
    r"(?:(?P<cells>(?:free[ _-]?)?cells?|fcs?|reserves?|towers?)|found(?:ation)?s?|home)\b"
    r"""(?P<colon>["']? *[:=])?""",
    FLAGS,
)
_GAME_TITLE = re.compile(r"free ?cell\W+(?:game|deal)\b", FLAGS)
_CAPTION = re.compile(r"(?:columns|tableau(?: piles)?|stacks|piles|towers)[\s:,;]*", FLAGS)
_BETWEEN_DASHES = re.compile(r"--+ ([a-z ]+) --+ *", FLAGS)  # As Solvitaire prints a heading.
_MARK = re.compile(
    r":(?!\w+:)|#?(?P<bare>\d\d?) *[:.)]"
    r"|(?:(?P<row>row)|col(?:umn)?|stack|pile)[ :#]*(?P<named>\d\d?)\b(?![♠-♧❤])(?: *[:.)])?",
    FLAGS,
)
_LONGEST_QUOTE = 20
Column = tuple[Card, ...]
Mark = Literal["column", "row", "number"]


class LineKind(Enum):
    BLANK = auto()
    COMMENT = auto()
    PROSE = auto()
    CAPTION = auto()
    CELLS = auto()
    FOUNDATIONS = auto()
    COLUMN = auto()


HEADERS = (LineKind.CELLS, LineKind.FOUNDATIONS)


class LineFault(InvalidPosition):
    """A fault that is known to lie in one line."""


class Unmarked(InvalidPosition):
    """The cards could lie in more than one way."""


class Line(NamedTuple):
    number: int
    kind: LineKind
    text: str = ""
    """What follows the header or the mark, with its spacing."""
    mark: Mark | None = None
    label: int | None = None
    typed: str = ""
    """The whole line, with its margin."""
    text_at: int = 0
    """Where `text` begins in it."""

    def words(self) -> list[str]:
        return WORD.findall(self.text)

    def cards(self, *, past_gaps: bool = False) -> Column:
        """The line's cards. Raises `InvalidPosition` at anything else."""
        words = [word for word in self.words() if not (past_gaps and NOTHING.fullmatch(word))]
        return tuple(card for word in words for card in self.cards_in(word))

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


def classify(number: int, typed: str) -> Line:
    if _FENCE.fullmatch(typed) and not as_cards(typed.strip("`~ \t")):
        return Line(number, LineKind.PROSE)
    typed = _EMPTY_BRACKETS.sub(lambda pair: "-".ljust(len(pair[0])), typed.replace("**", ""))
    text = typed.lstrip(MARGIN)
    if heading := _BETWEEN_DASHES.fullmatch(text):
        text = f"{heading[1]}:"
    whole = Line(number, LineKind.PROSE, text, typed=typed)
    if not whole.words():
        return Line(number, LineKind.BLANK)
    if _CAPTION.fullmatch(text):
        return Line(number, LineKind.CAPTION)

    if (header := _HEADER.match(text)) and not _GAME_TITLE.match(text):
        kind = LineKind.CELLS if header["cells"] else LineKind.FOUNDATIONS
        line = whole._replace(kind=kind, text=_uncommented(text[header.end() :]))
        # Without its colon, the word may as well begin a title: "Freecell Solver, deal 6".
        short = [len(word) <= 4 and not word.isdigit() for word in line.words()]
        return line if header["colon"] or (short and all(short)) else whole

    found = _MARK.match(text)
    if not found and text.startswith(("#", "//")):
        return Line(number, LineKind.COMMENT)
    at = len(typed) - len(text) + (found.end() if found else 0)
    line = whole._replace(kind=LineKind.COLUMN, text=_uncommented(typed[at:]), text_at=at)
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
    if word in _AS_WRITTEN:
        return [_AS_WRITTEN[word]]
    if not _CARDS.fullmatch(word := word.translate(AS_LETTERS)):
        return []
    # Freecell Solver also takes 1 for an Ace.
    return [Card(("A" if rank == "1" else rank) + suit) for rank, suit in _CARD.findall(word)]
