"""What must hold in every position that seeded random play reaches."""

import random

import pytest

from seahaven_towers.rules import (
    IllegalMove,
    MoveRequest,
    Position,
    Rules,
    begin,
    is_stuck,
    legal_moves,
    play,
)
from seahaven_towers.rules.cards import DECK
from seahaven_towers.rules.places import PLACES
from tests.support.reference import ALL_RULES, POSITIONS

pytestmark = pytest.mark.parametrize("rules", ALL_RULES, ids=repr)


def wander(rules, games):
    chance = random.Random(1)
    for known in chance.sample(POSITIONS, games):
        position = begin(Position.from_dict(known["position"]), rules).position
        for _ in range(15):
            yield position
            if not (moves := legal_moves(position, rules)):
                break
            position = play(position, chance.choice(moves), rules).position


def shape(position):
    """A position without regard to which cell or column holds what."""
    return sorted(position.columns), sorted(filter(None, position.cells)), position.foundations


def test_the_52_cards_are_conserved(rules):
    for position in wander(rules, 100):
        in_play = [card for pile in (*position.columns, position.cells) for card in pile if card]
        tops = position.to_dict()["foundations"]
        assert sorted(in_play) == sorted(card for card in DECK if card.rank > tops[card.suit])


def test_listed_moves_are_accepted_and_all_others_refused(rules):
    for position in wander(rules, 12):
        accepted = []
        for card in DECK:
            for target in PLACES:
                try:
                    accepted.append(play(position, MoveRequest(card, target), rules).move)
                except IllegalMove:
                    continue
        assert sorted(accepted) == sorted(legal_moves(position, rules))


def test_steps_replayed_one_card_at_a_time_give_the_result(rules):
    for position in wander(rules, 40):
        for move in legal_moves(position, rules):
            outcome, by_hand = play(position, move, rules), position
            for step in outcome.steps:
                trip = MoveRequest(step.card, step.target, step.source)
                by_hand = play(by_hand, trip, Rules(autoplay=False)).position
            assert by_hand == outcome.position
            assert sum(not step.auto for step in outcome.steps) == 2 * move.count - 1


def test_autoplay_leaves_nothing_for_the_foundations(rules):
    left = any(
        move.target == "foundation"
        for position in wander(rules, 100)
        for move in legal_moves(position, rules)
    )
    assert left != rules.autoplay


def test_stuck_exactly_when_no_move_changes_anything(rules):
    by_hand = Rules(sequence_moves=rules.sequence_moves, autoplay=False)
    seen = set()
    for position in wander(rules, 100):
        useful = any(
            shape(play(position, move, by_hand).position) != shape(position)
            for move in legal_moves(position, rules)
        )
        assert is_stuck(position, rules) == (not useful and not position.won)
        seen.add(useful)
    assert seen == {True, False}
