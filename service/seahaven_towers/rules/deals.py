"""Numbered deals, with the columns that PySolFC deals for the same number."""

import operator
import random
import re
from collections.abc import Callable
from contextlib import suppress
from typing import SupportsIndex

from .cards import BY_SUIT, SUITS, Card
from .errors import InvalidValue
from .places import COLUMNS
from .positions import Position

MAX_DEAL = 10**20 - 1
FIRST_MERSENNE_DEAL = 32000

DECK_BY_RANK = tuple(card for rank in zip(*BY_SUIT, strict=True) for card in rank)
DECK_BY_SUIT = tuple(card for suit in "CSHD" for card in BY_SUIT[SUITS.index(suit)])

AS_TYPED = re.compile(
    r" *+(?:game|deal|seed)? *+(?:#|no\.?|number|:)? *+(?P<ms>ms)?(?P<digits>[0-9]{1,20}"
    r"|[0-9]{1,3}(?P<comma>[,.' \xa0\u202f])[0-9]{3}(?:(?P=comma)[0-9]{3}){0,5}"
    r"|[0-9]{4,5}(?:-[0-9]{4,5}){1,4}) *",
    re.IGNORECASE,
)
_WANTED = f"a deal number from 1 to {MAX_DEAL}"


def deal_number(value: SupportsIndex | str) -> int:
    """Check a deal number, given as any kind of integer or as it is typed: "Game #7", "32,000"."""
    number = 0
    if isinstance(value, str):
        if typed := AS_TYPED.fullmatch(value):
            number = int(re.sub("[^0-9]", "", typed["digits"]))
            if typed["ms"] and number >= FIRST_MERSENNE_DEAL:
                raise InvalidValue(
                    value, f"one of our deals: from {FIRST_MERSENNE_DEAL} up, ms is another shuffle"
                )
    elif not isinstance(value, bool):
        with suppress(TypeError):
            number = operator.index(value)
    if not 1 <= number <= MAX_DEAL:
        raise InvalidValue(value, _WANTED)
    return number


def deal(number: SupportsIndex | str) -> Position:
    """The untouched layout of a deal."""
    cards = _shuffled(deal_number(number))[::-1]
    columns = tuple(tuple(cards[first:50:10]) for first in range(len(COLUMNS)))
    return Position(columns, (cards[50], cards[51], None, None), (0, 0, 0, 0))


def _shuffled(number: int) -> list[Card]:
    if number < FIRST_MERSENNE_DEAL:
        cards, pick = list(DECK_BY_RANK), _congruential_picker(number)
    else:
        cards, pick = list(DECK_BY_SUIT), _mersenne_picker(number)
    for last in range(len(cards) - 1, 0, -1):
        other = pick(last + 1)
        cards[last], cards[other] = cards[other], cards[last]
    return cards


def _congruential_picker(state: int) -> Callable[[int], int]:
    def pick(choices: int) -> int:
        nonlocal state
        state = (state * 214013 + 2531011) % 2**31
        return (state >> 16) % choices

    return pick


def _mersenne_picker(seed: int) -> Callable[[int], int]:
    # Python promises the same numbers in every version for `random()`, but not for `shuffle`.
    fraction = random.Random(seed).random
    return lambda choices: int(fraction() * choices)
