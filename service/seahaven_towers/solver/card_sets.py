"""Sets of cards as 64-bit words, which is how both searches hold a position.

A suit has a lane of 16 bits: its seat, then King down to Ace. A seat stands for a column that the
King has to itself. It thus acts as the card above the King, and `card << 1` can go on `card`.
"""

SEATS = 0x0001_0001_0001_0001
KINGS = 0x0002_0002_0002_0002
CARDS = 0x3FFE_3FFE_3FFE_3FFE

_LOW_14 = 0x3FFF_3FFF_3FFF_3FFF
_LOW_12 = 0x0FFF_0FFF_0FFF_0FFF
_LOW_8 = 0x00FF_00FF_00FF_00FF


def and_higher(cards: int) -> int:
    """Each lane filled from its seat down to the lowest of these cards."""
    cards |= cards >> 1
    cards = (cards | cards >> 2) & _LOW_14
    cards |= cards >> 4 & _LOW_12
    return cards | cards >> 8 & _LOW_8


def hanging(cards: int, ends: int) -> int:
    """Those of the cards that run down from `ends`. Adding one below an end carries along a run."""
    return cards & ~(cards + (ends << 1))
