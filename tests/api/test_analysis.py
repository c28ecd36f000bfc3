"""The routes that use the solver."""

import time
from datetime import UTC, datetime

import pytest

from seahaven_towers import solver
from seahaven_towers.coaching import advice
from seahaven_towers.deals import starts
from seahaven_towers.rules import Position, deal, read_board
from tests.support.callers import limit_quick_searches, limit_searches, once_before
from tests.support.hogs import HARDEST_BOARD
from tests.support.reference import DATA, VERDICTS, layout

UNWINNABLE_DEAL = 21


def spoil(guest, game, good_moves):
    """Follow the solution for a while, make a losing move, and give that move."""
    guest.post(f"{game}/batch", {"actions": guest.solution(game)[:good_moves]})
    hint = guest.post(f"{game}/hint")
    losing = next(each["move"] for each in hint["moves"] if each["verdict"] == "unwinnable")
    guest.post(f"{game}/moves", losing)
    return losing


def test_a_deal_comes_with_its_verdict_and_difficulty(api):
    for difficulty, numbers in VERDICTS["difficulty_in_1_to_1000"].items():
        assert api.get(f"/v1/deals/{numbers[0]}") == {
            "deal": str(numbers[0]),
            "variant": "seahaven",
            "position": deal(numbers[0]).to_dict(),
            "winnable": True,
            "difficulty": difficulty,
        }
    lost = api.get(f"/v1/deals/{UNWINNABLE_DEAL}")
    assert (lost["winnable"], lost["difficulty"]) == (False, None)


def test_solving(api, guest):
    start = {"board": (DATA / "boards" / "start-suit-symbols-commas.txt").read_text("utf-8")}
    solved = api.post("/v1/solve", start)
    assert solved["verdict"] == "winnable"
    won = guest.post(f"{guest.new_game(**start)}/batch", {"actions": solved["solution"]})
    assert (won["status"], won["deal"]) == ("won", None)
    lost = api.post("/v1/solve", {"deal": UNWINNABLE_DEAL})
    assert (lost["verdict"], lost["solution"]) == ("unwinnable", None)
    done = api.post("/v1/solve", {"position": layout().to_dict()})
    assert done == {"verdict": "winnable", "solution": [], "card_moves": 0, "shortest": False}


@pytest.mark.parametrize("route", ["/v1/solve", "/v1/validate", "/v1/analysis", "/v1/games"])
def test_a_bad_start_is_refused_by_name(guest, route):
    twice = deal(1).to_dict() | {"cells": ["2H", "2H", None, None]}
    for start, cause in [
        ({"board": ""}, "empty"),
        ({"board": (DATA / "boards" / "bad-unknown-card.txt").read_text()}, "1X"),
        ({"position": twice}, "2H is present twice; 6H is missing"),
    ]:
        problem = guest.refused("POST", route, start)
        assert problem["code"] == "invalid_position"
        assert cause in problem["detail"]
    both = guest.refused("POST", route, {"deal": 1, "position": deal(1).to_dict()})
    assert both["errors"].keys() == {"deal", "position"}


def test_the_board_of_any_version_as_text_and_picture(guest):
    game = guest.new_game(deal=1)
    moved = guest.post(f"{game}/moves", {"card": "6D"})
    assert read_board(guest.send("GET", f"{game}/board.txt").text).to_dict() == moved["position"]
    assert read_board(guest.send("GET", f"{game}/board.txt", version=0).text) == deal(1)
    pictures = {guest.send("GET", f"{game}/board.svg", version=v).text for v in (0, 1)}
    assert len(pictures) == 2
    assert guest.refused("GET", f"{game}/board.svg", version=2)["code"] == "not_found"


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_a_game_of_a_difficulty(guest, difficulty):
    game = guest.post("/v1/games", {"difficulty": difficulty})
    assert guest.get(f"/v1/deals/{game['deal']}")["difficulty"] == difficulty


def test_a_winnable_game_passes_over_lost_deals(guest, monkeypatch):
    draws = iter([UNWINNABLE_DEAL, 34, 84])
    monkeypatch.setattr(starts.secrets, "randbelow", lambda _: next(draws) - 1)
    assert guest.post("/v1/games", {"winnable": True})["deal"] == "84"


