"""A player who picks at random among the useful moves, and where that leads."""

import random
from collections.abc import Iterator
from itertools import count

from seahaven_towers.rules import Position, Variant, begin, deal, legal_moves, play
from seahaven_towers.rules.legal import is_useless


def useful_moves(position):
    """One for each card and kind of place."""
    useful = (move for move in legal_moves(position) if not is_useless(position, move))
    return list({(move.card, move.target.kind): move for move in useful}.values())


def losses(judge, seed=1, variant=Variant.SEAHAVEN) -> Iterator[tuple[Position, Position]]:
    """The positions before and after the move that lost, in one deal after another."""
    chance = random.Random(seed)
    for number in count(1):
        position = begin(deal(number, variant)).position
        while judge(position) == "winnable" and not position.won:
            before, position = (
                position,
                play(position, chance.choice(useful_moves(position))).position,
            )
            if judge(position) == "unwinnable":
                yield before, position
