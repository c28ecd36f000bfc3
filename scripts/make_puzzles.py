"""Makes the catalogue of puzzles. It is seeded, and takes about ten minutes on two cores.

Usage: python -m scripts.make_puzzles FILE
A released catalogue must never change, since its ids and its daily puzzles are promised for good.
"""

import math
import random
import sys
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from multiprocessing import Pool
from pathlib import Path

from seahaven_towers.puzzles import catalogue
from seahaven_towers.rules import Position, begin, deal, play
from seahaven_towers.solver import Verdict, explain, judge
from tests.support.careless import useful_moves

SIZE, LEAST_IN_A_BAND, MOST_IN_A_BAND = 5200, 120, 1000
RATINGS = range(800, 2400)
BANDS = range(8)
PLANS = range(2, 13)
MOVES_A_DEAL = 12
MOST_POSITIONS = 400


@lru_cache(100_000)
def can_be_won(position: Position) -> bool:
    return judge(position) is Verdict.WINNABLE


def followers(position: Position) -> list[Position]:
    return [play(position, move).position for move in useful_moves(position)]


def rating_of(start: Position) -> int | None:
    """From the chance that picking useful moves at random solves it. None if that is too large."""

    def shape(position: Position) -> object:
        return frozenset(position.columns), frozenset(position.cells)

    numbers, queue = {shape(start): 0}, [start]
    graph = []  # For each position: its moves that solve, where its safe ones lead, and all.
    for position in queue:
        after = followers(position)
        safe = list(filter(can_be_won, after))
        onward = [each for each in safe if each.foundations == start.foundations]
        for each in onward:
            if numbers.setdefault(shape(each), len(queue)) == len(queue):
                queue.append(each)
        if len(queue) > MOST_POSITIONS:
            return None
        graph.append((len(safe) - len(onward), [numbers[shape(it)] for it in onward], len(after)))

    chances, change = [0.0] * len(graph), 1.0
    while change > 1e-9:
        change = 0
        for number, (solving, onward, moves) in reversed(list(enumerate(graph))):
            chance = (solving + sum(chances[each] for each in onward)) / moves
            change, chances[number] = max(change, chance - chances[number]), chance
    odds = (1 - chances[0]) / chances[0] if chances[0] else 0
    return round(800 + 400 * math.log10(odds)) if odds > 0 else None


def is_puzzle(position: Position) -> bool:
    is_risky = can_be_won(position) and not all(map(can_be_won, followers(position)))
    return is_risky and len(explain(position).plan or ()) in PLANS


def puzzles_in(number: int) -> list[tuple[int, Position]]:
    """Those that a careless player meets, who is kept from losing."""
    chance, position, found = random.Random(number), begin(deal(number)).position, {}
    for _ in range(MOVES_A_DEAL):
        if not (safe := list(filter(can_be_won, followers(position)))):
            break
        if position not in found and is_puzzle(position):
            found[position] = rating_of(position)
        position = chance.choice(safe)
    return [(rating, position) for position, rating in found.items() if rating in RATINGS]


def band_of(puzzle: tuple[int, Position]) -> int:
    return (puzzle[0] - RATINGS.start) // 200


def chosen(deals: Iterator[list[tuple[int, Position]]]) -> Iterator[tuple[int, Position]]:
    """At most one from each deal: that of the band which has the fewest so far."""
    bands: Counter[int] = Counter()
    while bands.total() < SIZE or min(bands[band] for band in BANDS) < LEAST_IN_A_BAND:
        puzzle = min(next(deals), key=lambda each: bands[band_of(each)], default=None)
        if puzzle and bands[band_of(puzzle)] < MOST_IN_A_BAND:
            bands[band_of(puzzle)] += 1
            yield puzzle


def main() -> None:
    with Pool() as pool:
        batches = (pool.map(puzzles_in, range(first, first + 200)) for first in count(1, 200))
        puzzles = list(chosen(each for batch in batches for each in batch))
    random.Random(0).shuffle(puzzles)
    Path(sys.argv[1]).write_bytes(catalogue.as_file(puzzles))
    print(f"{len(puzzles)} puzzles, by band:", sorted(Counter(map(band_of, puzzles)).items()))


if __name__ == "__main__":
    main()
