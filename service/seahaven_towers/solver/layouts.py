"""Positions and deals in the form that the search reads.

A layout gives each column as the bit numbers of its cards, playable card last, and then a zero.
The cells and the foundations follow from that.
"""

import random

from ..rules import Card, Position
from ..rules.cards import BY_SUIT, KING
from ..rules.deals import DECK_BY_RANK, DECK_BY_SUIT, FIRST_MERSENNE_DEAL

BIT_OF: dict[Card, int] = {
    card: 16 * lane + 1 + KING - card.rank for lane, suit in enumerate(BY_SUIT) for card in suit
}
CARD_AT = {number: card for card, number in BIT_OF.items()}

_BY_RANK = bytes([BIT_OF[card] for card in DECK_BY_RANK])
_BY_SUIT = bytes([BIT_OF[card] for card in DECK_BY_SUIT])


def of_position(position: Position) -> bytes:
    layout = bytearray()
    for column in position.columns:
        for card in column:
            layout.append(BIT_OF[card])
        layout.append(0)
    return bytes(layout)


def of_deal(number: int) -> bytes:
    """The same as `of_position(deal(number))`, which would take about as long as the search."""
    if number < FIRST_MERSENNE_DEAL:
        cards = bytearray(_BY_RANK)
        state = number
        for last in range(51, 0, -1):
            state = (state * 214013 + 2531011) & 0x7FFFFFFF
            other = (state >> 16) % (last + 1)
            cards[last], cards[other] = cards[other], cards[last]
    else:
        cards = bytearray(_BY_SUIT)
        draw = random.Random(number).random
        for last in range(51, 0, -1):
            fraction = draw()
            other = int(fraction * (last + 1))
            cards[last], cards[other] = cards[other], cards[last]
    layout = bytearray(60)
    for dealt in range(50):
        layout[dealt % 10 * 6 + dealt // 10] = cards[51 - dealt]
    return bytes(layout)