@pytest.mark.parametrize(
    ("day", "number"),
    [
        ("1970-01-01", "162576570427"),
        ("2024-02-29", "970326812844"),
        ("2026-01-04", "137874959445"),
        ("2026-01-31", "488659214290"),
        ("2026-12-25", "607085480850"),
    ],
)
def test_the_deal_of_a_date_never_changes(api, day, number):
    assert api.get(f"/v1/daily/{day}")["deal"] == number
    assert api.get(f"/v1/deals/{number}")["winnable"]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_today_does_not_depend_on_the_servers_time_zone(guest, monkeypatch, zone):
    before = datetime.now(UTC).date().isoformat()
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        daily, game = guest.get("/v1/daily"), guest.post("/v1/games", {"daily": "today"})
    time.tzset()
    assert {daily["date"], game["daily"]} <= {before, datetime.now(UTC).date().isoformat()}
    assert game["deal"] == guest.get(f"/v1/daily/{game['daily']}")["deal"]
    assert guest.get("/v1/daily/today")["date"] >= daily["date"]


def test_a_day_has_a_deal_from_when_it_begins_anywhere(guest, monkeypatch):
    monkeypatch.setattr(starts, "now", lambda: datetime(2026, 1, 31, 9, 59, 59, tzinfo=UTC))
    assert guest.refused("GET", "/v1/daily/2026-02-01")["code"] == "not_found"
    assert "daily" in guest.refused("POST", "/v1/games", {"daily": "2026-02-01"})["errors"]
    monkeypatch.setattr(starts, "now", lambda: datetime(2026, 1, 31, 10, tzinfo=UTC))
    assert guest.get("/v1/daily/2026-02-01")["date"] == "2026-02-01"


def test_the_daily_is_won_by_hints_alone(guest):
    game = guest.new_game(daily="2026-01-31")
    state = guest.get(game)
    while state["status"] == "playing":
        hint = guest.post(f"{game}/hint")
        assert (hint["version"], hint["verdict"]) == (state["version"], "winnable")
        assert [each["move"] for each in hint["moves"]] == state["legal_moves"]
        assert hint["game"] == guest.get(game)
        state = guest.post(f"{game}/moves", hint["move"])
        assert state["version"] <= 400
    assert (state["counts"]["hints"], state["ranked"]) == (state["version"], False)


def test_a_lost_position_says_how_far_to_go_back(guest):
    game = guest.new_game(deal=1)
    spoil(guest, game, 1)
    guest.post(f"{game}/moves", guest.get(game)["legal_moves"][0])
    hint = guest.post(f"{game}/hint")
    assert (hint["verdict"], hint["move"], hint["undos_to_winnable"]) == ("unwinnable", None, 2)
    guest.post(f"{game}/batch", {"actions": [{"type": "undo"}] * 2})
    hint = guest.post(f"{game}/hint")
    assert (hint["verdict"], hint["undos_to_winnable"]) == ("winnable", None)
    hopeless = guest.post(f"{guest.new_game(deal=UNWINNABLE_DEAL)}/hint")
    assert (hopeless["verdict"], hopeless["undos_to_winnable"]) == ("unwinnable", None)


def test_a_hint_for_a_version_is_not_counted_if_the_game_moves_on_meanwhile(guest, monkeypatch):
    game = guest.new_game(deal=1)
    once_before(monkeypatch, advice, "advise", lambda: guest.post(f"{game}/moves", {"card": "6D"}))
    problem = guest.refused("POST", f"{game}/hint", {"version": 0})
    assert (problem["code"], problem["game"]["counts"]["hints"]) == ("stale_version", 0)


