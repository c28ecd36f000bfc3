"""Every solution is replayed through the rules."""

import random

import pytest

from seahaven_towers.rules import Position, Rules, begin, deal, legal_moves, play
from seahaven_towers.rules.legal import is_useless
from seahaven_towers.solver import Verdict, judge, solve
from tests.solver.exhaustive import random_position
from tests.support.reference import ALL_RULES, POSITIONS, layout

each_rules = pytest.mark.parametrize("rules", ALL_RULES, ids=repr)


def check(start, rules):
    verdict, moves, _ = solve(start, rules)
    assert verdict is judge(start)
    if verdict is not Verdict.WINNABLE:
        assert moves is None
        return
    assert len(moves) <= 1000
    position = begin(start, rules).position
    seen, last = set(), None
    for move in moves:
        assert move in legal_moves(position, rules)
        assert not is_useless(position, move)
        assert last is None or (last.card, last.count) != (move.card, move.count)
        outcome = play(position, move, rules)
        position, last = outcome.position, None if outcome.steps[-1].auto else move
        layout = frozenset(position.columns), frozenset(position.cells)
        assert layout not in seen
        seen.add(layout)
    assert position.won


@each_rules
def test_reference_positions(rules):
    for known in POSITIONS:
        check(Position.from_dict(known["position"]), rules)


@each_rules
def test_deals(form, rules):
    for number in (*range(1, 26 if form == "compiled" else 6), 84):
        check(deal(number), rules)


@each_rules
def test_made_up_positions(rules):
    chance = random.Random(repr(rules))
    for _ in range(100):
        check(random_position(chance, chance.randint(1, 52)), rules)


@each_rules
def test_a_won_start_needs_no_moves(rules):
    assert solve(layout(), rules) == (Verdict.WINNABLE, (), False)


def test_the_opening_autoplay_is_left_to_the_game():
    start = layout("KS QS", cells="KH")
    assert solve(start).moves == ()
    assert len(solve(start, Rules(autoplay=False)).moves) == 3


def test_runs_move_as_one_where_the_rules_allow():
    start = layout("8S QS JS TS", "KS", "9S", "KH", cells="- -")
    assert [move.count for move in solve(start, Rules(sequence_moves=True)).moves] == [3]
    assert [move.card for move in solve(start).moves] == ["TS", "JS", "QS"]


def test_a_card_stays_in_its_cell_if_the_room_is_not_needed():
    start = layout("JS KS", "KH", "JH QS", cells="QH")
    assert {move.card for move in solve(start).moves} == {"KS"}
