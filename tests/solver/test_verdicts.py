"""Verdicts and difficulties against the reference data, and the budget."""

import doctest
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from seahaven_towers import solver
from seahaven_towers.rules import InvalidValue, Position, Rules, Variant, deal, read_board
from seahaven_towers.rules.deals import MAX_DEAL
from seahaven_towers.solver import Budget, Difficulty, Verdict, judge, rate_deal, verdicts
from seahaven_towers.solver.verdicts import judge_deal
from tests.solver.exhaustive import random_position
from tests.solver.sources import PLAIN
from tests.support.reference import POSITIONS, VERDICTS, layout

UNWINNABLE = set(VERDICTS["unwinnable_in_1_to_10000"])
DIFFICULTY = {
    number: difficulty
    for difficulty in Difficulty
    for number in VERDICTS["difficulty_in_1_to_1000"][difficulty]
}
HARD_BOARD = Path(__file__).with_name("hardest.txt")
"""Made by changing a deal, card by card, to lengthen its search."""


def verdict_of(winnable):
    return Verdict.WINNABLE if winnable else Verdict.UNWINNABLE


def test_the_public_names():
    assert " ".join(solver.__all__) == (
        "COMPILED AnalysedMove Analysis Budget Difficulty Explanation Hint NextMove Rating Solution"
        " Verdict analyse explain hint judge par rate_deal solve"
    )
    assert not doctest.testmod(solver).failed


def test_deals(form):
    for number in range(1, 10_001 if form == "compiled" else 101):
        assert judge_deal(number) is verdict_of(number not in UNWINNABLE), number


def test_positions(form):
    for known in POSITIONS:
        assert judge(Position.from_dict(known["position"])) is verdict_of(known["winnable"]), known


def test_difficulties(form):
    for number in range(1, 1001 if form == "compiled" else 61):
        assert rate_deal(number) == (verdict_of(number not in UNWINNABLE), DIFFICULTY.get(number))


def test_a_king_may_have_to_give_up_its_column(form):
    assert judge(deal(84)) is Verdict.WINNABLE


def test_empty_columns_are_not_a_win_while_cells_hold_cards(form):
    assert judge(layout()) is Verdict.WINNABLE
    assert solver.solve(layout(cells="KS QS"), Rules(autoplay=False)).moves


@pytest.mark.parametrize("number", [0, -1, MAX_DEAL + 1, True, 1.0])
def test_only_deal_numbers_are_rated(number):
    with pytest.raises(InvalidValue):
        rate_deal(number)


def test_the_quick_dealer_deals_as_the_rules_do(form):
    chance = random.Random(1)
    numbers = [1, 2**32 - 1, 2**32, 2**64, MAX_DEAL, *range(31_900, 32_100)]
    numbers += [chance.randrange(1, 10**digits) for digits in range(1, 21) for _ in range(20)]
    for number in numbers:
        assert verdicts.layouts.of_deal(number, Variant.SEAHAVEN) == verdicts.layouts.of_position(
            deal(number)
        )


def test_both_forms_search_alike(compiled):
    """This also fails when the compiled module is older than an edit to the search."""
    chance = random.Random(2)
    starts = [deal(number) for number in range(32_000, 32_040)]
    starts += [random_position(chance, chance.randint(5, 52)) for _ in range(300)]
    for start in starts:
        for limit in (40, 5000):
            results = []
            for module in (verdicts.search, PLAIN["search"]):
                search = module.VerdictSearch(verdicts.layouts.of_position(start), 4)
                results.append((search.run(limit), search.states, search.path()))
            assert results[0] == results[1], start


@pytest.mark.parametrize("number", [1, 21, 68, 84])
def test_a_small_budget_gives_the_truth_or_unknown(form, number):
    truth = verdict_of(number not in UNWINNABLE)
    found = [judge_deal(number, budget=Budget(states)) for states in (-1, 0, 1, 10, 100, 10**30)]
    assert found[0] is Verdict.UNKNOWN
    assert found[-1] is truth
    assert set(found) == {Verdict.UNKNOWN, truth}


def test_calls_share_a_budget(form):
    budget = Budget(1000)
    found = [judge(deal(1), budget=budget) for _ in range(100)]
    assert (found[0], found[-1], budget.states) == (Verdict.WINNABLE, Verdict.UNKNOWN, 0)
    assert rate_deal(1, budget=budget) == (Verdict.UNKNOWN, None)
    assert solver.solve(deal(1), budget=budget) == (Verdict.UNKNOWN, None, False)


def test_running_out_is_a_fact_of_its_own():
    judge(deal(1), budget=(needed := Budget()))
    exact = Budget(needed.spent)
    assert (judge(deal(1), budget=exact), exact.states, exact.ran_out) == ("winnable", 0, False)
    roomy = Budget(proof_states=5)
    assert (solver.par(deal(1), budget=roomy), roomy.ran_out) == (None, True)
    assert roomy.states == Budget().states - roomy.spent > 900_000
    with pytest.raises(AttributeError):
        roomy.states = 0


def test_a_search_stops_at_its_budget(form):
    start = verdicts.layouts.of_position(read_board(HARD_BOARD.read_text()))
    verdict, search = verdicts.explore(start, Budget(5000))
    assert verdict is Verdict.UNKNOWN
    assert 5000 <= search.states < 5128


def test_threads_do_not_disturb_each_other(compiled):
    def states_used(number):
        budget = Budget()
        return judge_deal(number, budget=budget), budget.states

    numbers = range(1, 3001)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(states_used, numbers)) == list(map(states_used, numbers))


@pytest.mark.slow
def test_a_full_budget_fits_in_memory(form):
    """Plain Python would take too long to use it all, so a share is measured and scaled up."""
    share = 1 if form == "compiled" else 128
    allowed = Budget().states // share
    start, budget = read_board(HARD_BOARD.read_text()), Budget(allowed)
    tracemalloc.start()
    try:
        judge(start, budget=budget)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert budget.states < 0.45 * allowed  # The tables have doubled for the last time by then.
    assert peak * share < 75e6  # The interpreter has the rest of 100 MB.
