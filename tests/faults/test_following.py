"""The feed's promise, and merges, under a busy crowd and `kill -9`."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from sqlalchemy import func, select

from seahaven_towers.players import applications
from seahaven_towers.store.schema import games, players
from tests.support.audit import check_integrity
from tests.support.mirror import Mirror
from tests.support.services import wait_until
from tests.support.users import AnyNode, BusyUsers


@pytest.fixture
def nodes(new_server, database_url):
    """Two nodes on PostgreSQL, and one with two workers on SQLite."""
    workers = [2] if database_url.startswith("sqlite") else [1, 1]
    started = [new_server(workers=n, database_url=database_url).start(wait=False) for n in workers]
    for node in started:
        node.wait_until_up()
    return started


@pytest.fixture
def key(nodes, database):
    return applications.create(database, "bot")


def test_a_follower_ends_with_exactly_what_history_lists(nodes, key, database_url, rounds):
    mirror, stopping = Mirror(AnyNode(nodes).with_token(key)), threading.Event()

    def follow():
        while not stopping.is_set():
            mirror.read_page(limit=3, wait=1)

    with ThreadPoolExecutor(1) as pool:
        following = pool.submit(follow)
        try:
            with BusyUsers(nodes, key) as users:
                for number in rounds(2, 20):
                    users.wait_for(100)
                    nodes[number % len(nodes)].kill()
                    nodes[number % len(nodes)].start()
                users.wait_for_every_kind()
        finally:
            stopping.set()
        following.result()
    assert mirror.games, "the follower kept up while the crowd played"
    mirror.check()
    check_integrity(database_url)
    print(users.done)


def guest_with_tries(api, deals):
    """Two games of each deal, of which the first has taken the try."""
    guest = api.guest()
    for deal in deals:
        first = guest.post("/v1/games", {"deal": deal})
        guest.post(f"/v1/games/{first['id']}/moves", first["legal_moves"][0])
        guest.new_game(deal=deal)
    return guest


def check_one_try_a_deal(player):
    rows = player.every("/v1/games")
    played = {row["deal"] for row in rows if row["counts"]["total_moves"]}
    ranked = [row["deal"] for row in rows if row["ranked"] and row["deal"] in played]
    assert sorted(ranked) == sorted(played)


def test_a_merge_races_with_the_guests_play_and_another_merge(nodes, key):
    api = nodes[0].api
    guest = guest_with_tries(api, range(1, 61))
    targets = [nodes[-n].api.with_token(key, f"target-{n}") for n in range(2)]
    games = {row["id"] for row in guest.every("/v1/games")}

    def play(player, deals):
        for deal in deals:
            dealt = player.send("POST", "/v1/games", {"deal": deal})
            if dealt.status_code == 401:
                return
            games.add(dealt.json()["id"])
            move = dealt.json()["legal_moves"][0]
            moved = player.send("POST", f"{dealt.headers['Location']}/moves", move)
            assert moved.status_code in (200, 401)

    with ThreadPoolExecutor(5) as pool:
        players = [pool.submit(play, guest, range(61, 2000))]
        players += [pool.submit(play, target, range(60, 40, -1)) for target in targets]
        wait_until(lambda: len(games) > 125, "play to begin")
        body = {"token": guest.secret}
        merges = [pool.submit(target.send, "POST", "/v1/me/merge", body) for target in targets]
    assert [player.result() for player in players] == [None] * 3
    assert sorted(merge.result().status_code for merge in merges) == [200, 422]
    assert {row["id"] for row in api.with_token(key).every("/v1/games")} == games
    assert sorted(len(target.every("/v1/games")) for target in targets) == [20, len(games) - 20]
    for target in targets:
        check_one_try_a_deal(target)


def test_two_guests_who_merge_each_other_leave_one_with_everything(nodes):
    for _ in range(10):
        pair = [guest_with_tries(nodes[-n].api, [1]) for n in range(2)]
        with ThreadPoolExecutor(2) as pool:
            merges = [
                pool.submit(target.send, "POST", "/v1/me/merge", {"token": guest.secret})
                for target, guest in (pair, pair[::-1])
            ]
        statuses = [merge.result().status_code for merge in merges]
        assert sorted(statuses) in ([200, 503], [200, 422])
        assert [len(each.every("/v1/games")) for each in pair] == [4, 4]
        check_one_try_a_deal(pair[statuses.index(200)])


@pytest.mark.slow
def test_a_merge_that_a_crash_cuts_off_is_finished_by_repeating_it(nodes, key, database):
    node = nodes[0]
    guest, target = guest_with_tries(node.api, range(1, 301)), node.api.with_token(key, "target")
    target.post("/v1/me/merge", {"token": guest_with_tries(node.api, range(1, 11)).secret})
    mirror, body = Mirror(target), {"token": guest.secret}
    mirror.check()

    def crash_once_games_have_moved(connection):
        """With the target locked, so that the merge gets no further meanwhile."""
        is_target = players.c.external_id == "target"
        owner = connection.scalar(select(players.c.id).where(is_target).with_for_update())
        if begun := connection.scalar(select(func.count()).where(games.c.player_id == owner)) > 20:
            node.kill()
        return begun

    with ThreadPoolExecutor(1) as pool:
        merging = pool.submit(target.post, "/v1/me/merge", body)
        while not database.write(crash_once_games_have_moved):
            assert not merging.done(), merging.result()
        with suppress(httpx.TransportError):
            pytest.fail(f"the merge ended before the crash: {merging.result()}")
    node.start()
    assert 20 < len(target.every("/v1/games")) < 620
    assert node.api.guest().refused("POST", "/v1/me/merge", body)["status"] == 422
    assert target.post("/v1/me/merge", body) == {"games": 600}
    mirror.check()
    assert len(mirror.games) == 620
    check_one_try_a_deal(target)
