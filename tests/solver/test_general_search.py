"""The general search against public facts, fc-solve, the tuned searches and plain ones."""

import random
import shutil
import subprocess
from dataclasses import replace
from itertools import islice

import pytest

from seahaven_towers.rules import Position, Rules, Variant, begin, deal, play, write_board
from seahaven_towers.solver import Budget, explain, judge, layouts, par, rate_deal, searches, solve
from seahaven_towers.solver.verdicts import judge_deal
from tests.solver.plain import fewest_card_moves, frozen_and_most_home
from tests.solver.sources import PLAIN
from tests.support.careless import losses, useful_moves
from tests.support.reference import LOST_FREECELL_DEALS, PARS, POSITIONS, layout

NEW_VARIANTS = [Variant.RELAXED_SEAHAVEN, Variant.BAKERS_GAME, Variant.FREECELL]
each_variant = pytest.mark.parametrize("variant", NEW_VARIANTS)
# Its quicker moves skip some that can be needed, but single cards cannot lift a long run.
FC_SOLVE_OPTIONS = {
    Variant.RELAXED_SEAHAVEN: [],
    Variant.BAKERS_GAME: ["-to", "01ABCDE"],
    Variant.FREECELL: ["-to", "01ABCDE"],
}


def lost_among(variant, last):
    verdicts = {number: judge_deal(number, variant) for number in range(1, last + 1)}
    assert "unknown" not in verdicts.values()
    return [number for number, verdict in verdicts.items() if verdict == "unwinnable"]


def careless_losses(variant, count):
    return list(islice(losses(judge, variant=variant), count))


def late_positions(variant, cards_left, count):
    """Winnable ones with so many cards in play, after a few careless moves."""
    chance, number = random.Random(cards_left), 0
    while count:
        start = deal(number := number + 1, variant)
        position = begin(start).position
        for move in solve(start).moves or ():
            if 52 - sum(position.foundations) <= cards_left:
                break
            position = play(position, move).position
        for _ in range(chance.randrange(6)):
            if moves := useful_moves(position):
                position = play(position, chance.choice(moves)).position
        if not position.won and judge(position) == "winnable":
            count -= 1
            yield position


def test_the_deals_that_are_known_to_be_lost(compiled):
    relaxed = lost_among(Variant.RELAXED_SEAHAVEN, 1000)
    assert (len(relaxed), relaxed[:5]) == (16, [21, 187, 197, 268, 278])
    assert lost_among(Variant.BAKERS_GAME, 26) == [10, 14, 22, 23, 26]
    assert lost_among(Variant.FREECELL, 2000) == []
    assert {judge_deal(number, "freecell") for number in LOST_FREECELL_DEALS} == {"unwinnable"}


@pytest.mark.parametrize("number", [1941, 98714])
def test_deals_in_which_a_card_must_not_go_home_at_once(compiled, number):
    assert rate_deal(number, Variant.FREECELL) == ("winnable", None)


@each_variant
def test_a_deal_is_laid_out_as_its_position_is(form, variant):
    numbers = [1, 31999, 32000, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**33 - 1, 2**33, 10**20 - 1]
    for number in numbers:
        assert searches.layouts.of_deal(number, variant) == layouts.of_position(
            deal(number, variant)
        )


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("fc-solve"), reason="fc-solve is not installed")
@each_variant
def test_verdicts_agree_with_fc_solve(compiled, variant):
    positions = [deal(number, variant) for number in range(1, 31)]
    positions += [position for pair in careless_losses(variant, 60) for position in pair]
    command = ["fc-solve", "-g", variant, *FC_SOLVE_OPTIONS[variant], "-sel", "-mi", "300000"]
    found = []
    for position in positions:
        said = subprocess.run(command, input=write_board(position), capture_output=True, text=True)
        if "Iterations count exceeded" not in said.stdout:
            found.append("winnable" if "This game is solveable" in said.stdout else "unwinnable")
            assert judge(position) == found[-1], position
    assert min(found.count("winnable"), found.count("unwinnable")) >= 50


def test_it_agrees_with_the_tuned_searches_on_seahaven_towers(compiled):
    for known, figure in zip(POSITIONS, PARS["positions"], strict=True):
        position = Position.from_dict(known["position"])
        assert searches.run(searches.for_any_win(position), Budget()) is known["winnable"]
        if figure is not None:
            assert searches.run(search := searches.for_shortest_win(position), Budget())
            assert search.moves() + 52 - sum(position.foundations) == figure


