"""Par against the reference data and a plain search, and what a small budget gives."""

import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from seahaven_towers.games import timeline
from seahaven_towers.model import Player, Start, now
from seahaven_towers.rules import (
    Position,
    Rules,
    Variant,
    begin,
    deal,
    legal_moves,
    play,
    read_board,
)
from seahaven_towers.solver import Budget, Verdict, judge, layouts, par, provers, solve
from seahaven_towers.solver.budgets import PAR_STATES
from seahaven_towers.solver.provers import TunedProver
from tests.solver.exhaustive import fewest_moves, random_position
from tests.solver.sources import PLAIN
from tests.solver.test_pruning import NEEDS
from tests.support.hogs import LONGEST_PROOF
from tests.support.reference import ALL_RULES, PARS, POSITIONS, layout

KNOWN = [(deal(number), figure) for number, figure in PARS["deals"].items()]
KNOWN += zip(
    (Position.from_dict(each["position"]) for each in POSITIONS), PARS["positions"], strict=True
)


def card_moves_of_a_win(start, moves, rules):
    game = timeline.open_game(Player(1, ""), Start(start), now(), rules, {})
    for move in moves:
        game = timeline.advance(game, move, now(), None)
        assert game.head.move == move
    assert game.status == "won"
    return game.head.card_moves


def test_the_reference_figures(form):
    for start, figure in KNOWN if form == "compiled" else KNOWN[:3] + KNOWN[-30:]:
        assert par(start) == figure, start


