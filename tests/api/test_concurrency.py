"""Concurrent requests, against a real server with two workers."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from seahaven_towers.players import applications
from tests.support.servers import Server

CLIENTS = 20


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def database_url(request, tmp_path_factory):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path_factory.mktemp('database')}/seahaven.db"
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture(scope="module")
def api(database_url, tmp_path_factory):
    directory = tmp_path_factory.mktemp("server")
    with closing(Server(directory, workers=2, database_url=database_url)) as server:
        yield server.start().api


def at_once(send):
    """The responses to `send(number)`, called by all clients at once."""
    start = threading.Barrier(CLIENTS)

    def run(number):
        start.wait()
        return send(number)

    with ThreadPoolExecutor(CLIENTS) as pool:
        return list(pool.map(run, range(CLIENTS)))


def test_of_concurrent_moves_with_one_version_one_applies(guest):
    game = guest.new_game(deal=1)
    moves = guest.get(game)["legal_moves"]
    answers = at_once(lambda n: guest.send("POST", f"{game}/moves", moves[n] | {"version": 0}))
    assert Counter(answer.status_code for answer in answers) == {200: 1, 409: 19}
    assert len(guest.every(f"{game}/events")) == 2


def test_concurrent_actions_without_a_version_all_apply_in_turn(guest):
    game = guest.new_game(deal=1)
    versions = at_once(lambda _: guest.post(f"{game}/restart")["version"])
    assert sorted(versions) == list(range(1, CLIENTS + 1))


@pytest.mark.parametrize("start", [{"deal": 1}, {"daily": "today"}], ids=str)
def test_concurrent_requests_to_resume_get_one_game(guest, start):
    answers = at_once(lambda _: guest.send("POST", "/v1/games", start | {"resume": True}))
    assert Counter(answer.status_code for answer in answers) == {201: 1, 200: 19}
    assert {answer.json()["id"] for answer in answers} == {guest.every("/v1/games")[0]["id"]}


def test_concurrent_repeats_of_one_key_have_one_effect(guest):
    created = at_once(lambda _: guest.post("/v1/games", {"deal": 1}, key="deal"))
    game = f"/v1/games/{created[0]['id']}"
    move = {"card": "6D", "version": 0}
    moved = at_once(lambda _: guest.send("POST", f"{game}/moves", move, key="move"))
    assert created == [created[0]] * CLIENTS
    assert {(answer.status_code, answer.content) for answer in moved} == {(200, moved[0].content)}
    assert sum("Idempotent-Replayed" in answer.headers for answer in moved) == CLIENTS - 1
    assert [row["version"] for row in guest.every("/v1/games")] == [1]


def test_concurrent_first_requests_make_one_player(api, database):
    bot = api.with_token(applications.create(database, "bot"))
    games = at_once(lambda _: bot.acting_as("new").post("/v1/games", {"deal": 1}))
    assert len({game["player"]["id"] for game in games}) == 1


def test_concurrent_first_moves_earn_one_first_try(guest):
    games = [guest.new_game(deal=1) for _ in range(CLIENTS)]
    ranked = at_once(lambda n: guest.post(f"{games[n]}/moves", {"card": "6D"})["ranked"])
    assert ranked.count(True) == 1


def test_erasing_a_player_in_mid_play_gives_no_server_error(guest):
    def send(number):
        method, path = ("DELETE", "/v1/me") if number == CLIENTS // 2 else ("POST", "/v1/games")
        return guest.send(method, path).status_code

    assert set(at_once(send)) <= {201, 204, 401}
    assert guest.refused("GET", "/v1/me")["code"] == "unauthenticated"


def test_of_devices_that_revoke_each_other_one_stays(api):
    for _ in range(3):
        guest = api.guest()
        devices = [api.with_token(guest.post("/v1/me/tokens")["token"]) for _ in range(CLIENTS)]
        statuses = at_once(
            lambda n, each=devices: each[n].send("DELETE", "/v1/me/tokens").status_code
        )
        assert Counter(statuses) == {204: 1, 401: CLIENTS - 1}
        assert devices[statuses.index(204)].get("/v1/me")


def test_chained_merges_lose_no_game_and_do_not_deadlock(api):
    guests = [api.guest() for _ in range(CLIENTS + 1)]
    for guest in guests:
        guest.new_game(deal=1)
    for _ in range(110):  # It takes several steps to move these.
        guests[0].new_game(deal=1)
    merges = at_once(
        lambda n: guests[n + 1].send("POST", "/v1/me/merge", {"token": guests[n].secret})
    )
    assert {each.status_code for each in merges} <= {200, 422, 503}
    for n, answer in enumerate(merges):
        if answer.status_code == 503:
            guests[n + 1].send("POST", "/v1/me/merge", {"token": guests[n].secret})
    assert len({guest.get("/v1/me")["id"] for guest in guests}) == 1
    assert len(guests[0].every("/v1/games")) == len(guests) + 110
