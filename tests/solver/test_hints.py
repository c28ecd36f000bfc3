"""Hints tell the truth about every move, and following them wins."""

import random

import pytest

from seahaven_towers.rules import Position, Rules, begin, deal, legal_moves, play
from seahaven_towers.rules.legal import is_useless
from seahaven_towers.solver import Budget, Verdict, hint, judge, par
from tests.solver.exhaustive import random_position
from tests.support.reference import ALL_RULES, POSITIONS, layout

each_rules = pytest.mark.parametrize("rules", ALL_RULES, ids=repr)


def follow_hints(position, rules, states=None):
    """Gives the card moves that they take."""
    card_moves = 0
    for _ in range(400):
        if position.won:
            return card_moves
        verdict, move, moves, _ = hint(position, rules, budget=states and Budget(states))
        assert verdict is dict(moves)[move] is Verdict.WINNABLE
        assert not is_useless(position, move)
        outcome = play(position, move, rules)
        position, card_moves = outcome.position, card_moves + len(outcome.steps)
    raise AssertionError("400 hints did not win")


@each_rules
def test_hints_win_deals_at_par(rules):
    for number in (*range(1, 11), 84):
        position = begin(deal(number), rules).position
        assert follow_hints(position, rules) == par(position)


@pytest.mark.slow
def test_hints_win_each_of_200_deals_at_par():
    for position in (begin(deal(number)).position for number in range(1, 201)):
        assert par(position) is None or follow_hints(position, Rules()) == par(position)


@pytest.mark.parametrize("states", [6000, 10_000, 15_000])
def test_hints_win_when_only_some_can_be_proved(states):
    starts = [begin(deal(number)).position for number in range(1, 9)]
    assert sum(follow_hints(start, Rules(), states) - par(start) for start in starts) > 0


def test_hints_win_uncompiled(uncompiled):
    follow_hints(begin(deal(3)).position, Rules(), states=3000)


@each_rules
def test_hints_win_made_up_positions(rules):
    chance = random.Random(repr(rules))
    positions = (random_position(chance, chance.randint(10, 45)) for _ in range(50))
    winnable = [position for position in positions if judge(position) is Verdict.WINNABLE]
    assert len(winnable) >= 10
    for position in winnable:
        follow_hints(position, rules)


@each_rules
def test_a_king_is_not_shuttled_between_empty_columns(rules):
    follow_hints(layout("KS", "9S QS JS TS", "JH KH", cells="QH KD"), rules)


@each_rules
def test_each_legal_move_has_the_verdict_of_where_it_leads(rules):
    for known in random.Random(repr(rules)).sample(POSITIONS, 100):
        position = Position.from_dict(known["position"])
        verdict, move, moves, _ = hint(position, rules)
        assert (verdict is Verdict.WINNABLE) == (move is not None) == known["winnable"]
        assert moves == tuple(
            (legal, judge(play(position, legal, rules).position))
            for legal in legal_moves(position, rules)
        )


def test_a_won_position_has_no_move():
    assert hint(layout()) == (Verdict.WINNABLE, None, (), ())


def test_a_small_budget_leaves_verdicts_unknown_but_never_changes_one(form):
    position = deal(1)
    full = hint(position)
    found = set()
    for states in (0, 30, 100, 300, 1000, 3000):
        verdict, move, moves, _ = hint(position, budget=Budget(states))
        assert dict(full.moves).get(move, Verdict.UNKNOWN) is verdict is not Verdict.UNWINNABLE
        for (legal, said), (expected, truth) in zip(moves, full.moves, strict=True):
            assert legal == expected
            assert said in (Verdict.UNKNOWN, truth)
        found.add(verdict)
    assert found == {Verdict.UNKNOWN, Verdict.WINNABLE}
