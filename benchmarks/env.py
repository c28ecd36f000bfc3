"""Steps a second of the Gymnasium environment, against `legal_moves` with `play` on the same moves.

Usage: python -m benchmarks.env
Exits with 1 if the ratio is below its limit.
"""

import random
import sys
import time
from statistics import median

import gymnasium

from seahaven_towers.rules import begin, deal, legal_moves, play
from seahaven_towers.rules.cards import DECK
from tests.support.careless import useful_moves

from .setup import report

DEALS, MOST_MOVES, ROUNDS = range(1, 1001), 100, 5


def careless_line(number: int) -> list:
    chance, position, line = random.Random(number), begin(deal(number)).position, []
    while len(line) < MOST_MOVES and (moves := useful_moves(position)):
        # The environment takes the first place of a kind.
        wish = chance.choice(moves)
        kind = wish.card, wish.target.kind
        line.append(next(it for it in legal_moves(position) if (it.card, it.target.kind) == kind))
        position = play(position, line[-1]).position
    return line


def main() -> bool:
    env = gymnasium.make("seahaven_towers.env:SeahavenTowers-v0")
    lines = {number: careless_line(number) for number in DEALS}
    steps, rates = sum(map(len, lines.values())), []
    for _ in range(ROUNDS):
        plain = wrapped = 0.0
        for number, line in lines.items():
            actions = [2 * DECK.index(move.card) + (move.target.kind == "cell") for move in line]
            position = begin(deal(number)).position
            env.reset(options={"deal": number})
            began = time.perf_counter()
            for move in line:
                legal_moves(position)
                position = play(position, move).position
            between = time.perf_counter()
            for action in actions:
                env.step(action)
            plain, wrapped = plain + between - began, wrapped + time.perf_counter() - between
            assert env.unwrapped.position == position
        rates.append((steps / wrapped, steps / plain))
    ours, theirs = map(median, zip(*rates, strict=True))
    print(f"Steps a second: {ours:,.0f} in the environment, {theirs:,.0f} with the rules alone")
    return report("the ratio", ours / theirs, least=0.6)


if __name__ == "__main__":
    sys.exit(not main())
