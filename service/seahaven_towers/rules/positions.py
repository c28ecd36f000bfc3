"""Where all 52 cards lie."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from .cards import BY_SUIT, DECK, KING, SUITS, Card
from .errors import InvalidPosition, InvalidValue
from .places import CELLS, FOUNDATION, Place
from .variants import DEFAULT_VARIANT, Variant

_WHOLE_DECK = frozenset(DECK)


@dataclass(frozen=True, slots=True)
class Position:
    """A layout that holds each card exactly once. `from_dict` builds one from plain values."""

    columns: tuple[tuple[Card, ...], ...]
    """The variant's columns, each with its playable card last."""
    cells: tuple[Card | None, ...]
    foundations: tuple[int, ...]
    """The top rank of each foundation, 0 to 13, in the order C, D, H, S."""
    variant: Variant = DEFAULT_VARIANT

    def __post_init__(self) -> None:
        if not isinstance(self.variant, Variant):  # Its name will do.
            object.__setattr__(self, "variant", Variant(self.variant))
        if len(self.columns) != len(self.variant.columns):
            raise InvalidPosition(describe_wrong_columns(len(self.columns), self.variant))
        _check_length("cells", len(self.cells), len(CELLS))
        _check_length("foundations", len(self.foundations), len(SUITS))
        cards = [*chain(*self.columns), *filter(None, self.cells)]
        for suit, top in zip(BY_SUIT, self.foundations, strict=True):
            if type(top) is not int or not 0 <= top <= KING:
                raise InvalidPosition(f"Foundation {suit[0].suit} must be an integer from 0 to 13.")
            cards += suit[:top]
        if len(cards) != len(DECK) or set(cards) != _WHOLE_DECK:
            raise InvalidPosition(_describe_wrong_cards(cards))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], variant: Variant | None = None) -> "Position":
        """Read the JSON form, as a position of `variant` if it names none.

        Raises `InvalidPosition`, naming what is wrong.
        """
        try:
            if set(data["foundations"]) != set(SUITS):
                raise InvalidPosition("The foundations must be C, D, H and S.")
            return cls(
                tuple(tuple(map(Card, column)) for column in data["columns"]),
                tuple(None if card is None else Card(card) for card in data["cells"]),
                tuple(data["foundations"][suit] for suit in SUITS),
                agreed_variant(data.get("variant"), variant),
            )
        except InvalidValue as error:
            raise InvalidPosition(str(error)) from None
        except (KeyError, TypeError):
            raise InvalidPosition(
                "A position needs columns (lists of cards), cells and foundations."
            ) from None

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, which names every variant but the default."""
        data = {
            "columns": list(map(list, self.columns)),
            "cells": list(self.cells),
            "foundations": dict(zip(SUITS, self.foundations, strict=True)),
        }
        return data if self.variant is DEFAULT_VARIANT else {"variant": self.variant.value, **data}

    @property
    def won(self) -> bool:
        return sum(self.foundations) == len(DECK)

    def place_of(self, card: Card) -> Place:
        for place, column in zip(self.variant.columns, self.columns, strict=True):
            if card in column:
                return place
        return CELLS[self.cells.index(card)] if card in self.cells else FOUNDATION


def trusted_position(
    columns: tuple[tuple[Card, ...], ...],
    cells: tuple[Card | None, ...],
    foundations: tuple[int, ...],
    variant: Variant,
) -> Position:
    """Skips the checks, for parts that are known to make up a position."""
    position = object.__new__(Position)
    object.__setattr__(position, "columns", columns)
    object.__setattr__(position, "cells", cells)
    object.__setattr__(position, "foundations", foundations)
    object.__setattr__(position, "variant", variant)
    return position


def agreed_variant(named: Any, asked: Variant | None) -> Variant:
    """The variant that a position names, or else the one that it is read as. They must agree."""
    if named is None:
        return DEFAULT_VARIANT if asked is None else Variant(asked)
    try:
        variant = Variant(named)
    except InvalidValue as error:
        raise InvalidPosition(str(error)) from None
    if asked not in (None, variant):
        raise InvalidPosition(
            f"The position names the variant {variant}, but the variant {asked} was asked for."
            " Make the two agree."
        )
    return variant


def describe_wrong_columns(found: int, variant: Variant) -> str:
    fault = f"Found {found} columns; a position of {variant} needs {len(variant.columns)}."
    return fault + suggest_variants(found, variant)


def suggest_variants(found: int, variant: Variant) -> str:
    """A sentence to add to a refusal, if `found` columns fit other variants and not this one."""
    fitting = [other for other in Variant if len(other.columns) == found]
    if not fitting or variant in fitting:
        return ""
    return f" For {found} columns, name the variant {' or '.join(fitting)}."


def _check_length(what: str, found: int, needed: int) -> None:
    if found != needed:
        raise InvalidPosition(f"Found {found} {what}; a position needs {needed}.")


def _describe_wrong_cards(cards: Iterable[Card]) -> str:
    counts = Counter(map(Card, cards))
    faults = [
        f"{card} is present {'twice' if counts[card] == 2 else f'{counts[card]} times'}"
        for card in DECK
        if counts[card] > 1
    ]
    if missing := [card for card in DECK if card not in counts]:
        faults.append(f"{', '.join(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    return f"Each card must appear exactly once: {'; '.join(faults)}."
