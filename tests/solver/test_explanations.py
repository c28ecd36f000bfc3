import random
from functools import reduce
from itertools import islice, product

import pytest

from seahaven_towers.rules import (
    MoveRequest,
    Position,
    Rules,
    begin,
    deal,
    legal_moves,
    play,
    read_board,
)
from seahaven_towers.rules.cards import BY_SUIT
from seahaven_towers.solver import Budget, explain, hint, judge, par
from tests.solver.plain import frozen_and_most_home
from tests.support.careless import losses
from tests.support.reference import ROOT, layout

BY_HAND = Rules(autoplay=False)
LOSSES = list(islice(losses(judge), 60))


def cramped_positions(count):
    """Lost ones with empty columns, Kings in cells and cards that can go home at once."""
    chance = random.Random(3)
    while count:
        tops = [chance.randrange(3, 8) for _ in BY_SUIT]
        cards = [card for suit, top in zip(BY_SUIT, tops, strict=True) for card in suit[top:]]
        chance.shuffle(cards)
        used = chance.randrange(7, 11)
        columns = [tuple(cards[4 + n :: used]) if n < used else () for n in range(10)]
        position = Position(tuple(columns), tuple(cards[:4]), tuple(tops))
        if judge(position) == "unwinnable":
            count -= 1
            yield position


@pytest.mark.parametrize("rules", [Rules(), BY_HAND], ids=["autoplay", "by hand"])
def test_frozen_cards_and_the_most_home_agree_with_a_plain_search(rules):
    positions = [*(after for _, after in LOSSES[:40]), *cramped_positions(40)]
    known = {each: found for each in positions if (found := frozen_and_most_home(each, rules, 300))}
    assert len(known) > 40
    for position, found in known.items():
        assert explain(position, rules)[3:5] == found


def test_the_uncompiled_search_gives_the_same(compiled, request):
    def all_of():
        budgets = [Budget(20_000) for _ in LOSSES]
        found = [explain(after, budget=it) for (_, after), it in zip(LOSSES, budgets, strict=True)]
        return found, [budget.spent for budget in budgets]

    as_compiled = all_of()
    request.getfixturevalue("uncompiled")
    assert all_of() == as_compiled


@pytest.mark.parametrize("rules", [Rules(), BY_HAND, Rules(sequence_moves=True)], ids=repr)
def test_a_plan_is_the_start_of_a_shortest_win_up_to_the_next_card_home(rules):
    for start, _ in LOSSES[:20]:
        plan, position, card_moves = explain(start, rules).plan, start, 0
        assert plan[0] == hint(start, rules).move
        for move in plan:
            assert position.foundations == start.foundations
            outcome = play(position, move, rules)
            position, card_moves = outcome.position, card_moves + len(outcome.steps)
        assert position.foundations != start.foundations
        assert card_moves + par(position) == par(start)


def test_a_budget_that_runs_out_costs_the_figures_and_then_the_verdict():
    assert explain(deal(21), budget=Budget(2))[::2] == ("unknown", None, None, None)
    needed = Budget()
    judge(deal(21), budget=needed)
    budget = Budget(needed.spent + 2)
    assert explain(deal(21), budget=budget)[::2] == ("unwinnable", None, None, None)
    assert budget.ran_out


@pytest.mark.parametrize("rules", [Rules(), BY_HAND, Rules(sequence_moves=True)], ids=repr)
def test_any_budget_gives_the_verdict_of_judge_and_a_winning_plan(rules):
    kinds = set()
    for number, states in product(range(1, 23), (5, 40, 150, 600, 3000)):
        position = begin(deal(number), rules).position
        found = explain(position, rules, budget=(budget := Budget(states)))
        hinted = hint(position, rules, budget=Budget(states))
        assert found.verdict is hinted.verdict is judge(position, budget=Budget(states))
        assert budget.ran_out or found == explain(position, rules)
        kinds.add((found.verdict, budget.ran_out))
        if found.verdict == "winnable":
            assert (hinted.move, dict(hinted.moves)[hinted.move]) == (found.plan[0], "winnable")
            assert list(dict(hinted.moves)) == list(legal_moves(position, rules))
            after = reduce(lambda it, move: play(it, move, rules).position, found.plan, position)
            assert (judge(after), after.foundations != position.foundations) == ("winnable", True)
    assert kinds >= {("unknown", True), ("winnable", True), ("winnable", False)}


def test_without_room_for_a_proof_the_plan_follows_the_hints(compiled):
    position, budget = (
        read_board((ROOT / "tests/solver/longest_proof.txt").read_text()),
        Budget(200_000),
    )
    assert par(position, budget=Budget(budget.states // 2)) is None
    home = sum(position.foundations)
    for move in explain(position, budget=budget).plan:
        position = play(position, move).position
    assert (judge(position), sum(position.foundations) > home) == ("winnable", True)


def after_taps(number, cards):
    rules = Rules(sequence_moves=True)
    start = begin(deal(number)).position
    return reduce(lambda it, card: play(it, card, rules).position, cards.split(), start)


def test_the_sentences_of_losses():
    start = begin(deal(1)).position
    lost = play(play(start, MoveRequest("6D", "cell")).position, MoveRequest("4D", "cell")).position
    assert explain(lost).text == (
        "The Ace of hearts is stuck for good under the 3 of spades. Once you uncover the 3 of"
        " spades, no cell is free for it. It can only go on the 4 of spades, but there is no room"
        " to uncover that card as well."
    )
    crowded = explain(after_taps(283, "5D 7D 6D"))
    assert (crowded.needed, crowded.blocker) == ("3D", None)
    assert crowded.text == (
        "The 3 of diamonds can never go home. The 2 of diamonds has to go first, and that leaves no"
        " room to dig out the 3 of diamonds."
    )
    far_off = explain(after_taps(11, "6S 5S 4S 7D 8H"))
    assert (far_off.needed, far_off.blocker, far_off.frozen) == ("AD", None, ())
    assert far_off.text.startswith("The Ace of diamonds can still go home, but the game is lost")


def test_the_sentences_of_plans():
    found = explain(layout("QS KS"))
    assert found.text == "Dig for the Queen of spades. Move the King of spades to a cell."
    assert (found.needed, found.blocker) == ("QS", None)
    assert explain(layout("KS"), BY_HAND).text.startswith("The King of spades can go home now")
    assert explain(layout()) == ("winnable", "The game is won: all 52 cards are home.", *[None] * 5)
