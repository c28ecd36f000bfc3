"""Numbered deals: Microsoft's for the low numbers, and PySolFC's for the rest."""

import operator
import random
import re
from collections.abc import Callable
from contextlib import suppress
from typing import SupportsIndex

from .cards import BY_SUIT, SUITS, Card
from .errors import InvalidValue
from .places import CELLS
from .positions import Position, trusted_position
from .variants import DEFAULT_VARIANT, Variant

MAX_DEAL = 10**20 - 1

DECK_BY_RANK = tuple(card for rank in zip(*BY_SUIT, strict=True) for card in rank)
DECK_BY_SUIT = tuple(card for suit in "CSHD" for card in BY_SUIT[SUITS.index(suit)])

AS_TYPED = re.compile(
    r" *+(?:game|deal|seed)? *+(?:#|no\.?|number|:)? *+(?P<ms>ms *+)?(?P<digits>[0-9]{1,20}"
    r"|[0-9]{1,3}(?P<comma>[,.' \xa0\u202f])[0-9]{3}(?:(?P=comma)[0-9]{3}){0,5}"
    r"|[0-9]{4,5}(?:-[0-9]{4,5}){1,4}) *",
    re.IGNORECASE,
)
_WANTED = f"a deal number from 1 to {MAX_DEAL}"


def deal_number(value: SupportsIndex | str, variant: Variant = DEFAULT_VARIANT) -> int:
    """Check a deal number, given as any kind of integer or as it is typed: "Game #7", "32,000"."""
    number = 0
    if isinstance(value, str):
        if typed := AS_TYPED.fullmatch(value):
            number = int(re.sub("[^0-9]", "", typed["digits"]))
            if typed["ms"] and number >= (
                first := Variant(variant).traits.dealing.first_mersenne_deal
            ):
                wanted = (
                    f"one of our deals of {variant}. From deal {first} up, the prefix ms means"
                    " another shuffle than ours. To get our deal of that number, leave out ms"
                )
                raise InvalidValue(value, wanted)
    elif not isinstance(value, bool):
        with suppress(TypeError):
            number = operator.index(value)
    if not 1 <= number <= MAX_DEAL:
        raise InvalidValue(value, _WANTED)
    return number


def deal(number: SupportsIndex | str, variant: Variant = DEFAULT_VARIANT) -> Position:
    """The untouched layout of a deal."""
    variant = Variant(variant)
    dealing = variant.traits.dealing
    cards = _shuffled(deal_number(number, variant), dealing.first_mersenne_deal)[::-1]
    dealt, width = len(cards) - dealing.cards_in_cells, dealing.columns
    columns = tuple(tuple(cards[first:dealt:width]) for first in range(width))
    cells = (*cards[dealt:], *[None] * (len(CELLS) - dealing.cards_in_cells))
    return trusted_position(columns, cells, (0, 0, 0, 0), variant)


def _shuffled(number: int, first_mersenne_deal: int) -> list[Card]:
    if number < first_mersenne_deal:
        cards, pick = list(DECK_BY_RANK), _congruential_picker(number)
    else:
        cards, pick = list(DECK_BY_SUIT), _mersenne_picker(number)
    for last in range(len(cards) - 1, 0, -1):
        other = pick(last + 1)
        cards[last], cards[other] = cards[other], cards[last]
    return cards


def congruential_range(number: int) -> tuple[int, int]:
    """The mask and the addend that turn a state into a draw, in this range of Microsoft's deals."""
    if number < 2**32:
        return 0x7FFF, 0 if number < 2**31 else 0x8000
    return 0xFFFF, 1


def _congruential_picker(state: int) -> Callable[[int], int]:
    mask, addend = congruential_range(state)

    def pick(choices: int) -> int:
        nonlocal state
        state = (state * 214013 + 2531011) % 2**32
        return ((state >> 16 & mask) + addend) % choices

    return pick


def _mersenne_picker(seed: int) -> Callable[[int], int]:
    # Python promises the same numbers in every version for `random()`, but not for `shuffle`.
    fraction = random.Random(seed).random
    return lambda choices: int(fraction() * choices)
