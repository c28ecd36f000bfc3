"""How much each fault of a position counts in the general search's heuristic.

The weights change how fast a search is and how short its win, and never a verdict.
docs/architecture.md says how they were found.
"""

from typing import NamedTuple

from ..rules import Variant
from ..rules.variants import Building


class Weights(NamedTuple):
    move: int
    """For each card move so far, apart from those home."""
    card_in_play: int
    placed_card: int
    """For a card that lies on one that does not take it."""
    placed_blocker: int
    """For a card that has not moved, above a lower card of its suit."""
    rank_over_lowest: int
    """For each rank by which a placed card is higher than the lowest card beneath it."""
    built_blocker: int
    built_over_lower: int
    """For a card that has been built above a lower card of any suit."""
    over_due: int
    """For each card above one that a foundation needs next."""
    over_next: int
    """For each card above one that a foundation needs after that."""
    parked_card: int
    used_column: int
    foot_rank: int
    """For each rank by which the card at the foot of a column of built cards is below a King."""
    no_room: int
    """For having no empty cell or column."""
    little_room: int
    """For having just one."""
    repeat: int
    """This grows with the states so far that have the same cards placed and in play."""
    peer: int
    """This grows with the states so far that have as many cards placed."""
    margin: int
    """By how much a state must beat its parent to be expanded before its siblings are made."""
    patience: int = 0
    """After so many states, a move counts half as much as at first."""


SHORT_WIN = Weights(325, 94, 130, 20, 38, 168, 222, 68, 8, 158, 118, 18, 101, 28, 8, 10, 74, 25_000)
_BY_COLOUR = Weights(0, 122, 60, 1, 9, 44, 70, 52, 16, 274, 180, 10, 215, 30, 20, 21, 0)
_BY_SUIT = Weights(0, 50, 230, 18, 0, 64, 110, 104, 4, 640, 460, 34, 450, 0, 52, 22, 0)
_KINGS_ONLY = Weights(0, 0, 150, 20, 2, 275, 0, 62, 0, 455, 85, 3, 315, 50, 6, 2, 0)


def for_any_win(variant: Variant) -> Weights:
    if variant.traits.building is Building.OTHER_COLOUR:
        return _BY_COLOUR
    return _KINGS_ONLY if variant.traits.kings_only else _BY_SUIT
