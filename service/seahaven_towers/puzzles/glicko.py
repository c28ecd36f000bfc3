"""Mark Glickman's rating system, in its first form."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_Q = math.log(10) / 400
_DRIFT = 30
"""How much less certain a rating grows before each puzzle, so that it can follow a learner."""


class Strength(NamedTuple):
    value: float
    deviation: float = 0


FIRST_STRENGTH = Strength(1200, 350)


def updated(own: Strength, games: Sequence[tuple[Strength, bool]]) -> Strength:
    """After one rating period, with each opponent and whether they were beaten."""
    precision, surprise = 1 / own.deviation**2, 0.0
    for opponent, won in games:
        weight = 1 / math.sqrt(1 + 3 * (_Q * opponent.deviation / math.pi) ** 2)
        expected = 1 / (1 + 10 ** (weight * (opponent.value - own.value) / 400))
        precision += (_Q * weight) ** 2 * expected * (1 - expected)
        surprise += weight * (won - expected)
    return Strength(own.value + _Q * surprise / precision, 1 / math.sqrt(precision))


def after(own: Strength, puzzle_rating: int, solved: bool) -> Strength:
    """Each puzzle is a rating period of its own."""
    deviation = min(math.hypot(own.deviation, _DRIFT), FIRST_STRENGTH.deviation)
    return updated(Strength(own.value, deviation), [(Strength(puzzle_rating), solved)])
