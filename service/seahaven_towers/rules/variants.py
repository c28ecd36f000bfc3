"""The games of the family, as data. All have one deck, four cells and four foundations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cache
from typing import NamedTuple, NoReturn

from .cards import BY_SUIT, DECK, KINGS, SUITS, Card
from .errors import InvalidValue
from .places import COLUMNS


class Dealing(NamedTuple):
    """How a numbered deal is shuffled and laid out."""

    columns: int
    cards_in_cells: int
    first_mersenne_deal: int
    """The deals below this number have Microsoft's shuffle."""

    @property
    def row_lengths(self) -> list[int]:
        dealt = len(DECK) - self.cards_in_cells
        return [min(left, self.columns) for left in range(dealt, 0, -self.columns)]

    @property
    def column_lengths(self) -> list[int]:
        return [sum(row > number for row in self.row_lengths) for number in range(self.columns)]


class Building(Enum):
    """Which of the next higher cards a card may lie on in a column."""

    SAME_SUIT = auto()
    OTHER_COLOUR = auto()

    def allows(self, card: Card, under: Card) -> bool:
        """Whether the suits fit, whatever the ranks are."""
        if self is Building.SAME_SUIT:
            return card.suit == under.suit
        return card.is_red != under.is_red


@cache
def _neighbours(building: Building, step: int) -> Mapping[Card, tuple[Card, ...]]:
    """For each card, those that are `step` ranks higher and whose suit fits it."""
    by_rank = dict(enumerate(zip(*BY_SUIT, strict=True), 1))
    return {
        card: tuple(it for it in by_rank.get(card.rank + step, ()) if building.allows(it, card))
        for card in DECK
    }


@dataclass(frozen=True, slots=True, kw_only=True)
class Traits:
    """All that one variant can have differently from another."""

    title: str
    dealing: Dealing
    building: Building
    kings_only: bool
    """Only a King may fill an empty column. A run then cannot wait in empty columns either."""
    lifts_runs: bool = False
    """A run of any length moves in one lift. Otherwise it moves as it could a card at a time."""
    sequence_moves: bool = True
    """The default of the option in `Rules`."""
    is_graded: bool = False
    """Its deals have a difficulty, it has puzzles, and its standings count card moves over par."""


_TEN_COLUMNS = Dealing(columns=10, cards_in_cells=2, first_mersenne_deal=32000)
_EIGHT_COLUMNS = Dealing(columns=8, cards_in_cells=0, first_mersenne_deal=2**33)


class Variant(StrEnum):
    """A game of the Seahaven family."""

    # Databases hold a variant's place in this list, so a new one goes at the end.
    SEAHAVEN = (
        "seahaven",
        Traits(
            title="Seahaven Towers",
            dealing=_TEN_COLUMNS,
            building=Building.SAME_SUIT,
            kings_only=True,
            sequence_moves=False,
            is_graded=True,
        ),
    )
    RELAXED_SEAHAVEN = (
        "relaxed_seahaven",
        Traits(
            title="Relaxed Seahaven",
            dealing=_TEN_COLUMNS,
            building=Building.SAME_SUIT,
            kings_only=True,
            lifts_runs=True,
        ),
    )
    BAKERS_GAME = (
        "bakers_game",
        Traits(
            title="Baker's Game",
            dealing=_EIGHT_COLUMNS,
            building=Building.SAME_SUIT,
            kings_only=False,
        ),
    )
    FREECELL = (
        "freecell",
        Traits(
            title="FreeCell",
            dealing=_EIGHT_COLUMNS,
            building=Building.OTHER_COLOUR,
            kings_only=False,
        ),
    )

    def __new__(cls, value: str, traits: Traits | None = None) -> "Variant":
        variant = str.__new__(cls, value)
        variant._value_ = value
        return variant

    # `traits` has a default so that type checkers accept the look-up `Variant("freecell")`.
    def __init__(self, value: str, traits: Traits | None = None) -> None:
        assert traits
        self.traits = traits
        self.columns = COLUMNS[: traits.dealing.columns]
        self.fills_empty_column = KINGS if traits.kings_only else frozenset(DECK)
        """The cards that may go into an empty column."""
        self.takes = _neighbours(traits.building, -1)
        """For each card, the cards that may lie on it."""
        self.goes_on = _neighbours(traits.building, +1)
        """For each card, the cards that it may lie on."""
        self._autoplay_waits_for: Mapping[Card, tuple[Card, ...]] = {
            under: tuple(card for card in cards if card.suit != under.suit and card.rank > 1)
            for under, cards in self.takes.items()
        }
        """For each card, the cards of other suits that may need to lie on it. No Ace does."""

    def is_safe_to_send_home(self, card: Card, foundations: Sequence[int]) -> bool:
        """Whether every card that might need to lie on this one is home, as autoplay requires."""
        for lower in self._autoplay_waits_for[card]:
            if foundations[SUITS.index(lower.suit)] < lower.rank:
                return False
        return True

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise InvalidValue(value, f"a variant: {', '.join(cls)}")


DEFAULT_VARIANT = Variant.SEAHAVEN
"""What is meant wherever no variant is named."""
