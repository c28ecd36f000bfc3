"""Watching a race, and its edges under real concurrency, on two servers with one database."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial
from itertools import cycle

import pytest

from seahaven_towers.players import applications
from seahaven_towers.store import database_at
from tests.support.races import OPEN, deal, id_of, new_race, row_path, rows, send_a_card_home
from tests.support.servers import Server

pytestmark = pytest.mark.slow

ROUNDS = range(5)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def cluster(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("nodes")
    url = f"sqlite:///{directory}/seahaven.db"
    if request.param == "postgresql":
        url = request.getfixturevalue("postgresql").new_database()
    with ExitStack() as stack:
        nodes = [stack.enter_context(closing(Server(directory, database_url=url))) for _ in "ab"]
        for node in nodes:
            node.start()
        yield nodes, applications.create(stack.enter_context(closing(database_at(url))), "bot")
        assert not any("Traceback" in node.log.read_text() for node in nodes)


@pytest.fixture
def guests(cluster):
    """Makes guests, on each node in turn."""
    nodes = cycle(cluster[0])
    return lambda count: [next(nodes).api.guest(name=str(number)) for number in range(count)]


@pytest.fixture
def on_each_node(cluster):
    return lambda player: [node.api.with_token(player.secret) for node in cluster[0]]


def at_once(*calls):
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def statuses(answers):
    return Counter(answer.status_code for answer in answers)


def watch(viewer, race, action=lambda: None, wait=20):
    """The answer to a watcher who was waiting when `action` ran."""
    unchanged = {"If-None-Match": viewer.send("GET", race).headers["ETag"]}
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(viewer.send, "GET", race, headers=unchanged, wait=wait)
        time.sleep(0.5)
        assert not waiting.done()
        action()
        return waiting.result(10)


def test_a_watcher_on_another_node_sees_each_kind_of_change(guests):
    ann, bob, cat = guests(3)
    race = new_race(ann, bob, **OPEN)
    assert watch(bob, race, lambda: cat.post(f"{race}/entrants")).json()["entrant_count"] == 3
    assert watch(bob, race, lambda: deal(ann, race)).json()["leaders"][0]["state"] == "playing"
    game = deal(ann, race)
    before = ann.get(race)["me"]["cards_home"]
    moved = watch(bob, race, lambda: send_a_card_home(ann, game)).json()
    assert moved["leaders"][0]["cards_home"] > before
    assert (
        watch(bob, race, lambda: ann.patch("/v1/me", {"name": "A"})).json()["host"]["name"] == "A"
    )
    assert watch(bob, race, lambda: ann.delete(game)).json()["leaders"][0]["state"] == "resigned"
    assert watch(bob, race, lambda: cat.delete("/v1/me")).json()["entrant_count"] == 2
    cancelled = new_race(ann)
    assert watch(bob, cancelled, lambda: ann.delete(cancelled)).status_code == 404


def test_the_clock_alone_wakes_a_watcher(guests):
    ann, bob = guests(2)
    race = new_race(ann, bob, time_limit=2, duration=5)
    ann.post(f"{race}/start")
    assert watch(bob, race).json()["status"] == "running"
    deal(ann, race)
    assert watch(bob, race).json()["leaders"][0]["state"] == "timed_out"
    assert watch(bob, race).json()["status"] == "finished"
    unchanged = watch(bob, race, wait=1)
    assert unchanged.status_code == 304
    assert int(unchanged.headers["Seahaven-Time"]) / 1000 == pytest.approx(time.time(), abs=2)


def test_a_burst_of_changes_wakes_a_watcher_far_less_often(guests):
    ann, bob = guests(2)
    race, changes = new_race(ann, bob), 40
    with ThreadPoolExecutor(1) as pool:
        answer, answers = bob.send("GET", race), 0
        pool.submit(lambda: [ann.patch("/v1/me", {"name": f"n{n}"}) for n in range(changes + 1)])
        while answer.json()["host"]["name"] != f"n{changes}":
            answer = bob.send(
                "GET", race, headers={"If-None-Match": answer.headers["ETag"]}, wait=9
            )
            answers += 1
    assert answers < changes / 2


def test_the_last_places_go_to_as_many_as_there_are(guests):
    host, *others = guests(9)
    for _ in ROUNDS:
        race = new_race(host, **OPEN, max_entrants=3)
        ways = cycle([(f"{race}/entrants", None), ("/v1/games", {"race": id_of(race)})] * 2)
        answers = at_once(*(partial(other.send, "POST", *next(ways)) for other in others))
        assert statuses(answers) == {201: 2, 409: 6}
        assert host.get(race)["entrant_count"] == len(rows(host, race)) == 3


def test_two_deals_by_one_player_give_one_game(guests, on_each_node):
    host, player = guests(2)
    for _ in ROUNDS:
        body = {"race": id_of(new_race(host, **OPEN))}
        devices = on_each_node(player) * 2
        answers = at_once(*(partial(device.send, "POST", "/v1/games", body) for device in devices))
        assert statuses(answers) == {201: 1, 200: 3}
        assert len({answer.json()["id"] for answer in answers}) == 1
    assert len(player.every("/v1/games")) == len(ROUNDS)


def test_wins_at_the_deadline_never_change_a_result_that_was_read(guests):
    reader, *players = guests(9)
    race = new_race(players[0], **OPEN, time_limit=3)
    games = [deal(player, race) for player in players]
    moves = players[0].solution(games[0])
    ends_at = datetime.fromisoformat(reader.get(race)["ends_at"])

    def win(number):
        time.sleep(max(0, ends_at.timestamp() - time.time() + (number - 6) * 0.012))
        return players[number].post(f"{games[number]}/batch", {"actions": moves})

    def first_result():
        while (seen := reader.get(race))["status"] != "finished":
            pass
        return seen

    result, *won = at_once(first_result, *(partial(win, number) for number in range(len(players))))
    assert reader.get(race) == result
    in_time = {game["id"] for game in won if datetime.fromisoformat(game["finished_at"]) < ends_at}
    assert {row["game"] for row in result["leaders"] if row["state"] == "won"} == in_time


def test_a_start_against_the_hosts_leaving(guests, on_each_node):
    host, other = guests(2)
    for _ in ROUNDS:
        race, (first, second) = new_race(host, other), on_each_node(host)
        leaving = partial(second.send, "DELETE", row_path(race, host))
        started, left = at_once(partial(first.send, "POST", f"{race}/start"), leaving)
        after = other.get(race)
        assert (left.status_code, after["host"]["name"], after["entrant_count"]) == (204, "1", 1)
        assert started.status_code == (200 if after["starts_at"] else 403)


def test_rematches_that_are_asked_for_together_are_one(guests):
    players = guests(4)
    for _ in ROUNDS:
        race = new_race(*players, **OPEN, max_entrants=4)
        for player in players:
            player.post(f"{deal(player, race)}/resign")
        body = {"rematch_of": id_of(race)}
        answers = at_once(*(partial(each.send, "POST", "/v1/races", body) for each in players))
        assert statuses(answers) == {201: 1, 200: 3}
        [rematch] = {answer.headers["Location"] for answer in answers}
        assert len(rows(players[0], rematch)) == 4


def test_an_erasure_and_merges_in_mid_race(guests, on_each_node):
    for _ in ROUNDS:
        players = erased, merged, doubled, stays = guests(4)
        [newcomer] = guests(1)
        race = new_race(*players, **OPEN)
        games = [deal(player, race) for player in players]
        batch = {"actions": stays.solution(games[-1])}
        answers = at_once(
            partial(erased.send, "DELETE", "/v1/me"),
            partial(newcomer.send, "POST", "/v1/me/merge", {"token": merged.secret}),
            partial(stays.send, "POST", "/v1/me/merge", {"token": doubled.secret}),
            *(
                partial(on_each_node(player)[1].send, "POST", f"{game}/batch", batch)
                for player, game in zip(players, games, strict=True)
            ),
        )
        assert all(answer.is_success for answer in answers[:3])
        assert statuses(answers[3:]).keys() <= {200, 401, 404, 503}
        assert stays.get(race)["entrant_count"] == len(rows(stays, race)) == 2
        for player, game in ((newcomer, games[1]), (stays, games[3])):
            row = player.get(race)["me"]
            assert (row["game"], row["state"]) == (id_of(game), player.get(game)["status"])


def test_hiding_in_mid_race_leaves_the_result_as_it_is(cluster):
    first, second = (node.api.with_token(cluster[1]) for node in cluster[0])
    for number in ROUNDS:
        race, player = new_race(first, **OPEN, max_entrants=1), second.acting_as(str(number))
        game, path = deal(player, race), f"/v1/players/{player.get('/v1/me')['id']}"
        at_once(partial(player.win, game), partial(first.patch, path, {"hidden": True}))
        assert (first.get(race)["status"], rows(first, race)) == ("finished", [])
        assert rows(player, race, "state") == [(None, "won")]


def test_a_restart_in_mid_race_changes_nothing(cluster, guests):
    ann, bob = guests(2)
    race = new_race(ann, bob, **OPEN)
    send_a_card_home(ann, deal(ann, race))
    before = ann.get(race)
    cluster[0][0].kill()
    cluster[0][0].start()
    assert ann.get(race) == before
