"""What a losing move used up, before it is put into words.

A win from the position before the move would work after it too, if it did not need the cell, the
column or the card that the move took away. So the two verdicts prove that every win needs it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..rules import Card, Move, Position, Rules, play
from ..rules.places import FOUNDATION
from . import facts
from .facts import SeenMove


class Mistake(NamedTuple):
    move: SeenMove
    took_the_last: bool
    """It left no free cell, or no empty column, whichever it went to."""
    displaced: Card | None
    """The card that a win puts on the card that the move covered or sent home.

    If there is none, the covered card had to move first.
    """


def of_move(position: Position, move: Move, rules: Rules, win: Iterable[Move]) -> Mistake:
    """`win` is from `position`. It may be left out where only one card can lie on another."""
    seen, after = facts.of_move(position, move), play(position, move, rules).position
    if move.target == FOUNDATION:
        uses = _uses(position, rules, win, move.card)
        return Mistake(seen, False, next(filter(None, uses), None))
    if seen.onto:
        return Mistake(seen, False, next(_uses(position, rules, win, seen.onto), None))
    return Mistake(seen, all(after.cells if seen.to == "cell" else after.columns), None)


def _uses(
    position: Position, rules: Rules, win: Iterable[Move], card: Card
) -> Iterator[Card | None]:
    """Each card that the win puts on this one, and None for each time that this one moves."""
    for move in win:
        if facts.of_move(position, move).onto == card:
            yield move.card
        outcome = play(position, move, rules)
        if any(step.card == card for step in outcome.steps):
            yield None
        position = outcome.position
