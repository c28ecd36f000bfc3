"""The search's short cuts, against a search that takes none."""

import random
from collections import Counter

import pytest

from seahaven_towers.rules import begin, play
from seahaven_towers.solver import solve, verdicts
from tests.solver.exhaustive import can_be_won, random_position
from tests.solver.sources import PLAIN
from tests.support.reference import layout


def cross_check(position, cells, limit):
    if (winnable := can_be_won(position, cells, limit)) is None:
        return None
    start = verdicts.layouts.of_position(position)
    for module in (verdicts.search, PLAIN["search"]):
        assert module.VerdictSearch(start, cells).run(10**6) is winnable, position
    return winnable


# With fewer cells, positions small enough to exhaust are as tight as full ones are with four.
@pytest.mark.parametrize(("cells", "largest"), [(1, 28), (2, 28), (3, 28), (4, 32)])
def test_random_positions(cells, largest):
    chance = random.Random(cells)
    sizes = [chance.randint(largest - 12, largest) for _ in range(300)]
    found = Counter(cross_check(random_position(chance, n, cells), cells, 600) for n in sizes)
    assert min(found[True], found[False]) >= 5
    assert found[None] < 100


@pytest.mark.parametrize(
    ("cells", "columns", "parked", "winnable"),
    [
        pytest.param(2, "TS KS QS", "JS", True, id="a blocker that can just be lifted"),
        pytest.param(
            1,
            "QH KC KD, JS 8H, 7D 9H TS, TD 9S QS, JD 8D, 8C 8S JH, KH, 7H KS TH 9C, QC,JC QD TC 9D",
            "",
            True,
            id="parking to bare a target",
        ),
        pytest.param(
            1,
            "TH, 9H 6S KS, QC QH, KC, 7C 8C, KD, JH 9S JC JS, QD TC TS, 7S, 9C KH QS",
            "8S",
            False,
            id="a card just out of reach",
        ),
        pytest.param(
            1,
            "KC, TS QC 8D JD, QD 9D, QH, 8S TD JS, QS TH, JH JC, KS, TC 9H 9S, KD",
            "KH",
            False,
            id="no room to unseat a King",
        ),
    ],
)
def test_positions_on_the_edge_of_a_rule(cells, columns, parked, winnable):
    assert cross_check(layout(*columns.split(","), cells=parked), cells, 10**5) is winnable


# Random positions almost never need these acts. Each was cut down from a deal that is lost without.
NEEDS = {
    "emptying a column for a placed King": (
        "TH 5C TD AS 8H, 6C 6D QH QC 4C, 6H 3H 6S 9C, 5H 7H KC 9D, 2C KH TS 8S 4H, 9H 8C 4D QD,"
        "7D 3D JS JH, QS JD TC 2S KD, 4S 3C KS JC 9S, 5S 8D 7S 3S",
        "7C 5D",
    ),
    "emptying a column for a parked King": (
        "KS QS 5S 2H 8C, 6C 9S JC 6S, JS 7H TS, 5C QD 8D 3H, 8S 7C 3C KD, QC 7S TD TH, TC 8H 4C,"
        "9H 9C 5H 7D, 4D JH JD QH, 4H 6D 6H 9D KC",
        "KH 5D",
    ),
    "unseating a King for a parked one": (
        "8H 2C 7S 5C, JD 5D TC QH, 4C 6C 7H 9C, QC 3D 4D 6S, 8D AD KS KC, TS JS QD 7D,"
        "JH 7C KH 9S, KD 8C 6D 6H 3C, TH 5S JC 2D, 8S 9H 9D",
        "QS TD",
    ),
    "unseating a King for a placed one": (
        "4C 6C 6H, JH 7S 4D 7D, 5S 3C JC 6S, 8H 5C KH 5H 7C, 5D QC JS 3S QH, 2C TC 4S 8C 9S,"
        "TS 9H 9C, TH 7H, 8S 4H QS 6D KC, 9D QD TD KS JD",
        "8D KD",
    ),
}


@pytest.mark.parametrize("act", NEEDS)
def test_rare_acts(form, act):
    columns, parked = NEEDS[act]
    start = layout(*columns.split(","), cells=parked)
    position = begin(start).position
    for move in solve(start).moves:
        position = play(position, move).position
    assert position.won
