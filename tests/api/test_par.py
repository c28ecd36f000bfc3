"""Par, shortest solutions and analyses over HTTP."""

import pytest

from seahaven_towers.deals import pars
from tests.support.callers import limit_quick_searches, limit_searches
from tests.support.reference import layout

RULES = [
    {"sequence_moves": sequence_moves, "autoplay": autoplay}
    for sequence_moves in (False, True)
    for autoplay in (False, True)
]


@pytest.fixture(autouse=True)
def forgetful():
    pars.findings.clear()
    yield
    pars.findings.clear()


def shortest(api, **start):
    return api.post("/v1/solve", {**start, "shortest": True})


def test_a_deal_has_its_par_without_a_token(api):
    for number, verdict, par in ("1", "winnable", 75), ("21", "unwinnable", None):
        expected = {"deal": number, "variant": "seahaven", "verdict": verdict, "par": par}
        assert api.get(f"/v1/deals/{number}/par") == expected
    assert "deal" in api.refused("GET", "/v1/deals/0/par")["errors"]


def test_a_deal_is_searched_once_and_only_for_its_par(guest, monkeypatch):
    searched, search = [], pars.judge_with_par
    monkeypatch.setattr(pars, "judge_with_par", lambda *a: searched.append(a) or search(*a))
    guest.get("/v1/deals/2")
    guest.win(guest.new_game(deal=2))
    assert not searched
    for path in ("par", "leaderboard", "par"):
        assert guest.get(f"/v1/deals/2/{path}")["par"] == 61
    assert len(searched) == 1
    assert guest.get("/v1/deals/21/leaderboard")["par"] is None


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_the_shortest_solution_wins_in_par(guest, rules):
    for start in ({"deal": 2}, {"position": layout("JS KS QS", "KH").to_dict()}):
        found = shortest(guest, **start, rules=rules)
        game = guest.new_game(**start, rules=rules)
        won = guest.post(f"{game}/batch", {"actions": found["solution"]})
        analysis = guest.get(f"{game}/analysis")
        assert (won["status"], found["shortest"]) == ("won", True)
        assert won["counts"]["card_moves"] == found["card_moves"] == analysis["par"]
        assert {(each["wasted"], each["best"] == each["move"]) for each in analysis["line"]} == {
            (0, True)
        }


def test_an_ordinary_solution_has_its_card_moves_and_no_claim(guest):
    found = guest.post("/v1/solve", {"deal": 1})
    won = guest.post(f"{guest.new_game(deal=1)}/batch", {"actions": found["solution"]})
    assert (found["card_moves"], found["shortest"]) == (won["counts"]["card_moves"], False)
    lost = {"verdict": "unwinnable", "solution": None, "card_moves": None, "shortest": False}
    assert shortest(guest, deal=21) == lost


def test_three_needless_moves_are_named_on_the_final_line(guest):
    game, needless = guest.new_game(deal=1), []
    guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"type": "undo"}]})
    for number, move in enumerate(shortest(guest, deal=1)["solution"]):
        now = guest.get(game)
        if number in (0, 2, 13):
            swap = next(m for m in now["legal_moves"] if m["from"][:4] == m["to"][:4] == "cell")
            needless.append(guest.post(f"{game}/moves", swap)["version"])
        target = "cell" if move["to"].startswith("cell") else move["to"]
        assert guest.refused("GET", f"{game}/analysis")["code"] == "game_not_finished"
        won = guest.post(f"{game}/moves", {"card": move["card"], "to": target})

    found, line = guest.get(f"{game}/analysis"), guest.every(f"{game}/moves")
    assert (found["par"], won["counts"]["card_moves"], found["next"]) == (75, 78, [])
    assert {each["version"]: each["wasted"] for each in found["line"] if each["wasted"]} == (
        dict.fromkeys(needless, 1)
    )
    for entry, made in zip(found["line"], line, strict=True):
        assert [entry[key] for key in ("number", "move")] == [made["number"], made["move"]]
        assert entry.pop("version") == made["version"]
    del found["decisions"], found["blunders"]
    assert guest.post("/v1/analysis", {"deal": 1, "moves": [m["move"] for m in line]}) == found


def test_a_resigned_game_has_figures_for_what_could_have_come_next(guest):
    game = guest.new_game(deal=1)
    legal = guest.get(game)["legal_moves"]
    guest.post(f"{game}/resign")
    found = guest.get(f"{game}/analysis")
    assert (found["line"], [each["move"] for each in found["next"]]) == ([], legal)
    assert min(each["to_go"] or 999 for each in found["next"]) == 74
    assert {each["wasted"] for each in found["next"]} >= {0, 1, 2}
    assert guest.guest().refused("GET", f"{game}/analysis")["code"] == "not_found"


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"board": "AS"},
        {"deal": 1, "moves": [{"card": "6D"}, {"card": "AS"}]},
        {"deal": 1, "moves": [{"card": "2H", "to": "cell"}] * 1001},
        {"position": layout("KS").to_dict(), "moves": [{"card": "KS"}]},
    ],
)
def test_an_analysis_refuses_as_a_validation_does(api, body):
    assert api.refused("POST", "/v1/analysis", body) == api.refused("POST", "/v1/validate", body)


def test_past_the_budget_there_are_nulls_and_an_ordinary_solution(api, monkeypatch):
    ordinary = api.post("/v1/solve", {"deal": 1})
    limit_searches(monkeypatch, 1000)
    assert shortest(api, deal=1) == ordinary
    assert api.get("/v1/deals/1/par").items() >= {"verdict": "winnable", "par": None}.items()
    found = api.post("/v1/analysis", {"deal": 1, "moves": ordinary["solution"]})
    first, last = found["line"][0], found["line"][-1]
    assert (found["par"], first["to_go"], first["wasted"], first["best"]) == (None,) * 4
    assert ({each["verdict"] for each in found["line"]}, last["to_go"]) == ({"winnable"}, 0)


def test_a_leaderboard_is_served_when_there_is_no_room_to_search(open_api, database, monkeypatch):
    guest = open_api(database, rate_limit="100/hour", search_rate_limit="1/hour").guest()
    game = guest.new_game(deal=2)
    limit_quick_searches(monkeypatch, 10)
    guest.win(game)
    assert guest.get("/v1/deals/3/leaderboard")["par"] == 64
    board = guest.get("/v1/deals/2/leaderboard")
    assert (board["par"], board["me"]["rank"]) == (None, 1)
    assert guest.get("/v1/deals/3/leaderboard")["par"] == 64
