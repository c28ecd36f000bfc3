"""The coach, explanations, and decisions and blunders."""

from itertools import pairwise

import pytest

LOSING = [{"card": "6D", "to": "cell"}, {"card": "4D", "to": "cell"}]


def test_a_coached_game_has_its_verdict_in_every_answer(guest):
    dealt = guest.post("/v1/games", {"deal": 1, "coach": True, "public": True})
    game = f"/v1/games/{dealt['id']}"
    assert (dealt["coach"], dealt["verdict"], dealt["ranked"]) == (True, "winnable", False)
    verdicts = [guest.post(f"{game}/moves", move)["verdict"] for move in LOSING]
    assert verdicts == ["winnable", "unwinnable"]
    stale = guest.refused("POST", f"{game}/undo", {"version": 0})["game"]
    assert stale == guest.get(game)
    assert (stale["verdict"], stale["counts"]["hints"]) == ("unwinnable", 1)
    assert guest.guest().get(game)["verdict"] is None
    assert "verdict" not in guest.get("/v1/games")["items"][0]
    for action, verdict in [("undo", "winnable"), ("redo", "unwinnable"), ("restart", "winnable")]:
        assert guest.post(f"{game}/{action}")["verdict"] == verdict
    assert guest.win(game)["verdict"] == "winnable"


def test_the_coach_spends_the_first_try_and_travels_as_a_hint(guest):
    plain = guest.new_game(deal=1)
    coached = guest.new_game(deal=1, coach=True)
    assert (guest.get(plain)["ranked"], guest.get(plain)["verdict"]) == (False, None)
    guest.win(coached)
    assert guest.get("/v1/deals/1/leaderboard")["items"] == []
    copy = guest.post("/v1/games/import", guest.get(f"{coached}/record"))
    assert (copy["coach"], copy["counts"]["hints"]) == (False, 1)


def test_it_can_be_turned_on_once_and_never_off(guest):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/batch", {"actions": LOSING})
    assert guest.patch(game, {"coach": False})["ranked"]
    coached = guest.patch(game, {"coach": True, "public": True})
    assert [coached[name] for name in ("verdict", "ranked", "public")] == [
        "unwinnable",
        False,
        True,
    ]
    assert guest.patch(game, {"coach": True}) == coached == guest.get(game)
    assert "coach" in guest.refused("PATCH", game, {"coach": False})["errors"]
    over = guest.new_game(deal=2)
    guest.post(f"{over}/resign")
    assert guest.refused("PATCH", over, {"coach": True})["code"] == "game_over"


def test_a_race_allows_no_coach(guest):
    race = guest.post("/v1/races", {"starts_at": "2020-01-01T00:00:00Z"})["id"]
    assert "coach" in guest.refused("POST", "/v1/games", {"race": race, "coach": True})["errors"]
    game = guest.new_game(race=race)
    assert guest.refused("PATCH", game, {"coach": True})["code"] == "race_running"


def test_resuming_heeds_the_coach_but_for_a_dailys_first_try(guest):
    plain, coached = (guest.new_game(deal=1, coach=on, resume=True) for on in (False, True))
    assert plain != coached == guest.new_game(deal=1, coach=True, resume=True)
    assert guest.new_game(deal=1, resume=True) == plain
    daily = guest.new_game(daily="today")
    guest.post(f"{daily}/moves", guest.solution(daily)[0])
    assert guest.new_game(daily="today", coach=True, resume=True) == daily
    assert not guest.get(daily)["coach"]


@pytest.mark.parametrize("moves", [0, 2])
def test_a_hint_explains_as_the_open_route_does(api, guest, moves):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/batch", {"actions": LOSING[:moves]})
    hint = guest.post(f"{game}/hint")
    explanation = api.post("/v1/explain", {"deal": 1, "moves": LOSING[:moves]})
    assert hint["explanation"] == explanation
    if moves:
        assert (len(explanation["frozen"]), explanation["most_home"]) == (24, 3)
    else:
        assert (explanation["plan"][0], explanation["frozen"]) == (hint["move"], None)


def test_a_review_explains_the_loss_and_gives_a_better_plan(api, guest):
    def review(start, moves):
        game = guest.new_game(deal=start)
        guest.post(f"{game}/batch", {"actions": [*moves, {"type": "resign"}]})
        return guest.get(f"{game}/review")

    def explained(start, moves):
        return api.post("/v1/explain", {"deal": start, "moves": moves})

    lost, hopeless, given_up = review(1, LOSING), review(21, []), review(1, [])
    assert lost["explanation"] == explained(1, LOSING)
    assert lost["better_plan"] == explained(1, LOSING[:1])
    assert lost["better_move"] == lost["better_plan"]["plan"][0]
    assert (hopeless["explanation"], hopeless["better_plan"]) == (explained(21, []), None)
    assert (given_up["explanation"], given_up["better_plan"]) == (None, None)


