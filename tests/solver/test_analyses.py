"""The analysis of a line."""

import random

import pytest

from seahaven_towers.rules import IllegalMove, MoveRequest, begin, deal, legal_moves, play
from seahaven_towers.solver import Budget, Verdict, analyse, judge, par, solve
from seahaven_towers.solver.solutions import count_card_moves
from tests.support.reference import ALL_RULES, layout


def rambling_win(chance, start, rules):
    """Parts of solutions, with random moves between them that keep the game winnable."""
    position, moves = begin(start, rules).position, []
    while not position.won:
        for move in solve(position, rules).moves[: chance.randint(1, 25)]:
            position = play(position, move, rules).position
            moves.append(move)
        for _ in range(0 if position.won else chance.randint(1, 4)):
            move = chance.choice(legal_moves(position, rules))
            after = play(position, move, rules).position
            if not after.won and judge(after) is Verdict.WINNABLE:
                position = after
                moves.append(move)
    return moves


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_random_won_games(compiled, rules):
    chance = random.Random(repr(rules))
    for number in chance.sample(range(1, 21), 6):
        start = deal(number)
        moves = rambling_win(chance, start, rules)
        found = analyse(start, moves, rules)
        assert (found.verdict, found.par, found.next) == ("winnable", par(start), ())
        wasted = [entry.wasted for entry in found.line]
        assert min(wasted) == 0 < sum(wasted) == count_card_moves(start, moves, rules) - found.par

        position = begin(start, rules).position
        to_go = par(position)
        for move, entry in zip(moves, found.line, strict=True):
            assert (entry.move, entry.best == move) == (move, entry.wasted == 0)
            if entry.wasted:
                assert entry.best in legal_moves(position, rules)
                better = play(position, entry.best, rules)
                assert len(better.steps) + par(better.position) == to_go
            position = play(position, move, rules).position
            to_go = par(position)
            assert (entry.verdict, entry.to_go) == ("winnable", to_go)


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_each_next_move_has_the_figures_of_where_it_leads(compiled, rules):
    moves = solve(deal(1), rules).moves[:1]
    position = play(begin(deal(1), rules).position, moves[0], rules).position
    following = analyse(deal(1), moves, rules).next
    assert [each.move for each in following] == legal_moves(position, rules)
    for move, verdict, to_go, wasted in following:
        after = play(position, move, rules).position
        assert (verdict, to_go) == (judge(after), par(after))
        assert wasted == analyse(deal(1), [*moves, move], rules).line[-1].wasted
    assert {each.verdict for each in following} == {"winnable", "unwinnable"}


def test_a_losing_move_has_a_best_move_but_no_figures():
    moves = [MoveRequest(card, "cell") for card in ("6D", "4D")] + ["9C"]
    found = analyse(deal(1), moves)
    assert [entry.verdict for entry in found.line] == ["winnable", "unwinnable", "unwinnable"]
    assert [(entry.to_go, entry.wasted) for entry in found.line[1:]] == [(None, None)] * 2
    assert found.line[2].best is None
    assert analyse(deal(1), [moves[0], found.line[1].best]).line[1].wasted == 0
    assert {each[1:] for each in found.next} == {("unwinnable", None, None)}


def test_starts_that_are_lost_or_won():
    assert analyse(deal(21))[:3] == ("unwinnable", None, ())
    assert analyse(layout("KS QS")) == ("winnable", 2, (), ())
    with pytest.raises(IllegalMove):
        analyse(layout("KS QS"), ["KS"])


def test_a_budget_that_runs_out_costs_figures_before_verdicts(form):
    start = deal(2)
    moves = solve(start).moves[:6]
    full, stages = analyse(start, moves), []
    for states in (0, 20, 100, 300, 500, 700, 1000, 1500, 10**6):
        found = analyse(start, moves, budget=Budget(states))
        said = list(
            zip([found, *found.line, *found.next], [full, *full.line, *full.next], strict=True)
        )
        assert all(part.verdict in ("unknown", truth.verdict) for part, truth in said)
        figures = [(found.par, full.par), *((a.to_go, b.to_go) for a, b in said[1:])]
        figures += [(a.wasted, b.wasted) for a, b in zip(found.line, full.line, strict=True)]
        assert all(figure in (None, truth) for figure, truth in figures)
        stages.append((all(part.verdict != "unknown" for part, _ in said), found.par is not None))
    assert list(dict.fromkeys(stages)) == [(False, False), (True, False), (True, True)]


def test_positions_share_their_work(compiled):
    start, shared, apart = deal(1), Budget(), Budget()
    moves = solve(start).moves
    analyse(start, moves, budget=shared)
    position = start
    for move in moves:
        par(position, budget=apart)
        position = play(position, move).position
    assert Budget().states - shared.states < (Budget().states - apart.states) / 2
