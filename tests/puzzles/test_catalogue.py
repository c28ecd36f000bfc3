import hashlib
import random
import subprocess
import sys
from collections import Counter
from datetime import date
from importlib.resources import files

import pytest

from scripts import make_puzzles
from seahaven_towers.puzzles import catalogue
from seahaven_towers.rules import begin


def test_it_is_small_and_spread_over_every_band():
    puzzles = catalogue.every()
    bands = Counter(each.rating // 200 * 200 for each in puzzles)
    assert len({each.packed for each in puzzles}) == len(puzzles) >= 5000
    assert sorted(bands) == list(range(800, 2400, 200))
    assert min(bands.values()) >= 100
    assert len(files("seahaven_towers.puzzles").joinpath(catalogue.FILE).read_bytes()) < 400_000


def test_its_ids_and_days_never_change():
    digest = hashlib.sha256(repr(list(map(tuple, catalogue.every()))).encode()).hexdigest()
    assert (digest[:16], catalogue.of_day(date(2026, 1, 31)).id) == ("49d20ed94a1ee8be", 3776)


def test_a_sample_is_proved_again():
    for puzzle in random.Random(1).sample(catalogue.every(), 25):
        assert begin(puzzle.position).steps == ()
        assert make_puzzles.is_puzzle(puzzle.position)
        assert make_puzzles.rating_of(puzzle.position) == puzzle.rating


@pytest.mark.slow
def test_the_script_finds_the_catalogues_puzzles_one_to_a_deal():
    known = {(each.rating, each.position) for each in catalogue.every()}
    found = [known.intersection(make_puzzles.puzzles_in(number)) for number in range(1, 9)]
    assert list(map(len, found)) == [bool(make_puzzles.puzzles_in(n)) for n in range(1, 9)]


def test_it_loads_only_when_it_is_needed():
    script = (
        "from seahaven_towers import api, settings, store, puzzles;"
        "api.app.build_app(settings.Settings(), store.database_at('sqlite:///unused.db'));"
        "print(puzzles.catalogue.every.cache_info().misses)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == b"0\n"