@each_variant
@pytest.mark.parametrize("autoplay", [True, False])
def test_lost_positions_against_a_plain_search(variant, autoplay):
    rules, checked = Rules(autoplay=autoplay), 0
    for _, position in careless_losses(variant, 30):
        if found := frozen_and_most_home(position, rules, 200):
            assert found[1] < 52
            assert explain(position, rules)[3:5] == found, position
            checked += 1
    assert checked >= 10


@pytest.mark.slow
@each_variant
@pytest.mark.parametrize(("autoplay", "cards_left"), [(False, 22), (True, 30)])
def test_par_against_a_plain_search(variant, autoplay, cards_left):
    detours = []
    for position in late_positions(variant, cards_left, 20):
        if (fewest := fewest_card_moves(position, Rules(autoplay=autoplay), 300)) is not None:
            assert par(position) == fewest, position
            detours.append(fewest - (52 - sum(position.foundations)))
    assert len(detours) >= 8
    assert max(detours) >= 4


class CautiousBoard(PLAIN["board"].Board):
    """Sends only the Aces home without thought."""

    def _safe(self):
        return self.left & layouts.in_play(deal(1)) & ~(layouts.in_play(deal(1)) >> 1)


@pytest.mark.slow
def test_sending_safe_cards_home_changes_neither_par_nor_a_verdict():
    def search(position, estimate, builds):
        parts = layouts.of_position(position), layouts.in_play(position), position.variant
        return PLAIN["general"].GeneralSearch(estimate(CautiousBoard(*parts, builds)))

    pars = verdicts = 0
    for position in late_positions(Variant.FREECELL, 36, 15):
        if (cautious := search(position, PLAIN["estimates"].LowerBound, False)).run(4000):
            assert cautious.moves() + 52 - sum(position.foundations) == par(position)
            pars += 1
    for _, position in careless_losses(Variant.FREECELL, 40):
        won = search(position, PLAIN["estimates"].Estimate, True).run(2000)
        assert not won
        verdicts += won is False
    assert pars >= 8
    assert verdicts >= 25


def test_a_run_is_partly_parked_before_it_is_lifted():
    """A card that has to reach a cell anyway saves a move by not travelling with its run."""
    columns = "KC QC JC, JS 9C 8C 7C 6C, TC, 3C, AC 2C 5H KH 9H 8H 7H, 5C KS QS, 6H 4H TH"
    position = layout(*columns.split(","), cells="4C QH JH", variant=Variant.RELAXED_SEAHAVEN)
    assert par(position) == fewest_card_moves(position, Rules(), 1000) == 38


@each_variant
def test_both_forms_search_alike(compiled, request, variant):
    """This also fails when a compiled module is older than an edit to its source."""
    positions = [deal(number, variant) for number in range(1, 4)]
    positions += [position for pair in careless_losses(variant, 4) for position in pair]
    kinds = "for_any_win", "for_short_win", "for_shortest_win", "for_every_state"

    def results():
        made = [getattr(searches, kind)(position) for kind in kinds for position in positions]
        return [(it.run(1200), it.states, it.path(), it.board.moved) for it in made]

    as_compiled = results()
    request.getfixturevalue("uncompiled")
    assert results() == as_compiled


@each_variant
def test_a_small_budget_gives_the_truth_or_nothing(compiled, variant):
    start, found = deal(2, variant), set()
    truth = par(start)
    for states in (-1, 0, 1, 50, 1023, 1024, 1025, 3000, 10**30):
        figure = par(start, budget=(budget := Budget(states)))
        assert budget.spent <= max(states, 0) + 2
        assert budget.ran_out == (figure is None)
        found.add((judge(start, budget=Budget(states)), figure))
    assert found == {("unknown", None), ("winnable", None), ("winnable", truth)}


@each_variant
def test_one_very_long_column_is_searched_too(variant):
    start = deal(1, variant)
    cards = tuple(card for column in start.columns for card in column)
    position = replace(start, columns=(cards, *[()] * (len(start.columns) - 1)))
    assert explain(position).verdict == judge(position) != "unknown"
