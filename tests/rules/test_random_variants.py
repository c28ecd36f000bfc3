"""Seeded random play in every variant, against a plain statement of its rules."""

from contextlib import suppress

import pytest

from seahaven_towers.rules import (
    IllegalMove,
    MoveRequest,
    Position,
    Rules,
    Variant,
    is_stuck,
    legal_moves,
    play,
)
from seahaven_towers.rules.places import PLACES
from seahaven_towers.rules.runs import steps_back
from tests.rules import naive
from tests.support.reference import rules_of

pytestmark = pytest.mark.parametrize(
    ("variant", "rules"), [(it, rules) for it in Variant for rules in rules_of(it)], ids=str
)


def in_play(position):
    return [card for pile in (*position.columns, position.cells) for card in pile if card]


def made(position, request, rules):
    with suppress(IllegalMove):
        return play(position, request, rules).move
    return None


def test_the_legal_moves_are_listed_once_each(variant, rules):
    for position in naive.wander(variant, rules):
        expected = naive.moves(position, rules.sequence_moves)
        assert sorted(legal_moves(position, rules)) == sorted(expected)
        has_no_use = all(naive.is_useless(position, move) for move in expected)
        assert is_stuck(position, rules) == (has_no_use and not position.won)


def test_only_legal_moves_are_accepted(variant, rules):
    for position in naive.wander(variant, rules)[::20]:
        requests = [MoveRequest(card, target) for card in in_play(position) for target in PLACES]
        accepted = {made(position, request, rules) for request in requests} - {None}
        assert accepted == naive.moves(position, rules.sequence_moves)


def test_a_tap_goes_to_the_first_place_in_its_order(variant, rules):
    for position in naive.wander(variant, rules)[::8]:
        for card in in_play(position):
            assert made(position, card, rules) == naive.tap(position, card, rules.sequence_moves)


def test_a_move_is_followed_by_exactly_the_safe_cards(variant, rules):
    def safe_moves(position):
        home = [move for move in naive.moves(position, False) if move[2] == "foundation"]
        return [move for move in home if rules.autoplay and naive.is_safe(position, move[0])]

    for position in naive.wander(variant, rules)[::8]:
        for move in legal_moves(position, rules):
            outcome, expected = play(position, move, rules), naive.after(position, move)
            for step in filter(lambda step: step.auto, outcome.steps):
                assert step.as_move() in safe_moves(expected)
                expected = naive.after(expected, step.as_move())
            assert (outcome.position, safe_moves(expected)) == (expected, [])
            assert Position.from_dict(expected.to_dict()) == expected


def test_steps_lead_to_the_result_and_back(variant, rules):
    longest = 0
    for position in naive.wander(variant, rules)[::2]:
        runs = [move for move in legal_moves(position, rules) if move.count > 1]
        for move in runs or legal_moves(position, rules)[:1]:
            outcome, longest = play(position, move, rules), max(longest, move.count)
            assert follow(piles(position), outcome.steps) == piles(outcome.position)
            back = steps_back(outcome.steps, variant)
            assert follow(piles(outcome.position), back) == piles(position)
            if variant != "relaxed_seahaven":
                by_hand = position
                for step in outcome.steps:
                    by_hand = play(by_hand, step.as_move(), Rules(autoplay=False)).position
                assert by_hand == outcome.position
    assert longest > 2 if rules.sequence_moves else longest == 1


def piles(position):
    return {
        **{f"column:{number}": list(pile) for number, pile in enumerate(position.columns)},
        **{f"cell:{number}": [card] if card else [] for number, card in enumerate(position.cells)},
    }


def follow(table, steps):
    """As a front-end does, taking each card by its name."""
    for card, source, target, _ in steps:
        if source != "foundation":
            table[source].remove(card)
        if target != "foundation":
            table[target].append(card)
    return table
