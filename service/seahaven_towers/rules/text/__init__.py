"""Text boards. They are written as Freecell Solver writes them, and read in rows and JSON too."""

import re
from collections.abc import Sequence

from ..cards import BY_SUIT, DECK, RANKS, SUITS, Card
from ..errors import InvalidPosition
from ..places import CELLS
from ..positions import Position, agreed_variant
from ..variants import Variant
from .characters import plain_lines
from .columns import read_columns
from .headers import read_cells, read_foundations, with_sections
from .json_boards import json_fault, read_json
from .lines import HEADERS, Line, LineFault, LineKind, Unmarked, classify

_UNDECODED = re.compile("[\ufffd\0]+")
_OUR_SOLUTION = re.compile(r"Winnable in \d+ moves?\. Cards after 'home'.*", re.DOTALL)


def write_board(position: Position) -> str:
    """The position as text that fc-solve and `read_board` both read, once told its variant."""
    lines = [
        [_foundations_line(position.foundations)],
        ["Freecells:", *(card or "-" for card in position.cells)],
        *([":", *column] for column in position.columns),
    ]
    return "".join(" ".join(words) + "\n" for words in lines)


def read_board(text: str | bytes, variant: Variant | None = None) -> Position:
    """Read a board as programs write it and as people type or paste it.

    With no `variant` it is a board of Seahaven Towers, unless it is JSON that names its own.
    Raises `InvalidPosition`, naming the line or the cards, if it is wrong or ambiguous.
    """
    whole = "\n".join(plain_lines(text))
    if position := read_json(whole, variant):
        return position
    typed = _OUR_SOLUTION.sub("", whole).split("\n")
    lines = [classify(number, line) for number, line in enumerate(typed, 1)]
    try:
        meant = [line for line in lines if line.kind is not LineKind.COMMENT]
        return _assemble(with_sections(meant), agreed_variant(None, variant))
    except InvalidPosition as error:
        if fault := _undecoded_line(lines) or json_fault(whole):
            raise fault from None
        filled = [line for line in lines if line.kind is not LineKind.BLANK]
        if len(filled) == 1 and len(filled[0].cards_mentioned()) > len(RANKS):
            raise InvalidPosition(
                "The board is all on one line. Put each column on a line of its own."
            ) from None
        raise _mistyped_line(lines, error) or error from None


def _assemble(lines: list[Line], variant: Variant) -> Position:
    width = len(variant.columns)
    cells_line, foundations_line = (_only(kind, lines, width) for kind in HEADERS)
    cells = read_cells(cells_line) if cells_line else (None,) * len(CELLS)
    foundations = read_foundations(foundations_line) if foundations_line else (0,) * len(SUITS)
    written = [line for line in lines if line.kind is LineKind.COLUMN]
    cards = [card for line in written for card in line.cards_mentioned()]
    if not cards and sum(foundations) + sum(map(bool, cells)) < len(DECK):
        raise InvalidPosition("The board is empty: no column holds cards such as AS, 7D or TH.")
    if not foundations_line:
        _refuse_without_foundations(written, [*cards, *filter(None, cells)])
    try:
        return Position(read_columns(lines, written, variant), cells, foundations, variant)
    except InvalidPosition as error:
        if not cells_line and _may_be_cells(written, width):
            written[0].cards(past_gaps=True)
            raise written[0].fault(
                'if these are the cards in the cells, begin the line with "Cells:".'
            ) from None
        if isinstance(error, Unmarked):  # Marks would not help a board that lacks cards.
            Position((tuple(cards), *[()] * (width - 1)), cells, foundations, variant)
        raise


def _may_be_cells(written: list[Line], width: int) -> bool:
    """A short line above full rows, or above all the columns."""
    if len(written) < 2 or written[0].mark or len(written[0].cards_mentioned()) > len(CELLS):
        return False
    return width in (len(written) - 1, len(written[1].words()))


def _refuse_without_foundations(written: list[Line], cards: list[Card]) -> None:
    """If only the lowest cards of each suit are missing, say which line would supply them."""
    tops = [sum(card not in cards for card in suit) for suit in BY_SUIT]
    rest = [card for suit, top in zip(BY_SUIT, tops, strict=True) for card in suit[top:]]
    if any(tops) and sorted(cards) == sorted(rest):
        for column in written:
            column.cards(past_gaps=True)  # A mistyped Ace is not one that is home.
        line = _foundations_line(tops)
        raise InvalidPosition(
            f'Cards are missing. If they are on the foundations, add the line "{line}".'
        )


def _foundations_line(foundations: Sequence[int]) -> str:
    tops = dict(zip(SUITS, foundations, strict=True))
    return " ".join(["Foundations:", *(f"{suit}-{('0' + RANKS)[tops[suit]]}" for suit in "HCDS")])


def _only(kind: LineKind, lines: list[Line], width: int) -> Line | None:
    found = [line for line in lines if line.kind is kind]
    if len(found) > 1:
        again = (
            f"the {kind.name.lower()} are given again; line {found[0].number} already gave them."
        )
        if sum(line.kind is LineKind.COLUMN for line in lines) > width:
            again += " The text holds several boards; give one at a time."
        raise found[1].fault(again)
    return found[0] if found else None


def _undecoded_line(lines: list[Line]) -> InvalidPosition | None:
    """The fault in the first that would be part of the board, whatever was lost. A title is not."""
    for line in filter(lambda line: _UNDECODED.search(line.typed), lines):
        mended = (classify(0, _UNDECODED.sub(lost, line.typed)) for lost in ("", " ", "S"))
        if any(each.kind in (LineKind.COLUMN, *HEADERS) for each in mended):
            return line.fault("some characters cannot be read. Save the board as UTF-8.")
    return None


def _mistyped_line(lines: list[Line], error: InvalidPosition) -> InvalidPosition | None:
    """The fault in a line that passed for a title, if it holds cards that the board lacks."""
    if isinstance(error, LineFault):
        return None
    read = (LineKind.COLUMN, LineKind.CELLS)
    placed = {card for line in lines if line.kind in read for card in line.cards_mentioned()}
    for line in lines:
        if line.kind is LineKind.PROSE and not placed.issuperset(line.cards_mentioned()):
            try:
                line.cards()
            except InvalidPosition as fault:
                return InvalidPosition(f"{fault} {error}" if placed else str(fault))
    return None
