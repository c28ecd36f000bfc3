"""Text boards, in the format of Freecell Solver and PySolFC: a line for each column."""

from ..cards import RANKS, SUITS
from ..errors import InvalidPosition
from ..places import CELLS
from ..positions import Position
from .characters import plain_lines
from .columns import arrange_columns
from .headers import read_cells, read_foundations
from .lines import Kind, Line, LineFault, classify


def write_board(position: Position) -> str:
    """The position as text that `fc-solve -g seahaven` and `read_board` both read."""
    tops = dict(zip(SUITS, position.foundations, strict=True))
    lines = [
        ["Foundations:", *(f"{suit}-{('0' + RANKS)[tops[suit]]}" for suit in "HCDS")],
        ["Freecells:", *(card or "-" for card in position.cells)],
        *([":", *column] for column in position.columns),
    ]
    return "".join(" ".join(words) + "\n" for words in lines)


def read_board(text: str | bytes) -> Position:
    """Read a board as programs write it and as people type or paste it.

    Raises `InvalidPosition`, naming the line or the cards, if it is wrong or ambiguous.
    """
    lines = [classify(number, line) for number, line in enumerate(plain_lines(text), 1)]
    try:
        return _assemble([line for line in lines if line.kind is not Kind.COMMENT])
    except InvalidPosition as error:
        filled = [line for line in lines if line.kind is not Kind.BLANK]
        if len(filled) == 1 and len(list(filled[0].cards_mentioned())) > len(RANKS):
            raise InvalidPosition(
                "The board is all on one line. Give each column its own."
            ) from None
        raise _mistyped_line(lines, error) or error from None


def _assemble(lines: list[Line]) -> Position:
    cells_line, foundations_line = _only(Kind.CELLS, lines), _only(Kind.FOUNDATIONS, lines)
    cells = read_cells(cells_line) if cells_line else (None,) * len(CELLS)
    foundations = read_foundations(foundations_line) if foundations_line else (0,) * len(SUITS)
    in_columns = any(line.cards() for line in lines if line.kind is Kind.COLUMN)
    if not (in_columns or any(cells) or any(foundations)):
        raise InvalidPosition("The board is empty: no line holds cards such as AS, 7D or TH.")
    return Position(arrange_columns(lines), cells, foundations)


def _only(kind: Kind, lines: list[Line]) -> Line | None:
    found = [line for line in lines if line.kind is kind]
    if len(found) > 1:
        raise found[1].fault(f"line {found[0].number} already gave the {kind.name.lower()}.")
    return found[0] if found else None


def _mistyped_line(lines: list[Line], error: InvalidPosition) -> InvalidPosition | None:
    """The fault in a line that passed for a title, if it holds cards that the board lacks."""
    if isinstance(error, LineFault):
        return None
    read = (Kind.COLUMN, Kind.CELLS)
    placed = {card for line in lines if line.kind in read for card in line.cards_mentioned()}
    for line in lines:
        if line.kind is Kind.PROSE and not placed.issuperset(line.cards_mentioned()):
            try:
                line.cards()
            except InvalidPosition as fault:
                return InvalidPosition(f"{fault} {error}" if placed else str(fault))
    return None
