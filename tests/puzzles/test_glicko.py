import random
from statistics import mean

import pytest

from seahaven_towers.puzzles import catalogue, glicko
from seahaven_towers.puzzles.glicko import Strength


def test_the_worked_example_in_glickmans_paper():
    games = [(Strength(1400, 30), True), (Strength(1550, 100), False), (Strength(1700, 300), False)]
    value, deviation = glicko.updated(Strength(1500, 200), games)
    assert (round(value), round(deviation, 1)) == (1464, 151.4)


@pytest.mark.parametrize("strength", [1000, 1600, 2000])
def test_a_rating_finds_its_player_within_40_puzzles(strength):
    chance, errors = random.Random(strength), []
    ratings = sorted({each.rating for each in catalogue.every()})
    for _ in range(30):
        own = glicko.FIRST_STRENGTH
        for _ in range(40):
            puzzle = min(ratings, key=lambda rating, own=own: abs(rating - own.value))
            solved = chance.random() < 1 / (1 + 10 ** ((puzzle - strength) / 400))
            own = glicko.after(own, puzzle, solved)
        errors.append(abs(own.value - strength))
    assert mean(errors) < 150
