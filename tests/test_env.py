import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from seahaven_towers import env as environment
from seahaven_towers.rules import MoveRequest, begin, deal, play, write_board
from seahaven_towers.rules.cards import DECK
from seahaven_towers.solver import Budget, judge, rate_deal, solve
from tests.support.careless import useful_moves
from tests.support.reference import ROOT, layout

ID = "seahaven_towers.env:SeahavenTowers-v0"


def action_of(move):
    return 2 * DECK.index(move.card) + move.target.startswith("cell")


def lying_on(position):
    def under(card):
        place = position.place_of(card)
        if place.kind != "column":
            return 53 if place.kind == "cell" else 54
        column = position.columns[place.number]
        return DECK.index(column[column.index(card) - 1]) if card != column[0] else 52

    return list(map(under, DECK))


@pytest.mark.parametrize("options", [{}, {"judge": True, "render_mode": "ansi"}])
def test_gymnasiums_own_check_passes_with_warnings_as_errors(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


@pytest.mark.parametrize("number", [1, 2, 7])
def test_a_win_agrees_with_the_rules_at_every_step(number):
    env, position = gymnasium.make(ID, render_mode="ansi"), begin(deal(number)).position
    (observation, info), total = env.reset(options={"deal": number}), sum(position.foundations)
    for move in solve(deal(number)).moves:
        assert observation.tolist() == lying_on(position)
        assert set(np.flatnonzero(info["action_mask"])) == set(
            map(action_of, useful_moves(position))
        )
        assert (env.unwrapped.action_masks() == info["action_mask"]).all()
        assert env.render() == write_board(position)
        position = play(position, MoveRequest(move.card, move.target.kind)).position
        observation, reward, terminated, truncated, info = env.step(action_of(move))
        total += reward
        assert (total, terminated, truncated) == (sum(position.foundations), position.won, False)
        assert (info["deal"], info["is_success"]) == (number, position.won)
    assert observation.tolist() == [54] * 52


def test_a_masked_action_changes_nothing_until_the_episode_is_truncated():
    env = gymnasium.make(ID)
    start, _ = env.reset(options={"deal": 1})
    steps = [env.step(0) for _ in range(500)]
    assert all((each[0] == start).all() for each in steps)
    assert [each[1:4] for each in steps] == [(0, False, False)] * 499 + [(0, False, True)]
    assert steps[-1][4]["is_success"] is False


@pytest.mark.parametrize("judging", [False, True])
def test_the_judge_ends_an_episode_at_the_move_that_loses(judging):
    env = gymnasium.make(ID, judge=judging)
    env.reset(options={"deal": 1})
    steps = [env.step(action_of(MoveRequest(card, "cell"))) for card in ("6D", "4D")]
    assert [each[2] for each in steps] == [False, judging]
    assert [each[4].get("winnable") for each in steps] == ([True, False] if judging else [None] * 2)


def test_starts():
    env, position = gymnasium.make(ID), layout("QS KS")
    for given in (position, position.to_dict(), write_board(position)):
        assert env.reset(options={"position": given})[0].tolist() == lying_on(position)
    for seed in range(30):
        assert (env.reset(seed=seed)[0] == env.reset(seed=seed)[0]).all()
        assert judge(env.unwrapped.position) == "winnable"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"deal": 1, "difficulty": "easy"}, "one of deal, position and difficulty"),
        ({"dael": 1}, r"not \['dael'\]"),
        ({"difficulty": "tough"}, "one of easy, medium, hard, not 'tough'"),
    ],
)
def test_wrong_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        gymnasium.make(ID).reset(options=options)


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_a_drawn_deal_has_its_difficulty_and_is_named(difficulty):
    env = gymnasium.make(ID)
    drawn, info = env.reset(seed=1, options={"difficulty": difficulty})
    assert rate_deal(info["deal"]).difficulty == difficulty
    assert (env.reset(options={"deal": info["deal"]})[0] == drawn).all()
    assert env.reset(options={"position": layout("QS KS")})[1]["deal"] is None


def test_a_vector_environment_names_the_largest_deal():
    envs = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make(ID)] * 2)
    assert envs.reset(options={"deal": 10**20 - 1})[1]["deal"].tolist() == [10**20 - 1] * 2


def test_a_judge_whose_budget_runs_out_does_not_call_the_game_winnable(monkeypatch):
    monkeypatch.setattr(environment, "judge", lambda it: judge(it, budget=Budget(1)))
    env = gymnasium.make(ID, judge=True)
    assert env.reset(options={"deal": 21})[1]["winnable"] is None
    *_, terminated, _, info = env.step(0)
    assert (terminated, info["winnable"]) == (False, None)


@pytest.mark.parametrize("mode", ["sync", pytest.param("async", marks=pytest.mark.slow)])
def test_vector_environments_play_until_they_are_stuck_and_begin_again(mode):
    kwargs = {"context": "spawn"} if mode == "async" else {}
    envs = gymnasium.vector.__dict__[f"{mode.title()}VectorEnv"](
        [lambda: gymnasium.make(ID)] * 2, **kwargs
    )
    envs.action_space.seed(1)
    (_, info), ends = envs.reset(seed=1), 0
    for _ in range(100):
        *_, terminated, _, info = envs.step(envs.action_space.sample(tuple(info["action_mask"])))
        assert (terminated == ~info["action_mask"].any(axis=1)).all()
        ends += terminated.sum()
    envs.close()
    assert ends > 1


@pytest.mark.slow
def test_the_example_prints_three_win_rates():
    said = subprocess.check_output(
        [sys.executable, ROOT / "examples/baselines.py", "100"], text=True
    )
    rates = {name: float(rate[:-1]) for name, rate in map(str.split, said.splitlines())}
    winnable = sum(judge(deal(number)) == "winnable" for number in range(1, 101))
    assert rates["at_random"] < rates["greedy"] < rates["solver"] == winnable