def test_the_lesson_stays_the_same_while_the_lost_game_goes_on(guest):
    game = guest.new_game(deal=1, coach=True)
    guest.post(f"{game}/batch", {"actions": LOSING})
    review = guest.get(f"{game}/review")
    assert review["lesson"] == (
        "Putting the 4 of diamonds in the last free cell lost the game. Now nothing can lift the 3"
        " of spades off the Ace of hearts. Moving the 9 of clubs onto the 10 of clubs would have"
        " kept it winnable."
    )
    assert guest.get(game)["counts"]["hints"] == 1
    guest.post(f"{game}/batch", {"actions": [{"card": "9C"}, {"card": "8C"}]})
    assert guest.get(f"{game}/review") == review
    hint = guest.post(f"{game}/hint")
    for name in "lesson", "losing_move", "better_move":
        assert hint[name] == review[name]
    assert (hint["losing_move"]["number"], hint["undos_to_winnable"]) == (2, 3)


def test_a_hint_marks_the_cards_of_its_lesson_although_others_are_stuck_by_now(api, guest):
    game = guest.new_game(deal=1, variant="freecell")
    actions = [{"card": card, "to": "cell"} for card in ("9C", "8S", "TD", "8C")]
    position = guest.post(f"{game}/batch", {"actions": actions})["position"]
    hint, plain = guest.post(f"{game}/hint"), api.post("/v1/explain", {"position": position})
    assert "nothing can lift the Jack of hearts off the Ace of hearts" in hint["lesson"]
    marked = hint["explanation"]["needed"], hint["explanation"]["blocker"]
    assert marked == ("AH", "JH") != (plain["needed"], plain["blocker"])
    assert "Ace of hearts is stuck for good under the Jack of hearts" in hint["explanation"]["text"]
    assert hint["explanation"]["frozen"] == plain["frozen"]


@pytest.mark.parametrize("start", [{"deal": 1, "coach": True}, {"puzzle": "next"}], ids=str)
def test_the_review_of_a_coached_game_that_can_be_won_gives_nothing_away(guest, start):
    game = guest.new_game(**start)
    before = guest.get(game)
    told = {name: value for name, value in guest.get(f"{game}/review").items() if value}
    assert told == {"start_verdict": "winnable", "verdict": "winnable"}
    assert guest.get(game) == before
    assert guest.refused("GET", f"{game}/analysis")["code"] == "game_not_finished"


def test_only_its_player_may_review_a_coached_game_in_play(guest):
    game = guest.new_game(deal=1, coach=True, public=True)
    assert guest.guest().refused("GET", f"{game}/review")["code"] == "not_found"


@pytest.mark.parametrize("deal", [1, 21], ids=["winnable", "lost from the start"])
def test_there_is_no_lesson_unless_a_move_lost(guest, deal):
    game = guest.new_game(deal=deal, coach=True)
    guest.post(f"{game}/moves", guest.get(game)["legal_moves"][0])
    for answer in guest.post(f"{game}/hint"), guest.get(f"{game}/review"):
        assert [answer[name] for name in ("lesson", "losing_move", "better_move")] == [None] * 3


def test_an_undo_hides_no_blunder(api, guest):
    game = guest.new_game(deal=1)
    undo, redo = {"type": "undo"}, {"type": "redo"}
    actions = [*LOSING, undo, redo, {"card": "8C"}, undo, undo, LOSING[1], undo]
    guest.post(f"{game}/batch", {"actions": actions})
    guest.win(game)
    log = guest.every(f"{game}/events")
    decisions = 0
    for before, event in pairwise(log):
        if event["type"] == "move":
            found = api.post("/v1/analysis", {"position": before["position"]})
            decisions += {each["verdict"] for each in found["next"]} == {"winnable", "unwinnable"}
    analysis = guest.get(f"{game}/analysis")
    assert (analysis["decisions"], analysis["blunders"]) == (decisions, 2)
    row = guest.get("/v1/tables/games", format="ndjson", analysis="true")
    assert (row["decisions"], row["blunders"]) == (decisions, 2)
