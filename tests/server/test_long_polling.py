"""Requests with `wait`, against real servers."""

import json
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from seahaven_towers.api.admission.long_polling import MOST_LONG_POLLS
from seahaven_towers.players import applications
from tests.support.services import wait_until
from tests.support.waiters import answer_on, waiting_requests

pytestmark = pytest.mark.slow

MOVE = {"card": "6D"}


@pytest.fixture
def server(new_server, sqlite_url):
    return new_server(database_url=sqlite_url).start()


def held_through(action, client, path, wait=20, **query):
    """The answer to a request that was waiting when `action` ran, and came before its time."""
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(client.send, "GET", path, wait=wait, **query)
        time.sleep(0.3)
        assert not waiting.done()
        action()
        return waiting.result(10)


def test_a_move_reaches_watchers_on_every_worker_and_node(new_server, database_url, open_database):
    first = new_server(database_url=database_url, workers=2).start()
    second = new_server(database_url=database_url).start()
    key = applications.create(open_database(database_url), "bot")
    player = second.api.with_token(key, "player")
    game = player.new_game(deal=1, public=True)

    def restart():
        player.post(f"{game}/restart")

    with first.client_of_each_worker() as clients:
        for client in clients:
            after = player.get(game)["version"]
            events = held_through(restart, client, f"{game}/events", after=after).json()["items"]
            assert [event["version"] for event in events] == [after + 1]
            for follower in (client.with_token(key), client.with_token(key, "player")):
                [item] = held_through(restart, follower, "/v1/changes", cursor="now").json()[
                    "items"
                ]
                assert item["game"]["version"] == player.get(game)["version"]


def test_a_player_who_is_yet_to_be_made_can_be_waited_for(server, open_database, sqlite_url):
    newcomer = server.api.with_token(applications.create(open_database(sqlite_url), "bot"), "new")
    assert len(held_through(newcomer.new_game, newcomer, "/v1/changes").json()["items"]) == 1


def test_another_change_does_not_end_a_wait_and_it_is_counted_and_logged_once(new_server):
    server = new_server(rate_limit="7/hour").start()
    guest, other = server.api.guest(), server.api.guest()
    game = guest.new_game(deal=1)

    def no_event():
        other.new_game()
        for public in (True, False, True, False):
            guest.patch(game, {"public": public})
            time.sleep(0.1)

    answer = held_through(no_event, guest, f"{game}/events", after=0, wait=2)
    assert (answer.json()["items"], answer.elapsed.total_seconds() >= 2) == ([], True)
    assert [guest.send("GET", game).status_code for _ in range(2)] == [200, 429]
    assert [line["route"] for line in server.logged_requests()].count("/v1/games/{id}/events") == 1


def test_what_is_there_and_a_finished_game_are_not_waited_on(server):
    guest = server.api.guest()
    game = guest.new_game(deal=1)
    guest.post(f"{game}/resign")
    server.api.http.timeout = 10
    assert len(guest.get("/v1/changes", wait=30)["items"]) == 1
    assert len(guest.get(f"{game}/events", after=0, wait=30)["items"]) == 1
    assert guest.get(f"{game}/events", after=1, wait=30)["items"] == []


def test_access_that_ends_during_a_wait_gives_nothing_away(server):
    owner = server.api.guest()
    game = owner.new_game(deal=1, public=True)

    def outcome(client, path, change, **query):
        def change_and_play():
            change()
            owner.send("POST", f"{game}/restart")

        after = {} if query else {"after": owner.get(game)["version"]}
        return held_through(change_and_play, client, path, **query, **after).status_code

    def second_device():
        return server.api.with_token(owner.post("/v1/me/tokens")["token"])

    def revoke():
        owner.delete("/v1/me/tokens")

    events = f"{game}/events"
    assert outcome(server.api, events, lambda: owner.patch(game, {"public": False})) == 404
    assert outcome(second_device(), events, revoke) == 401
    assert outcome(second_device(), "/v1/changes", revoke, cursor="now") == 401
    assert held_through(revoke, second_device(), "/v1/changes", 1, cursor="now").status_code == 401
    assert outcome(owner, events, lambda: owner.delete(game)) == 404


def test_waiting_holds_no_thread_and_shutdown_answers_all(server):
    guest = server.api.guest()
    game = guest.new_game(deal=1)
    quiet = guest.new_game(deal=2)
    with (
        waiting_requests(server.port, [(f"{game}/events?after=0", guest)] * 200) as watchers,
        waiting_requests(server.port, [(f"{quiet}/events?after=0", guest)] * 300) as idlers,
    ):
        guest.get(game)
        guest.post(f"{game}/moves", MOVE)
        assert {len(json.loads(answer_on(each).read())["items"]) for each in watchers} == {1}
        server.process.send_signal(signal.SIGTERM)
        assert {json.loads(answer_on(each).read())["items"] == [] for each in idlers} == {True}
    assert server.process.wait(20) == 0


def test_one_caller_may_hold_only_so_many_and_a_key_more(new_server, sqlite_url, open_database):
    server = new_server(database_url=sqlite_url, rate_limit=None).start()
    guest, most = server.api.guest(), MOST_LONG_POLLS["caller"]
    bot = server.api.with_token(applications.create(open_database(sqlite_url), "bot"), "user")

    def statuses(client):
        with waiting_requests(server.port, [("/v1/changes?limit=1", client)] * (most + 5)) as held:
            server.api.guest().get("/v1/changes", wait=2)  # Time for them all to arrive.
            client.new_game()
            return Counter(answer_on(each).status for each in held)

    assert statuses(guest) == {200: most, 429: 5}
    assert statuses(bot) == {200: most + 5}
    with waiting_requests(server.port, [("/v1/changes?cursor=now", guest)] * most):
        server.api.guest().get("/v1/changes", wait=2)
        assert guest.refused("GET", "/v1/changes", cursor="now", wait=1)["code"] == "rate_limited"
    wait_until(lambda: guest.send("GET", "/v1/changes", cursor="now", wait=1).is_success, "room")


def test_waiting_outlasts_a_restart_of_the_database(new_server, postgresql):
    guest = new_server(database_url=postgresql.new_database()).start().api.guest()

    def restart_and_deal():
        with postgresql.stopped():
            time.sleep(0.2)
        wait_until(lambda: guest.send("POST", "/v1/games", key="once").is_success, "the database")

    assert len(held_through(restart_and_deal, guest, "/v1/changes").json()["items"]) == 1
