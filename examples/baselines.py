"""Plays the Gymnasium environment with a random player and a greedy one, beside the solver.

Usage: python3 examples/baselines.py [DEALS]
Needs the package with its extra `gym`.
"""

import random
import sys

import gymnasium

from seahaven_towers.rules import deal
from seahaven_towers.solver import judge

DEALS = range(1, 1 + int(sys.argv[1] if len(sys.argv) > 1 else 1000))
env = gymnasium.make("seahaven_towers.env:SeahavenTowers-v0")
chance = random.Random(1)


def at_random(lies_on: list[int], actions: list[int]) -> int:
    return chance.choice(actions)


def greedy(lies_on: list[int], actions: list[int]) -> int:
    """Digs for the nearest card that can go home, and prefers a column to a cell."""

    def digs_to_go(card: int) -> int:
        for depth in range(1, 13):
            if (card := lies_on[card]) >= 52:
                break
            if card % 13 == 0 or lies_on[card - 1] == 54:
                return depth
        return 13

    return min(actions, key=lambda it: (digs_to_go(it // 2), it % 2, chance.random()))


for player in (at_random, greedy):
    wins = 0
    for number in DEALS:
        observation, info = env.reset(options={"deal": number})
        terminated = truncated = not info["action_mask"].any()
        while not (terminated or truncated):
            action = player(observation.tolist(), info["action_mask"].nonzero()[0].tolist())
            observation, _, terminated, truncated, info = env.step(action)
        wins += (observation == 54).all()
    print(f"{player.__name__:10}{wins / len(DEALS):6.1%}")
print(f"{'solver':10}{sum(judge(deal(n)) == 'winnable' for n in DEALS) / len(DEALS):6.1%}")
