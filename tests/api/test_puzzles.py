"""Playing puzzles, their ratings, and the daily streak."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from seahaven_towers.puzzles import catalogue, glicko
from seahaven_towers.rules import read_board
from seahaven_towers.store import merges


def plan(player, game):
    return player.post("/v1/explain", {"position": player.get(game)["position"]})["plan"]


def losing_move(player, game):
    found = player.post("/v1/analysis", {"position": player.get(game)["position"]})
    return next(each["move"] for each in found["next"] if each["verdict"] == "unwinnable")


def solve(player, puzzle):
    game = player.new_game(puzzle=puzzle)
    return player.post(f"{game}/batch", {"actions": plan(player, game)})["puzzle"]


def fail(player, puzzle):
    return player.post(f"{player.new_game(puzzle=puzzle)}/resign")["puzzle"]


def figures(player):
    return player.get("/v1/me/stats")["puzzles"]


def test_the_catalogue_needs_no_token(api):
    hardest = api.every("/v1/puzzles", min_rating=2300, max_rating=2399, limit=50)
    wanted = [str(each.id) for each in catalogue.every() if 2300 <= each.rating <= 2399]
    assert [each["id"] for each in hardest] == wanted != []
    path = f"/v1/puzzles/{wanted[0]}"
    assert api.get(path) == hardest[0]
    assert read_board(api.send("GET", f"{path}/board.txt").text).to_dict() == hardest[0]["position"]
    assert all(api.send("GET", f"{path}/board.{kind}").is_success for kind in ("svg", "png"))
    for missing in ("/puzzles/0", "/puzzles/99999", "/puzzles/next", "/daily/2999-01-01/puzzle"):
        assert api.refused("GET", f"/v1{missing}")["code"] == "not_found"


def test_a_puzzles_game_is_coached_and_apart(guest):
    daily = guest.get("/v1/daily/today/puzzle")
    dealt = guest.post("/v1/games", {"puzzle": "daily"})
    assert dealt["puzzle"] == {
        **{name: daily[name] for name in ("id", "rating")},
        **dict.fromkeys(["result", "rating_change"]),
    }
    assert (dealt["position"], dealt["verdict"]) == (daily["position"], "winnable")
    assert (dealt["deal"], dealt["rules"]["autoplay"], dealt["ranked"]) == (None, True, False)
    other = guest.post("/v1/games", {"deal": 1})
    for wanted, game in (("true", dealt), ("false", other)):
        assert [each["id"] for each in guest.every("/v1/games", puzzle=wanted)] == [game["id"]]
    guest.win(f"/v1/games/{dealt['id']}")
    assert guest.get("/v1/me/stats")["played"] == 0
    row = guest.get("/v1/tables/games", format="ndjson", puzzle="true")
    assert (row["puzzle"], row["puzzle_result"]) == (daily["id"], "solved")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"puzzle": "1", "coach": False}, 422),
        ({"puzzle": 1, "deal": 1}, 422),
        ({"puzzle": "x"}, 404),
    ],
)
def test_bad_requests(guest, body, status):
    assert guest.refused("POST", "/v1/games", body)["status"] == status


@pytest.mark.parametrize("way", ["move", "hint", "resign", "a batch that recovers"])
def test_each_way_to_fail_is_final(guest, way):
    game = guest.new_game(puzzle="1")
    lose, win = losing_move(guest, game), plan(guest, game)
    route, body = {
        "move": ("moves", lose),
        "a batch that recovers": ("batch", {"actions": [lose, {"type": "undo"}, *win]}),
    }.get(way, (way, {}))
    answer = guest.post(f"{game}/{route}", body, key="once")
    assert guest.post(f"{game}/{route}", body, key="once") == answer
    failed = answer.get("game", answer)["puzzle"]
    if way != "resign":
        guest.post(f"{game}/restart")
        assert guest.post(f"{game}/batch", {"actions": win})["puzzle"] == failed
    assert failed["result"] == "failed"
    assert figures(guest) == {"rating": 1200 + failed["rating_change"], "solved": 0, "failed": 1}


def test_it_is_solved_at_the_move_that_gets_a_card_home(guest):
    game = guest.new_game(puzzle=2)
    results = [guest.post(f"{game}/moves", move)["puzzle"]["result"] for move in plan(guest, game)]
    assert results == [*[None] * (len(results) - 1), "solved"]


def test_only_the_first_result_is_rated_and_it_outlives_its_game(guest):
    first = solve(guest, "3")
    guest.delete(f"/v1/games/{guest.get('/v1/games')['items'][0]['id']}")
    assert fail(guest, "3") == first | {"result": "failed", "rating_change": None}
    assert figures(guest) == {"rating": 1200 + first["rating_change"], "solved": 1, "failed": 0}


def test_next_stays_until_it_has_a_result_and_so_does_its_game(bot):
    ann = bot.acting_as("ann")
    game = ann.new_game(puzzle="next", resume=True)
    waiting = ann.get(game)["puzzle"]
    assert abs(waiting["rating"] - 1200) < 50
    solve(ann, "1" if waiting["id"] != "1" else "2")
    assert ann.new_game(puzzle="next", resume=True) == game
    ann.post(f"{game}/hint")
    assert ann.new_game(puzzle=waiting["id"], resume=True) != game
    assert ann.post("/v1/games", {"puzzle": "next"})["puzzle"]["id"] != waiting["id"]


def test_requests_that_come_together_get_one_puzzle_and_add_up(guest):
    with ThreadPoolExecutor(6) as pool:
        games = list(pool.map(lambda _: guest.new_game(puzzle="next"), range(3)))
        assert len({guest.get(game)["puzzle"]["id"] for game in games}) == 1
        games += [guest.new_game(puzzle=number) for number in (4001, 4002, 4003)]
        ends = list(pool.map(lambda game: guest.post(f"{game}/resign")["puzzle"], games))
    changes = [each["rating_change"] for each in ends if each["rating_change"] is not None]
    assert len(changes) == len({each["id"] for each in ends})
    assert figures(guest) == {"rating": 1200 + sum(changes), "solved": 0, "failed": len(changes)}


@pytest.mark.parametrize("at_once", [1, 3, 50])
def test_a_merge_keeps_the_accounts_results_and_rates_all_in_order(
    guest, bot, monkeypatch, at_once
):
    monkeypatch.setattr(merges, "MOVED_AT_ONCE", at_once)
    ann = bot.acting_as("ann")
    fail(guest, "1")
    results = [(solve(guest, "2"), True), (solve(ann, "1"), True), (fail(guest, "3"), False)]
    ann.post("/v1/me/merge", {"token": guest.secret})
    strength = glicko.FIRST_STRENGTH
    for puzzle, solved in results:
        strength = glicko.after(strength, puzzle["rating"], solved)
    assert figures(ann) == {"rating": round(strength.value), "solved": 2, "failed": 1}
    assert sum(it["puzzle"]["rating_change"] is None for it in ann.every("/v1/games")) == 1
    assert fail(ann, "2")["rating_change"] is None
    ann.delete("/v1/me")
    assert figures(ann) == {"rating": 1200, "solved": 0, "failed": 0}


def test_a_puzzle_without_autoplay_is_refused(guest):
    problem = guest.refused("POST", "/v1/games", {"puzzle": 1, "rules": {"autoplay": False}})
    assert (problem["status"], list(problem["errors"])) == (422, ["rules.autoplay"])
    rules = {"sequence_moves": True, "autoplay": True}
    assert guest.post("/v1/games", {"puzzle": 1, "rules": rules})["rules"] == rules


def test_only_its_player_sees_what_a_public_puzzle_did_to_their_rating(api, guest):
    game = guest.new_game(puzzle=1, public=True)
    own = guest.post(f"{game}/resign")["puzzle"]
    assert own["rating_change"] < 0
    for other in (api, api.guest()):
        assert other.get(game)["puzzle"] == own | {"rating_change": None}


def test_a_daily_streak_counts_no_day_that_was_skipped(guest, clock):
    def streak_at(day, hour):
        clock.time = datetime(2026, 3, day, hour, 1, tzinfo=UTC)
        return tuple(guest.get("/v1/me/stats")["daily_streak"].values())

    def win(day, on):
        streak_at(on, 1)
        guest.win(guest.new_game(daily=f"2026-03-{day:02}"))

    for day in (1, 2, 3, 5):
        win(day, on=day)
    assert streak_at(5, 1) == streak_at(5, 12) == (1, 3)
    win(4, on=5)  # It is still the 4th west of Greenwich.
    assert streak_at(5, 2) == (5, 5)


def test_the_daily_streak(guest, clock):
    def streak_at(day, hour):
        clock.time = datetime(2026, 3, day, hour, tzinfo=UTC)
        return tuple(guest.get("/v1/me/stats", difficulty="easy")["daily_streak"].values())

    def win(day, on, player=guest):
        clock.time = datetime(2026, 3, on, 13, tzinfo=UTC)
        game = player.new_game(deal=player.get(f"/v1/daily/2026-03-{day:02}")["deal"])
        player.post(f"{game}/hint")
        player.win(game)
        return game

    for day in (1, 2, 3, 5):
        win(day, on=day)
    win(4, on=5)  # Too late.
    other = guest.guest()
    guest.post("/v1/games/import", other.get(f"{win(6, 6, other)}/record"), counted="true")
    assert streak_at(6, 14) == (1, 3)
    assert streak_at(7, 11) == (1, 3)  # The 6th can still be won, west of the date line.
    assert streak_at(7, 12) == (0, 3)
