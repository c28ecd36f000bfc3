"""Numbered deals, laid out as PySolFC lays them out."""

import random
from collections.abc import Callable

from .cards import BY_SUIT, SUITS, Card
from .errors import InvalidValue
from .places import COLUMNS
from .positions import Position

MAX_DEAL = 10**20 - 1
FIRST_MERSENNE_DEAL = 32000

DECK_BY_RANK = tuple(card for rank in zip(*BY_SUIT, strict=True) for card in rank)
DECK_BY_SUIT = tuple(card for suit in "CSHD" for card in BY_SUIT[SUITS.index(suit)])

_WANTED = f"a deal number from 1 to {MAX_DEAL}"


def deal_number(value: int | str) -> int:
    """Check a deal number, given as an integer or in ASCII digits."""
    number = value
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) <= 20:
        number = int(value)
    if type(number) is not int or not 1 <= number <= MAX_DEAL:
        raise InvalidValue(value, _WANTED)
    return number


def deal(number: int | str) -> Position:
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
