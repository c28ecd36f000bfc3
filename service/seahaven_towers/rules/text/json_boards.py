"""Reads a board that is JSON: the API's position, or Solvitaire's piles."""

import json
from typing import Any

from ..cards import A_CARD, SUITS, Card
from ..errors import InvalidPosition
from ..places import CELLS
from ..positions import Position, agreed_variant
from ..variants import Variant
from .lines import as_cards, quote

_COLUMNS = ("columns", "tableau piles")


def read_json(text: str, variant: Variant | None) -> Position | None:
    """None if the text holds no such object. A title or a code fence may stand around it."""
    try:
        found = json.loads(text[text.index("{") : text.rindex("}") + 1])
    except (ValueError, RecursionError):
        return None
    board = found.get("position", found)  # As in a game or a deal.
    if not isinstance(board, dict):
        return None
    names = board.keys() - {"cells", "foundations", "variant"}
    if len(names) != 1 or (name := names.pop()) not in _COLUMNS:
        return None

    columns = tuple(map(_cards, _list(board[name], name)))
    cells = list(map(_cards, _list(board.get("cells", []), "cells")))
    if any(len(cell) > 1 for cell in cells):
        raise InvalidPosition("A cell holds one card at most.")
    held = [cell[0] if cell else None for cell in cells] + [None] * (len(CELLS) - len(cells))
    tops = _tops(board.get("foundations", []))
    if named := found.get("variant"):  # A game names its variant beside its position.
        variant = agreed_variant(named, variant)
    return Position(columns, tuple(held), tops, agreed_variant(board.get("variant"), variant))


def json_fault(text: str) -> InvalidPosition | None:
    """For text that is no board in any form, but was meant as JSON."""
    if text.lstrip().startswith("{"):
        try:
            json.loads(text)
        except json.JSONDecodeError as error:
            return InvalidPosition(f"On line {error.lineno}, the JSON is broken: {error.msg}.")
        except (ValueError, RecursionError):
            pass
        return InvalidPosition(
            'A JSON board must have "columns", and its only other keys may be "cells",'
            ' "foundations" and "variant".'
        )
    return None


def _tops(foundations: Any) -> tuple[int, ...]:
    if isinstance(foundations, dict):
        return tuple(_whole(foundations.get(suit, 0)) for suit in SUITS)
    cards = [card for pile in _list(foundations, "foundations") for card in _cards(pile)]
    return tuple(max((c.rank for c in cards if c.suit == suit), default=0) for suit in SUITS)


def _whole(number: Any) -> Any:
    """Some JSON libraries write 3 as 3.0."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InvalidPosition(f'In a JSON board, "{name}" must be a list.')
    return value


def _cards(pile: Any) -> tuple[Card, ...]:
    """A pile is a list of cards, a card alone, or else empty: null or ""."""
    cards = []
    for word in pile if isinstance(pile, list) else [pile] if pile else []:
        if not isinstance(word, str) or len(found := as_cards(word)) != 1:
            raise InvalidPosition(f"{quote(str(word))} is not {A_CARD}.")
        cards += found
    return tuple(cards)
