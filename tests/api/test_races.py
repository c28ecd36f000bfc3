"""Requests that race, against a real server with two workers."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from seahaven_towers.players import applications

RACERS = 20


@pytest.fixture
def api(new_server, database_url):
    return new_server(workers=2, database_url=database_url).start().api


def race(send):
    """The responses to `send(number)`, called by all racers at once."""
    start = threading.Barrier(RACERS)

    def run(number):
        start.wait()
        return send(number)

    with ThreadPoolExecutor(RACERS) as pool:
        return list(pool.map(run, range(RACERS)))


def test_of_racing_moves_with_one_version_one_applies(guest):
    game = guest.new_game(deal=1)
    moves = guest.get(game)["legal_moves"]
    answers = race(lambda n: guest.send("POST", f"{game}/moves", moves[n] | {"version": 0}))
    assert Counter(answer.status_code for answer in answers) == {200: 1, 409: 19}
    assert len(guest.every(f"{game}/events")) == 2


def test_racing_actions_without_a_version_all_apply_in_turn(guest):
    game = guest.new_game(deal=1)
    versions = race(lambda _: guest.post(f"{game}/restart")["version"])
    assert sorted(versions) == list(range(1, RACERS + 1))


def test_racing_repeats_of_one_key_have_one_effect(guest):
    created = race(lambda _: guest.post("/v1/games", {"deal": 1}, key="deal"))
    game = f"/v1/games/{created[0]['id']}"
    move = {"card": "6D", "version": 0}
    moved = race(lambda _: guest.send("POST", f"{game}/moves", move, key="move"))
    assert created == [created[0]] * RACERS
    assert {(answer.status_code, answer.content) for answer in moved} == {(200, moved[0].content)}
    assert sum("Idempotent-Replayed" in answer.headers for answer in moved) == RACERS - 1
    assert [row["version"] for row in guest.every("/v1/games")] == [1]


def test_racing_first_requests_make_one_player(api, database):
    bot = api.with_token(applications.create(database, "bot"))
    games = race(lambda _: bot.acting_as("new").post("/v1/games", {"deal": 1}))
    assert len({game["player"]["id"] for game in games}) == 1


def test_racing_first_moves_earn_one_first_try(guest):
    games = [guest.new_game(deal=1) for _ in range(RACERS)]
    ranked = race(lambda n: guest.post(f"{games[n]}/moves", {"card": "6D"})["ranked"])
    assert ranked.count(True) == 1


def test_erasing_a_player_in_mid_play_gives_no_server_error(guest):
    def send(number):
        method, path = ("DELETE", "/v1/me") if number == RACERS // 2 else ("POST", "/v1/games")
        return guest.send(method, path).status_code

    assert set(race(send)) <= {201, 204, 401}
    assert guest.refused("GET", "/v1/me")["code"] == "unauthenticated"
