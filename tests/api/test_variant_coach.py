"""Hints, reviews and analyses of stored games in the other variants."""

from seahaven_towers.coaching import blunders
from seahaven_towers.rules import Variant
from seahaven_towers.solver import judge
from tests.support.careless import losses


def test_a_games_hints_keep_to_one_solution(guest):
    game = guest.new_game(deal=617, variant="freecell")
    solution, made = guest.solution(game), []
    while guest.get(game)["status"] == "playing":
        hint = guest.post(f"{game}/hint")
        assert hint["move"] == guest.post(f"{game}/hint")["move"] == hint["explanation"]["plan"][0]
        # A player may make several of the plan's moves before they ask again.
        made += (moves := hint["explanation"]["plan"][:2])
        guest.post(f"{game}/batch", {"actions": moves})
    assert made == solution


def test_after_any_other_action_a_hint_is_found_afresh(guest):
    game = guest.new_game(deal=617, variant="freecell")
    first = guest.post(f"{game}/hint")
    other = next(it["move"] for it in first["moves"] if it["move"]["card"] != first["move"]["card"])
    for path, body in ("moves", other), ("undo", None), ("redo", None), ("restart", None):
        position = guest.post(f"{game}/{path}", body)["position"]
        explained = guest.post("/v1/explain", {"position": position})
        assert guest.post(f"{game}/hint")["explanation"] == explained
    guest.delete(game)
    assert guest.refused("POST", f"{game}/hint")["code"] == "not_found"


def test_a_review_names_the_move_that_lost_freecell(guest):
    before, _ = next(losses(judge, variant=Variant.FREECELL))
    game = guest.new_game(position=before.to_dict())
    judged = guest.post(f"{game}/hint")["moves"]
    losing = next(each["move"] for each in judged if each["verdict"] == "unwinnable")
    guest.post(f"{game}/moves", losing)
    assert guest.post(f"{game}/hint")["undos_to_winnable"] == 1
    guest.post(f"{game}/resign")
    review, analysis = guest.get(f"{game}/review"), guest.get(f"{game}/analysis")
    assert review["losing_move"]["move"] == losing
    assert {"move": review["better_move"], "verdict": "winnable"} in judged
    assert (analysis["decisions"], analysis["blunders"], analysis["par"]) == (1, 1, None)


def test_blunders_are_counted_when_the_budget_is_too_small_for_decisions(guest, monkeypatch):
    game = guest.new_game(deal=617, variant="freecell")
    guest.win(game)
    found = set()
    for states in (100, 3000, 10_000, 20_000, 40_000, 80_000, 1_000_000):
        monkeypatch.setattr(blunders, "DEFAULT_STATES", states)
        analysis = guest.get(f"{game}/analysis")
        found.add((analysis["decisions"] is None, analysis["blunders"]))
    assert found == {(True, None), (True, 0), (False, 0)}
