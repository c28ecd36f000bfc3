"""Solutions, hints, explanations and analyses in the variants that the general search plays."""

import re
from itertools import islice

import pytest

from seahaven_towers.rules import Rules, Variant, begin, deal, legal_moves, play
from seahaven_towers.rules.legal import is_useless
from seahaven_towers.solver import Budget, analyse, explain, hint, judge, par, solve
from tests.solver.test_general_search import NEW_VARIANTS, careless_losses, each_variant
from tests.solver.test_pars import card_moves_of_a_win
from tests.support.reference import rules_of

each_variant_and_rules = pytest.mark.parametrize(
    ("variant", "rules"), [(it, rules) for it in NEW_VARIANTS for rules in rules_of(it)], ids=str
)
BY_HAND = Rules(autoplay=False)


def winnable_deals(variant, count):
    starts = (deal(number, variant) for number in range(1, 100))
    return list(islice((start for start in starts if judge(start) == "winnable"), count))


def follow_hints(position, rules, states=None):
    """Gives the card moves that they take."""
    card_moves, rest, seen = 0, (), set()
    while not position.won:
        assert position not in seen
        seen.add(position)
        found = hint(position, rules, rest=rest, budget=states and Budget(states))
        assert found.verdict == dict(found.moves)[found.move] == "winnable"
        assert not is_useless(position, found.move)
        outcome = play(position, found.move, rules)
        position, card_moves, rest = outcome.position, card_moves + len(outcome.steps), found.rest
    assert len(seen) <= 400
    return card_moves


@each_variant_and_rules
def test_solutions_win_and_the_shortest_take_par(compiled, variant, rules):
    counts = set()
    for start in winnable_deals(variant, 15):
        moves = solve(start, rules).moves
        assert card_moves_of_a_win(start, moves, rules) < 160
        counts |= {move.count for move in moves}
    assert (max(counts) > 1) == rules.sequence_moves
    for start in deal(2, variant), deal(3, variant):
        _, moves, is_shortest = solve(start, rules, shortest=True)
        assert is_shortest
        assert card_moves_of_a_win(start, moves, rules) == par(start)


def test_a_proof_that_fails_leaves_the_short_solution():
    start = deal(1, Variant.FREECELL)
    assert solve(start, shortest=True, budget=Budget(20_000)) == solve(start)


def test_par_counts_each_card_of_a_run(compiled):
    assert par(deal(3, Variant.FREECELL)) == 73


@each_variant_and_rules
def test_the_win_that_gave_the_verdict_serves_when_the_budget_ends_there(variant, rules):
    for start in winnable_deals(variant, 6):
        position = begin(start, rules).position
        judge(position, budget=(needed := Budget()))
        moves = solve(start, rules, budget=(budget := Budget(needed.spent + 1))).moves
        assert budget.ran_out
        assert card_moves_of_a_win(start, moves, rules)
        assert follow_hints(position, rules, needed.spent + 1)


@each_variant_and_rules
def test_hints_win_and_never_repeat_a_position(compiled, variant, rules):
    position = begin(deal(3, variant), rules).position
    most = 1.25 if variant is Variant.FREECELL else 1
    assert par(position) <= follow_hints(position, rules) <= most * par(position)


def test_a_rest_that_does_not_win_is_ignored():
    position = begin(deal(617, Variant.FREECELL)).position
    first = hint(position)
    whole = (first.move, *first.rest)
    assert hint(position, rest=first.rest) == hint(position, rest=whole[:-1]) == first
    assert hint(position, rest=whole, budget=Budget(0))[:2] == first[:2]


@each_variant_and_rules
def test_each_legal_move_has_the_verdict_of_where_it_leads(variant, rules):
    verdicts = set()
    for position, _ in careless_losses(variant, 12):
        moves = hint(position, rules).moves
        after = [judge(play(position, it, rules).position) for it in legal_moves(position, rules)]
        assert moves == tuple(zip(legal_moves(position, rules), after, strict=True))
        verdicts.update(after)
    assert verdicts == {"winnable", "unwinnable"}


def test_sending_a_card_home_can_lose_freecell(compiled):
    """Deal 1941 cannot be won if every card goes home as soon as it can."""
    start = deal(1941, Variant.FREECELL)
    position, verdicts = begin(start).position, set()
    for move in solve(start).moves:
        for each, verdict in hint(position).moves:
            if each.target == "foundation":
                assert verdict == judge(play(position, each).position)
                verdicts.add(verdict)
        position = play(position, move).position
    assert verdicts == {"winnable", "unwinnable"}


@each_variant_and_rules
def test_following_each_plan_to_its_end_wins(compiled, variant, rules):
    position = begin(deal(2, variant), rules).position
    while not position.won:
        home, found = position.foundations, explain(position, rules)
        for move in found.plan:
            assert position.foundations == home
            position = play(position, move, rules).position
        assert position.foundations != home


@each_variant
def test_a_plan_names_the_card_that_each_move_goes_onto(variant):
    named = 0
    for position, _ in careless_losses(variant, 20):
        found, onto = explain(position), []
        for move in found.plan:
            if move.target.kind == "column" and (pile := position.columns[move.target.number]):
                onto.append(pile[-1].name)
            position = play(position, move).position
        said = re.findall(r"onto the (\w+ of \w+)", found.text)
        assert said == onto[: len(said)]
        named += len(said)
    assert named >= 10


def test_a_loss_names_what_its_variant_would_let_the_card_go_on(compiled):
    assert explain(deal(11982, Variant.FREECELL)).text == (
        "The Ace of clubs is stuck for good under the Queen of clubs. Once you uncover the Queen of"
        " clubs, no cell or column is free for it. It can only go on a red King, but there is no"
        " room to uncover either as well."
    )
    assert explain(deal(10, Variant.BAKERS_GAME)).text.endswith(
        "no cell or column is free for it. It can only go on the 4 of spades, but by then that"
        " card is covered or gone."
    )
    assert "column" not in explain(deal(21, Variant.RELAXED_SEAHAVEN)).text


def test_going_home_is_called_safe_only_if_autoplay_would_do_it():
    position, reasons = deal(617, Variant.FREECELL), set()
    for move in solve(position, BY_HAND).moves:
        found = explain(position, BY_HAND)
        if found.plan[0].target == "foundation":
            is_automatic = found.plan[0].card in [step.card for step in begin(position).steps]
            reasons.add(reason := found.text.partition("can go home now, ")[2])
            assert is_automatic or reason == "since you can win without building on it."
        position = play(position, move, BY_HAND).position
    assert reasons == {"which is always safe.", "since you can win without building on it."}


@pytest.mark.parametrize("variant", [Variant.RELAXED_SEAHAVEN, Variant.BAKERS_GAME])
def test_what_the_moves_of_a_win_waste_adds_up(compiled, variant):
    for start in winnable_deals(variant, 4):
        moves = solve(start).moves
        found = analyse(start, moves)
        card_moves = card_moves_of_a_win(start, moves, Rules())
        assert sum(entry.wasted for entry in found.line) == card_moves - found.par
        assert found.par == par(start)
    assert min(it.wasted for it in analyse(start).next if it.wasted is not None) == 0


def test_an_analysis_of_freecell_tries_no_proof(compiled):
    start = deal(1, Variant.FREECELL)
    found = analyse(start, solve(start).moves[:10], budget=(budget := Budget(50_000)))
    assert not budget.ran_out
    assert (found.verdict, found.par) == ("winnable", None)
    assert {(it.to_go, it.wasted) for it in found.line + found.next} == {(None, None)}
    assert {entry.verdict for entry in found.line} == {"winnable"}
