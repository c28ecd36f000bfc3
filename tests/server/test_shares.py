"""A caller who has used their share is delayed, but only while that spares someone else."""

import ctypes
from types import SimpleNamespace

import httpx
import pytest

from seahaven_towers.api.admission import presence, shares
from seahaven_towers.api.admission.addresses import Requester
from seahaven_towers.api.admission.heavy_work import REST_FACTOR, HeavyQueue, HeavyWork
from seahaven_towers.api.admission.presence import LATELY_SECONDS, Presence
from seahaven_towers.api.admission.shares import (
    BURST_SECONDS,
    CALLER,
    COSTLY_OF_ADDRESS,
    COSTLY_OF_CALLER,
    LONGEST_DEBT,
    ORDINARY_SECONDS,
    Demand,
    Shares,
)
from seahaven_towers.api.app import build_app
from seahaven_towers.model.refusals import Refusal
from seahaven_towers.puzzles import catalogue
from seahaven_towers.server import front
from seahaven_towers.settings import Settings
from seahaven_towers.store.working_time import add_working_time
from tests.support.api import Api
from tests.support.callers import make_slow
from tests.support.front import FrontTransport

MOVE, PICTURE = 0.002, 0.025


def guest(name, address="address:school"):
    return Requester(f"guest:{name}", address, address)


def through_a_key(name):
    return Requester(f"application:1:{name}", "application:1", "address:bot", has_key=True)


class Worker:
    """The shares of one worker, on a clock that the test moves."""

    def __init__(self):
        self.time, self.presence = 100.0, Presence((ctypes.c_double * 4096)())
        self.shares = Shares(self.presence)

    def serve(self, requester, route, cost):
        """Gives the request's delay."""
        demand = Demand(requester, route, is_one_action=route == "move")
        paid, delay = self.shares.reserve(demand)
        self.time += delay + cost
        self.shares.settle(demand, cost, paid)
        return delay

    def part_of_a_core(self, requesters, cost, *, beside=None):
        """What the requesters get in turn, once their burst is over."""
        for _ in range(2):
            began = self.time
            for number in range(1000):
                if beside:
                    self.presence.note(beside)
                self.serve(requesters[number % len(requesters)], "flood", cost)
        return 1000 * cost / (self.time - began)


@pytest.fixture
def worker(monkeypatch):
    made = Worker()
    for module in (presence, shares):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: made.time))
    return made


@pytest.mark.parametrize(
    ("guests", "cost", "share"),
    [(1, MOVE, CALLER), (1, PICTURE, COSTLY_OF_CALLER), (50, PICTURE, COSTLY_OF_ADDRESS)],
)
def test_a_flood_is_held_to_its_share_beside_another_player(worker, guests, cost, share):
    got = worker.part_of_a_core([guest(n) for n in range(guests)], cost, beside=guest("honest"))
    assert got == pytest.approx(share.of_a_core * cost / (cost - share.beyond), rel=0.02)


def test_a_caller_who_is_alone_is_never_delayed_and_owes_little_afterwards(worker):
    worker.presence.note(Requester(*["address:school"] * 3))  # As when they made their guest.
    assert worker.part_of_a_core([guest("busy")], PICTURE) == pytest.approx(1)
    worker.serve(guest("other"), "move", MOVE)
    assert 0 < worker.serve(guest("busy"), "flood", PICTURE) < 1
    worker.time += LATELY_SECONDS
    assert worker.part_of_a_core([guest("busy")], PICTURE) == pytest.approx(1)


def test_two_floods_are_not_held_back_for_each_other(worker):
    both = [guest("a", "address:a"), guest("b", "address:b")]
    delays = []
    for _ in range(200):
        claims = {each: worker.shares.reserve(Demand(each, "flood")) for each in both}
        delays.append(max(delay for _, delay in claims.values()))
        worker.time += delays[-1] + PICTURE
        for each, (paid, _) in claims.items():
            worker.shares.settle(Demand(each, "flood"), PICTURE, paid)
    assert sum(delays) < 2 * LATELY_SECONDS
    assert not any(delays[50:])


