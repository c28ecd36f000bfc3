"""Positions and deals in the form that the search reads.

A layout gives each column as the bit numbers of its cards, playable card last, and then a zero.
Any other card is in a cell if it is in play, and else home.
"""

import random

from ..rules import Card, Position, Variant
from ..rules.cards import BY_SUIT, KING
from ..rules.deals import DECK_BY_RANK, DECK_BY_SUIT, congruential_range

BIT_OF: dict[Card, int] = {
    card: 16 * lane + 1 + KING - card.rank for lane, suit in enumerate(BY_SUIT) for card in suit
}
CARD_AT = {number: card for card, number in BIT_OF.items()}
TO_HOME, TO_CELL, TO_EMPTY_COLUMN = 0, 14, 15
"""Where a card can go, apart from onto another card. No card has these bit numbers."""

_BY_RANK = bytes([BIT_OF[card] for card in DECK_BY_RANK])
_BY_SUIT = bytes([BIT_OF[card] for card in DECK_BY_SUIT])


def of_position(position: Position) -> bytes:
    layout = bytearray()
    for column in position.columns:
        for card in column:
            layout.append(BIT_OF[card])
        layout.append(0)
    return bytes(layout)


def in_play(position: Position) -> int:
    """The set of the cards that are not home."""
    return sum(
        [((2 << KING - top) - 2) << 16 * lane for lane, top in enumerate(position.foundations)]
    )


def of_deal(number: int, variant: Variant) -> bytes:
    """The same as `of_position` of the deal, which would take about as long as the search."""
    dealing = variant.traits.dealing
    if number < dealing.first_mersenne_deal:
        cards = bytearray(_BY_RANK)
        state = number
        mask, addend = congruential_range(number)
        for last in range(51, 0, -1):
            state = (state * 214013 + 2531011) & 0xFFFFFFFF
            other = ((state >> 16 & mask) + addend) % (last + 1)
            cards[last], cards[other] = cards[other], cards[last]
    else:
        cards = bytearray(_BY_SUIT)
        draw = random.Random(number).random
        for last in range(51, 0, -1):
            fraction = draw()
            other = int(fraction * (last + 1))
            cards[last], cards[other] = cards[other], cards[last]
    columns, in_columns, end = dealing.columns, 52 - dealing.cards_in_cells, 0
    layout = bytearray(in_columns + columns)
    for column in range(columns):
        dealt = column
        while dealt < in_columns:
            layout[end] = cards[51 - dealt]
            dealt += columns
            end += 1
        end += 1
    return bytes(layout)
