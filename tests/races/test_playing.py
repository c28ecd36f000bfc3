"""A race's games, its rows and its secret."""

import json

from tests.support.races import OPEN, cards_home, deal, id_of, new_race, rows, send_a_card_home


def test_everyone_deals_one_game_of_the_same_deal_under_the_races_rules(ann, bob):
    race = new_race(ann, **OPEN, difficulty="hard", rules={"sequence_moves": True})
    body = {"race": id_of(race)}
    first, again, rival = (each.send("POST", "/v1/games", body) for each in (ann, ann, bob))
    assert [answer.status_code for answer in (first, again, rival)] == [201, 200, 201]
    assert again.json() == first.json()
    for game in (first.json(), rival.json()):
        assert (game["deal"], game["race"]) == (first.json()["deal"], id_of(race))
        assert (game["difficulty"], game["rules"]["sequence_moves"]) == ("hard", True)
    assert "rules" in ann.refused("POST", "/v1/games", body | {"rules": {}})["errors"]
    assert "race" not in ann.get(f"{first.headers['Location']}/record")


def test_nothing_gives_the_deal_away_until_the_race_is_finished(api, ann, bob, cat, clock):
    race = new_race(ann, bob, **OPEN)
    game = deal(ann, race, public=True)
    number = ann.win(game)["deal"]
    parts = ("", "/events", "/events/0", "/moves", "/board.txt", "/board.png", "/record", "/review")
    for viewer in (bob, cat, api):
        for part in parts:
            assert viewer.send("GET", game + part).status_code in (401, 404)
    for viewer in (bob, cat):
        paths = (race, f"{race}/entrants", "/v1/races", "/v1/games", "/v1/changes")
        seen = json.dumps([viewer.get(path) for path in paths])
        assert number not in seen
        assert id_of(game) not in seen
    assert (ann.get(race)["deal"], ann.get(race)["par"]) == (None, None)

    clock.advance(600)
    over = cat.get(race)
    assert (over["deal"], over["par"]) == (number, cat.get(f"/v1/deals/{number}/par")["par"])
    assert over["leaders"][0]["game"] == id_of(game)
    assert api.get(game)["status"] == "won"


def test_afterwards_only_entrants_read_each_others_private_games(ann, bob, cat, clock):
    race = new_race(ann, bob, **OPEN)
    game = deal(ann, race, metadata={"mine": "yes"})
    clock.advance(600)
    assert "metadata" not in bob.get(game)
    assert bob.every(f"{game}/events")
    assert cat.refused("GET", game)["code"] == "not_found"
    assert bob.refused("POST", f"{game}/resign")["code"] == "not_found"


def test_a_row_stops_at_its_deadline_and_the_game_goes_on(ann, clock):
    race = new_race(ann, **OPEN, time_limit=60, duration=600)
    game = deal(ann, race)
    home = send_a_card_home(ann, game)
    clock.advance(59.999)
    assert ann.refused("POST", f"{game}/hint")["code"] == "race_running"
    assert rows(ann, race, "state", "cards_home") == [("Ann", "playing", home)]
    clock.advance(0.001)
    assert ann.post(f"{game}/hint")["move"]
    assert ann.post(f"{game}/batch", {"actions": ann.solution(game)})["status"] == "won"
    assert rows(ann, race, "state", "cards_home", "seconds") == [("Ann", "timed_out", home, None)]


def test_undo_and_restart_move_the_row_back_and_a_batch_is_timed(ann, clock):
    race = new_race(ann, **OPEN)
    game = deal(ann, race)
    for action in ("undo", "restart"):
        home = send_a_card_home(ann, game)
        after = cards_home(ann.post(f"{game}/{action}"))
        assert ann.get(race)["me"]["cards_home"] == after < home
    clock.advance(12.5)
    won = ann.post(f"{game}/batch", {"actions": ann.solution(game)})
    assert rows(ann, race, "seconds", "card_moves") == [("Ann", 12.5, won["counts"]["card_moves"])]


def test_deleting_a_game_resigns_its_row_and_leaves_a_result(ann, bob):
    race = new_race(ann, bob, **OPEN, max_entrants=2)
    won, left = deal(ann, race), deal(bob, race)
    ann.win(won)
    ann.delete(won)
    bob.delete(left)
    assert rows(ann, race, "state", "game") == [("Ann", "won", None), ("Bob", "resigned", None)]
    assert ann.get(race)["status"] == "finished"
    assert ann.refused("POST", "/v1/games", {"race": id_of(race)})["code"] == "not_found"


def test_the_feed_shows_a_races_games_and_nothing_more(bot):
    race, player = new_race(bot, **OPEN), bot.acting_as("ann")
    deal(player, race)
    for follower in (bot, player):
        [item] = follower.get("/v1/changes")["items"]
        assert item["game"]["race"] == id_of(race)