def test_a_schools_moves_and_a_keys_players_have_a_share_each(worker):
    for players, cost in (
        (map(guest, range(200)), MOVE),
        (map(through_a_key, range(200)), PICTURE),
    ):
        got = worker.part_of_a_core(list(players), cost, beside=guest("other", "address:other"))
        assert got == pytest.approx(1)


@pytest.mark.parametrize("guests", [1, 50])
def test_a_flood_from_their_address_delays_neither_a_slow_move_nor_a_cheap_page(worker, guests):
    honest = guest("honest")
    for number in range(500):
        assert worker.serve(honest, "move", 2 * ORDINARY_SECONDS) == 0
        assert worker.serve(honest, "page", MOVE) == 0
        worker.serve(guest(number % guests), "page", PICTURE)


def test_one_guests_flood_leaves_room_for_a_neighbours_costly_requests(worker):
    for number in range(500):
        worker.presence.note(guest("honest"))
        worker.serve(guest("hog"), "picture", PICTURE)
        assert number % 10 or worker.serve(guest("honest"), "picture", PICTURE) == 0


def test_requests_that_arrive_together_are_spaced_out_and_the_excess_is_refused(worker):
    worker.serve(guest("other"), "move", MOVE)
    worker.serve(guest("hog"), "picture", PICTURE)
    delays = []
    with pytest.raises(Refusal, match="share of the server's time") as refused:
        delays.extend(worker.shares.reserve(Demand(guest("hog"), "picture"))[1] for _ in range(100))
    gap = (PICTURE - ORDINARY_SECONDS) / COSTLY_OF_CALLER.of_a_core
    assert (delays[0], delays[-1] - delays[-2]) == (0, pytest.approx(gap))
    assert (refused.value.code, refused.value.retry_after) == ("rate_limited", 1)
    assert worker.serve(guest("neighbour"), "picture", PICTURE) == 0


def test_one_request_leaves_only_a_few_seconds_of_debt(worker):
    worker.serve(guest("unlucky"), "standings", 60)
    worker.serve(guest("other"), "move", MOVE)
    assert worker.serve(guest("unlucky"), "move", MOVE) <= LONGEST_DEBT - BURST_SECONDS


@pytest.mark.usefixtures("only_added_time")
@pytest.mark.parametrize("is_alone", [True, False])
def test_the_heavy_queue_rests_only_for_someone_else(monkeypatch, is_alone):
    present, rests = Presence((ctypes.c_double * 4096)()), []
    present.note(guest("hog" if is_alone else "other"))
    clock = SimpleNamespace(monotonic=lambda: 0, sleep=rests.append)
    monkeypatch.setattr("seahaven_towers.api.admission.heavy_work.time", clock)
    work = HeavyWork(HeavyQueue(present), lambda: None, writes=False)
    for _ in range(2):
        work.acquire(guest("hog"))
        add_working_time(0.125)
        work.release()
    assert rests == ([] if is_alone else [pytest.approx(REST_FACTOR * 0.125)])


@pytest.mark.usefixtures("only_added_time")
def test_a_route_that_says_nothing_of_its_cost_is_delayed_and_runs_once(
    open_database, sqlite_url, monkeypatch, capsys
):
    async def wait_no_time(_tasks, timeout):
        delays.append(timeout)

    transport, delays = FrontTransport(limited=True), []
    transport.app = build_app(Settings(), open_database(sqlite_url))
    api = Api(httpx.Client(transport=transport, base_url="http://127.0.0.1"))
    player, runs = api.guest(), make_slow(monkeypatch, catalogue, "page", 0.1)
    monkeypatch.setattr(front.asyncio, "wait", wait_no_time)
    monkeypatch.setattr(presence, "LATELY_SECONDS", 600)
    monkeypatch.setattr(shares, "time", SimpleNamespace(monotonic=lambda: 0))
    for _ in range(6):
        api.get("/v1/puzzles")
    assert delays == []
    player.new_game(deal=1)
    for _ in range(2):
        assert api.get("/v1/puzzles", limit=1)["items"][0]["id"] == "1"
        player.get("/v1/me")
    assert (len(delays), len(runs)) == (2, 8)
    assert capsys.readouterr().err.count('"route":"/v1/puzzles"') == 8
