"""A position as a standalone SVG, sized for a chat message.

Every mark is a path, so the picture is the same whatever fonts a viewer has. It uses no style,
script or reference, so it passes the strictest content security policy and can be inlined twice.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from ...rules import Card, Position, Variant
from ...rules.cards import BY_SUIT, SUITS
from ...rules.variants import Building

WIDTH = 400
SHAPE_SIZE = _CARD_WIDTH, _CARD_HEIGHT = 36, 52
_LEFT = 6.5
_TOP_ROW_PLACES = 10  # The cells, two places of room, and the foundations.
_FAN = 23  # How much of a covered card shows.
_TOP_ROW, _COLUMNS_TOP, _BOTTOM_MARGIN = 26, 108, 10
_LABEL_HEIGHT = 17
_FIRST_FOUNDATION = 6

FELT, _SLOT, _OUTLINE, _LABEL = "#14504f", "#0f4140", "#4b8582", "#e3f2ee"
_PLAIN, _MARKED = ("#fffdf7", "#55625f"), ("#ffdf80", "#e08a00")  # A card's face and edge.
_INKS = {
    # Red against black never matters here, so each suit has a colour of its own.
    Building.SAME_SUIT: {"C": "#0b7137", "D": "#1558c0", "H": "#c8182b", "S": "#1b1d24"},
    # Two reds and two blacks, which differ just enough to help the pips tell the suits apart.
    Building.OTHER_COLOUR: {"C": "#123524", "D": "#dc3008", "H": "#cc0f35", "S": "#14151c"},
}

# Filled, in a box of 20 by 20.
_PIPS = {
    "C": "M7 8.3A4.6 4.6 0 1 1 13 8.3A4.6 4.6 0 1 1 11 13.6Q11.2 18 13.8 20H6.2"
    "Q8.8 18 9 13.6A4.6 4.6 0 1 1 7 8.3Z",
    "D": "M10 0Q13.6 5.5 18.3 10Q13.6 14.5 10 20Q6.4 14.5 1.7 10Q6.4 5.5 10 0Z",
    "H": "M10 19.8C7 15 .5 11.5 .5 6C.5-.4 8.4-1 10 5C11.6-1 19.5-.4 19.5 6"
    "C19.5 11.5 13 15 10 19.8Z",
    "S": "M10 0C13 4.5 19 7.5 19 12.2C19 17 13 17.8 11 14.2Q11.2 18 13.8 20H6.2"
    "Q8.8 18 9 14.2C7 17.8 1 17 1 12.2C1 7.5 7 4.5 10 0Z",
}
# Stroked, in a box of 9 by 13.
_GLYPHS = {
    "0": "M4.5 0C-1 0-1 13 4.5 13S10 0 4.5 0Z",
    "1": "M1.8 2.6 5.3 0V13",
    "2": "M.6 3.2C.8-1 8.3-1.2 8.3 3.5C8.3 6.5 3 9.5 .5 13H8.7",
    "3": "M.8 2C2.5-1.2 8 -.4 8 3.1Q8 6 4 6.1Q8.5 6.1 8.5 9.5C8.5 13.6 2 14.2 .4 10.8",
    "4": "M6.8 13V0L0 9.4H9.2",
    "5": "M7.9 0H1.8L1.1 5.9C4 3.6 8.5 4.8 8.5 8.8C8.5 13.6 2.2 14.2 .5 11",
    "6": "M7.4 .4C3-1 .5 2.5 .5 8.8A4 4.2 0 0 0 8.5 8.8A4 3.9 0 0 0 .5 8.8",
    "7": "M.4 0H8.6Q4 6.5 3.2 13",
    "8": "M4.5 6A3.4 3 0 0 1 4.5 0A3.4 3 0 0 1 4.5 6A4 3.5 0 0 0 4.5 13A4 3.5 0 0 0 4.5 6",
    "9": "M1.6 12.6C6 14 8.5 10.5 8.5 4.2A4 4.2 0 0 0 .5 4.2A4 3.9 0 0 0 8.5 4.2",
    "T": "M-1.5 1.8 .8 0V13M8.3 0C3.7 0 3.7 13 8.3 13S12.9 0 8.3 0Z",
    "J": "M3.5 0H7.5V9C7.5 14.2 .7 14.2 .5 9.6",
    "Q": "M4.7 0C-1.8 0-1.8 13 4.7 13S11.2 0 4.7 0ZM5.3 9 9.9 14",
    "K": "M.7 0V13M8.5 0 .7 8.2M3.6 5.4 9 13",
    "A": "M-.3 13 4.5 0 9.3 13M1.4 9H7.6",
    "C": "M8.7 2.3C6-2 0-.3 0 6.5S6 15 8.7 10.7",
    "E": "M8 0H1V13H8M1 6.3H7",
    "L": "M1 0V13H8",
    "S": "M8 1.8C5.5-1.4 .8 0 .8 3.2C.8 7.4 8.4 5.4 8.4 9.7C8.4 13.4 2.6 14.2 .4 11",
}


class Shape(NamedTuple):
    """Something that looks the same wherever it lies, and is no larger than a card."""

    write: Callable[..., str]
    details: tuple[Any, ...] = ()

    def at(self, x: float, y: float) -> str:
        return self.write(x, y, *self.details)


Piece = tuple[Shape, float, float]
"""A shape and its corner. That is on the grid of half units, which are a PNG's pixels."""