def test_a_review_names_the_losing_move_of_the_final_line(guest):
    game = guest.new_game(deal=1)
    spoil(guest, game, 0)
    guest.post(f"{game}/restart")
    losing = spoil(guest, game, 1)
    guest.post(f"{game}/moves", guest.get(game)["legal_moves"][0])
    assert guest.refused("GET", f"{game}/review")["code"] == "game_not_finished"
    guest.post(f"{game}/resign")

    review = guest.get(f"{game}/review")
    line = guest.every(f"{game}/moves")
    assert (review["start_verdict"], review["verdict"]) == ("winnable", "unwinnable")
    assert (review["losing_move"], line[1]["move"]) == (line[1], losing)
    better = guest.post(
        "/v1/validate", {"deal": 1, "moves": [line[0]["move"], review["better_move"]]}
    )
    assert solver.judge(Position.from_dict(better["position"])) == "winnable"


def test_reviews_with_no_move_to_blame(guest):
    won, given_up, hopeless = (guest.new_game(deal=n) for n in (1, 1, UNWINNABLE_DEAL))
    guest.win(won)
    guest.post(f"{given_up}/batch", {"actions": [guest.solution(given_up)[0], {"type": "resign"}]})
    guest.post(f"{hopeless}/moves", guest.get(hopeless)["legal_moves"][0])
    guest.post(f"{hopeless}/resign")
    for game, verdict in [(won, "winnable"), (given_up, "winnable"), (hopeless, "unwinnable")]:
        blameless = {"start_verdict": verdict, "losing_move": None, "better_move": None}
        assert guest.get(f"{game}/review").items() >= (blameless | {"verdict": verdict}).items()


def test_past_its_budget_a_request_says_unknown_and_does_not_guess(guest, monkeypatch):
    game = guest.new_game(deal=1)
    limit_searches(monkeypatch, 1)
    hint = guest.post(f"{game}/hint")
    assert (hint["verdict"], hint["move"], hint["undos_to_winnable"]) == ("unknown", None, None)
    guest.post(f"{game}/resign")
    review = guest.get(f"{game}/review")
    assert (review["start_verdict"], review["verdict"]) == ("unknown", "unknown")


def test_a_review_that_cannot_find_the_losing_move_does_not_call_the_game_winnable(
    guest, monkeypatch
):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"card": "4D"}, {"type": "resign"}]})
    found = set()
    for states in range(0, 1000, 20):
        limit_searches(monkeypatch, states)
        review = guest.get(f"{game}/review")
        found.add((review["start_verdict"], review["verdict"], bool(review["losing_move"])))
    assert found == {
        ("unknown", "unknown", False),
        ("winnable", "unknown", False),
        ("winnable", "unwinnable", True),
    }


def verdicts_of_every_route(guest, start):
    game = guest.new_game(**start)
    hint = guest.post(f"{game}/hint")
    assert bool(hint["move"]) == (hint["verdict"] == "winnable")
    guest.post(f"{game}/resign")
    review = guest.get(f"{game}/review")
    answers = [
        *(guest.post(f"/v1/{route}", start) for route in ("solve", "explain", "analysis")),
        guest.post("/v1/solve", start | {"shortest": True}),
        *(hint, hint["explanation"], review, review["explanation"] or review),
        guest.get(f"{game}/analysis"),
    ]
    return {review["start_verdict"], *(answer["verdict"] for answer in answers)}


@pytest.mark.skipif(not solver.COMPILED, reason="the solver is not compiled")
@pytest.mark.parametrize(
    "start", [{"deal": 78497}, pytest.param({"board": HARDEST_BOARD}, marks=pytest.mark.slow)]
)
def test_every_route_has_the_verdict_that_solve_has(open_api, open_database, sqlite_url, start):
    guest = open_api(open_database(sqlite_url)).guest()
    assert verdicts_of_every_route(guest, start) == {guest.post("/v1/solve", start)["verdict"]}


@pytest.mark.parametrize(("number", "truth"), [(1, "winnable"), (UNWINNABLE_DEAL, "unwinnable")])
def test_the_small_proofs_of_an_uncompiled_server_cost_no_verdict(
    guest, monkeypatch, number, truth
):
    limit_quick_searches(monkeypatch, 4)
    monkeypatch.setattr(solver.pars, "PROOF_STATES", 4)
    assert verdicts_of_every_route(guest, {"deal": number}) == {truth}
