"""The 52 cards."""

from itertools import pairwise

from .errors import InvalidValue

RANKS = "A23456789TJQK"
SUITS = "CDHS"
KING = 13
A_CARD = "a card such as AS, 7D or TH"

_RANK_NAMES = ("Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King")
_SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
# Phones put a variation selector after a suit symbol to choose between text and emoji.
_SUIT_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


class Card(str):
    """A card, which is also its two-letter code: `Card("10♥") == "TH"`."""

    __slots__ = ()

    def __new__(cls, text: str) -> "Card":
        card = None
        if isinstance(text, str):
            card = _BY_SPELLING.get(text) or _BY_SPELLING.get(text.strip().translate(_SUIT_SYMBOLS))
        if card is None:
            raise InvalidValue(text, A_CARD)
        return card

    @property
    def rank(self) -> int:
        """1 for an Ace, up to 13 for a King."""
        return RANKS.index(self[0]) + 1

    @property
    def suit(self) -> str:
        """One of C, D, H and S."""
        return self[1]

    @property
    def is_red(self) -> bool:
        return self[1] in "DH"

    @property
    def name(self) -> str:
        """The card in words, such as "7 of hearts"."""
        return f"{_RANK_NAMES[self.rank - 1]} of {_SUIT_NAMES[self.suit]}"


BY_SUIT = tuple(tuple(str.__new__(Card, rank + suit) for rank in RANKS) for suit in SUITS)
"""Each suit from Ace to King, in the order of `SUITS`."""

DECK = tuple(card for suit in BY_SUIT for card in suit)
KINGS = frozenset(suit[-1] for suit in BY_SUIT)
NEXT_LOWER = {higher: lower for suit in BY_SUIT for lower, higher in pairwise(suit)}

_BY_SPELLING = {
    rank + suit: card
    for card in DECK
    for rank in (card[0], card[0].lower(), card[0].replace("T", "10"))
    for suit in (card.suit, card.suit.lower())
}