class Drawing(NamedTuple):
    variant: Variant
    height: int
    pieces: list[Piece]
    title: str
    description: str

    def svg(self) -> str:
        parts = [
            f"<title>{self.title}</title>",
            f"<desc>{self.description}</desc>",
            f'<rect width="{WIDTH}" height="{self.height}" rx="8" fill="{FELT}"/>',
            *(shape.at(x, y) for shape, x, y in self.pieces),
        ]
        return svg_document(WIDTH, self.height, parts)


def draw(position: Position, marked: Collection[Card] = ()) -> Drawing:
    """Cells and foundations above the columns, numbered from 0 as the API numbers them."""
    longest = max(1, *map(len, position.columns))
    height = _COLUMNS_TOP + (longest - 1) * _FAN + _CARD_HEIGHT + _BOTTOM_MARGIN
    pieces = [
        piece for part in (_cells, _foundations, _columns) for piece in part(position, marked)
    ]
    description = list(_description(position))
    if marked:
        description.append(f"Just moved: {', '.join(card.name for card in sorted(marked))}.")
    title = f"{position.variant.traits.title}: {_summary(position)}"
    return Drawing(position.variant, height, pieces, title, " ".join(description))


def svg_document(width: int, height: int, parts: Iterable[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" role="img"'
        ' stroke-linecap="round" stroke-linejoin="round">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _summary(position: Position) -> str:
    return "won" if position.won else f"{sum(position.foundations)} of 52 cards on the foundations"


def _description(position: Position) -> Iterator[str]:
    tops = [
        suit[top - 1].name for suit, top in zip(BY_SUIT, position.foundations, strict=True) if top
    ]
    yield f"Foundations: {', '.join(tops) or 'empty'}."
    for number, card in enumerate(position.cells):
        yield f"Cell {number}: {card.name if card else 'empty'}."
    yield "Each column ends with its playable card."
    for number, column in enumerate(position.columns):
        yield f"Column {number}: {', '.join(card.name for card in column) or 'empty'}."


def _cells(position: Position, marked: Collection[Card]) -> Iterator[Piece]:
    for number, card in enumerate(position.cells):
        yield Shape(_number, (number,)), _x(number), _TOP_ROW - _LABEL_HEIGHT
        yield _face(card, position, marked) if card else Shape(_slot), _x(number), _TOP_ROW
    for index, letter in enumerate("CELLS"):
        x = _x(len(position.cells)) + 1 + 8 * index
        yield Shape(_letter, (letter,)), x, _TOP_ROW - 15.5


def _foundations(position: Position, marked: Collection[Card]) -> Iterator[Piece]:
    for index, top in enumerate(position.foundations):
        shape = (
            _face(BY_SUIT[index][top - 1], position, marked)
            if top
            else Shape(_slot, (SUITS[index],))
        )
        yield shape, _x(_FIRST_FOUNDATION + index), _TOP_ROW


def _columns(position: Position, marked: Collection[Card]) -> Iterator[Piece]:
    for number, column in enumerate(position.columns):
        x = _x(number, len(position.columns))
        yield Shape(_number, (number,)), x, _COLUMNS_TOP - _LABEL_HEIGHT
        if not column:
            yield Shape(_slot), x, _COLUMNS_TOP
        for row, card in enumerate(column):
            face = _face(card, position, marked, covered=card != column[-1])
            yield face, x, _COLUMNS_TOP + row * _FAN


def _x(number: int, places: int = _TOP_ROW_PLACES) -> float:
    """Places are spread evenly over the width, each to the nearest half unit."""
    pitch = (WIDTH - 2 * _LEFT - _CARD_WIDTH) / (places - 1)
    return _LEFT + round(2 * number * pitch) / 2


def _face(
    card: Card, position: Position, marked: Collection[Card], *, covered: bool = False
) -> Shape:
    ink = _INKS[position.variant.traits.building][card.suit]
    return Shape(_card, (card, covered, ink, _MARKED if card in marked else _PLAIN))


def _number(x: float, y: float, number: int) -> str:
    return _glyph(str(number), x + 14.2, y, _LABEL, 0.85)


def _letter(x: float, y: float, letter: str) -> str:
    return _glyph(letter, x, y, _LABEL, 0.62)


def _card(x: float, y: float, card: Card, covered: bool, ink: str, paper: tuple[str, str]) -> str:
    return (
        _rectangle(x, y, *paper)
        + _glyph(card[0], x + 5, y + 5, ink)
        + _pip(card.suit, x + 19.3, y + 4.3, ink, 0.72)
        + ("" if covered else _pip(card.suit, x + 7, y + 25, ink, 1.1))
    )


def _slot(x: float, y: float, suit: str | None = None) -> str:
    return _rectangle(x, y, _SLOT, _OUTLINE) + (_pip(suit, x + 8, y + 16, _OUTLINE) if suit else "")


def _rectangle(x: float, y: float, fill: str, stroke: str) -> str:
    return (
        f'<rect x="{x:g}" y="{y:g}" width="{_CARD_WIDTH}" height="{_CARD_HEIGHT}" rx="4"'
        f' fill="{fill}" stroke="{stroke}"/>'
    )


def _glyph(name: str, x: float, y: float, colour: str, scale: float = 1) -> str:
    return _path(_GLYPHS[name], x, y, scale, f'fill="none" stroke="{colour}" stroke-width="2.1"')


def _pip(suit: str, x: float, y: float, colour: str, scale: float = 1) -> str:
    return _path(_PIPS[suit], x, y, scale, f'fill="{colour}"')


def _path(outline: str, x: float, y: float, scale: float, paint: str) -> str:
    return f'<path transform="translate({x:g} {y:g}) scale({scale:g})" d="{outline}" {paint}/>'