@pytest.mark.parametrize("every", [13, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_a_shortest_solution_takes_par(compiled, rules, every):
    for start, figure in KNOWN[::every]:
        _, moves, _ = solution = solve(start, rules, shortest=True)
        assert solution.shortest == (moves is not None) == (figure is not None)
        assert moves is None or card_moves_of_a_win(start, moves, rules) == figure


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_made_up_positions_are_won_in_their_par(rules):
    chance = random.Random(repr(rules))
    starts = [random_position(chance, chance.randint(0, 36)) for _ in range(60)]
    starts += [layout(*columns.split(","), cells=parked) for columns, parked in NEEDS.values()]
    for start in starts:
        if (moves := solve(start, rules, shortest=True).moves) is not None:
            assert card_moves_of_a_win(start, moves, rules) == par(start)


# With fewer cells, positions small enough to exhaust are as tight as full ones are with four.
@pytest.mark.parametrize(
    ("cells", "sizes", "autoplay", "tries"),
    [
        (1, (6, 11), False, 120),
        (4, (5, 9), False, 120),
        (1, (20, 34), True, 700),
        (2, (20, 32), True, 400),
        (3, (18, 28), True, 250),
        (4, (14, 26), True, 400),
    ],
)
@pytest.mark.slow
def test_random_positions_against_a_breadth_first_search(cells, sizes, autoplay, tries):
    chance, detours = random.Random(cells), []
    for _ in range(tries):
        position = random_position(chance, chance.randint(*sizes), cells)
        if (fewest := fewest_moves(position, cells, 1000, autoplay=autoplay)) is not None:
            detours.append(fewest - (52 - sum(position.foundations)))
            start = layouts.of_position(position)
            for module in (provers.shortest, PLAIN["shortest"]):
                assert module.ParSearch(start, cells).run(start, 10**6) == detours[-1], position
    assert len(detours) >= 50
    assert max(detours) >= (8 if autoplay else 2)


# Random positions almost never need these. Each takes longer, or is lost, without its act.
@pytest.mark.parametrize(
    ("columns", "parked"),
    [
        pytest.param(
            "JS 8D 9C 7H, 5C KC 4D KH, TD QC 7S TH, 5H 9S KS 9H, 5D 4C 8S 6H, 5S 6S JD JH,"
            "4H 8H QD KD, TS QH JC 9D, QS TC 6C, 6D 8C 7C",
            "7D",
            id="parking a whole column for a King",
        ),
        pytest.param(
            "5C 5S 5H 8H, QD 8D TC 4H, 9H 7S 6H 5D, QH 4D 7H KD, JC KC 7D 9S, TS 6D JH 4C,"
            "9C KH 8S KS, 6C 9D 4S QC, 8C TD JD, 6S JS QS",
            "TH 7C",
            id="one King giving way to another",
        ),
    ],
)
def test_rare_acts_against_a_breadth_first_search(form, columns, parked):
    position = layout(*columns.split(","), cells=parked)
    start, to_go_home = layouts.of_position(position), 52 - sum(position.foundations)
    fewest = fewest_moves(position, 2, 10_000, autoplay=True)
    assert provers.shortest.ParSearch(start, 2).run(start, 10**6) + to_go_home == fewest


def test_both_forms_search_alike(compiled):
    """This also fails when the compiled module is older than an edit to the search."""
    chance = random.Random(2)
    starts = [deal(number) for number in range(32_000, 32_005)]
    starts += [random_position(chance, chance.randint(5, 52)) for _ in range(60)]
    for start in map(layouts.of_position, starts):
        results = []
        for module in (provers.shortest, PLAIN["shortest"]):
            search = module.ParSearch(start, 4)
            results.append(
                [(search.run(start, n), search.states, search.path()) for n in (40, 1500)]
            )
        assert results[0] == results[1], start


def test_what_one_search_learns_never_misleads_another(compiled):
    """Positions come in any order, and some of their searches are cut short."""
    chance, rules, cut_short = random.Random(3), Rules(autoplay=False), 0
    for number in range(1, 21):
        positions = [begin(deal(number), rules).position]
        for _ in range(150):
            position = chance.choice(positions[-4:])
            if moves := legal_moves(position, rules):
                after = play(position, chance.choice(moves), rules).position
                positions += [after] * (judge(after) is Verdict.WINNABLE)
        prover = TunedProver(deal(number), Budget())
        for position in chance.sample(positions, min(len(positions), 25)):
            prover._budget = budget = Budget(chance.choice([0, 50, 500, PAR_STATES, PAR_STATES]))
            figure = prover.to_go(position)
            cut_short += figure is None
            assert figure == par(position) or (figure is None and budget.ran_out)
            assert figure is None or len(list(prover.moves(rules))) == figure
    assert cut_short > 50


@pytest.mark.parametrize("number", [2, 3])
def test_a_small_budget_gives_the_truth_or_nothing(form, number):
    start, truth, found = deal(number), PARS["deals"][str(number)], set()
    for states in (-1, 0, 1, 30, 100, 200, 300, 500, 1000, 10**30):
        figure = par(start, budget=Budget(states))
        verdict, moves, _ = solution = solve(start, shortest=True, budget=Budget(states))
        assert figure in (None, truth)
        assert solution.shortest == (figure is not None)
        if moves and not solution.shortest:
            assert moves == solve(start).moves
        found.add((verdict, figure))
    assert found == {("unknown", None), ("winnable", None), ("winnable", truth)}


def test_an_unwinnable_position_costs_only_its_verdict():
    judging, proving = Budget(), Budget()
    judge(deal(21), budget=judging)
    assert (par(deal(21), budget=proving), proving.spent) == (None, judging.spent)


def test_a_won_position_needs_no_budget(form):
    assert par(layout(), budget=Budget(0)) == 0
    assert par(layout("KS QS", cells="KH"), budget=Budget(0)) == 3


def test_searches_with_no_budget_still_find_room_for_their_starts(form):
    search = provers.shortest.ParSearch(layouts.of_deal(1, Variant.SEAHAVEN), 4)
    assert {
        search.run(layouts.of_deal(number, Variant.SEAHAVEN), 0) for number in range(1, 2500)
    } == {None}


def test_threads_do_not_disturb_each_other(compiled):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(par, (start for start, _ in KNOWN[:200]))) == [
            figure for _, figure in KNOWN[:200]
        ]


@pytest.mark.slow
def test_a_full_budget_fits_in_memory(compiled):
    budget = Budget(PAR_STATES)
    tracemalloc.start()
    try:
        assert (par(read_board(LONGEST_PROOF), budget=budget), budget.states) == (None, 0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 110e6  # The interpreter has the rest of 150 MB.
