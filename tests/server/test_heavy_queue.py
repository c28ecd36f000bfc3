"""The queue for heavy work and the thread pool, with the front in this process."""

import ctypes
import gc
import os
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from seahaven_towers.accounts import holdings
from seahaven_towers.api import parsing
from seahaven_towers.api.admission import heavy_work, limits, usage
from seahaven_towers.api.admission.addresses import Requester
from seahaven_towers.api.admission.heavy_work import MOST_HEAVY, ClientGone, HeavyQueue, HeavyWork
from seahaven_towers.api.admission.presence import Presence
from seahaven_towers.model.refusals import Refusal
from seahaven_towers.records import imports
from seahaven_towers.server import exchange
from seahaven_towers.tables import rows
from tests.support.callers import limit_quick_searches, once_before
from tests.support.hogs import TO_AND_FRO, long_record
from tests.support.services import wait_until

HEAVY_BATCH = {"actions": TO_AND_FRO * 110}


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def api(open_api, database, monkeypatch):
    monkeypatch.setattr(usage, "HEAVY_BODY_BYTES", 2000)
    return open_api(database, front=True)


@pytest.fixture
def busy(api, monkeypatch):
    """Keeps the queue busy with another guest's import, and counts the requests that reach it."""

    class Busy:
        arrivals, ended, pool = 0, threading.Event(), ThreadPoolExecutor(12)

        def start(self, client, *request):
            before, sent = self.arrivals, self.pool.submit(client.send, *request)
            wait_until(lambda: self.arrivals > before, "the request to queue")
            return sent

    def counted(*arguments):
        busy.arrivals += 1
        return acquire(*arguments)

    busy, acquire, other = Busy(), HeavyQueue.acquire, api.guest()
    record = long_record(other, events=220)
    monkeypatch.setattr(HeavyQueue, "acquire", counted)
    once_before(monkeypatch, imports, "replay", lambda: busy.ended.wait(30))
    with busy.pool:
        busy.start(other, "POST", "/v1/games/import", record)
        yield busy
        busy.ended.set()


def test_callers_are_served_round_robin_however_much_one_has_queued(monkeypatch):
    queue, order, arrived = HeavyQueue(None), [], threading.Semaphore(0)
    wake_first = queue._wake_first
    queue.acquire("hog", threading.Event())
    monkeypatch.setattr(queue, "_wake_first", lambda: (wake_first(), arrived.release()))

    def work(caller):
        queue.acquire(caller, threading.Event())
        order.append(caller)
        queue.release(caller)

    with ThreadPoolExecutor(4) as pool:
        for caller in ("hog", "hog", "a", "b"):
            pool.submit(work, caller)
            arrived.acquire()
        queue.release("hog")
    assert order == ["a", "b", "hog", "hog"]


@pytest.mark.parametrize("limited", [True, False])
def test_the_extra_threads_are_bounded_for_a_caller_a_group_and_all(limited):
    queue = HeavyQueue(Presence((ctypes.c_double * 8)()) if limited else None)
    left_the_pool, admitted = [], []

    def extra_threads(names):
        before = len(left_the_pool)
        for caller, group in names:
            work = HeavyWork(queue, lambda: left_the_pool.append(1), writes=False)
            with suppress(Refusal):
                work.acquire(Requester(caller, group, group))
                work.release()
                admitted.append(work)
        return len(left_the_pool) - before

    assert extra_threads([("hog", "a")] * 200) == MOST_HEAVY["caller"]
    assert extra_threads((f"b{n}", "b") for n in range(200)) == MOST_HEAVY["group"]
    extra_threads((f"c{n}", f"c{n}") for n in range(200))
    assert len(left_the_pool) == MOST_HEAVY["all"]
    assert len(admitted) == (MOST_HEAVY["all"] if limited else 600)
    admitted[0].close()
    assert extra_threads([("hog", "a")] * 200) == 1


def test_a_write_that_has_begun_is_not_refused_by_a_full_queue():
    queue, hog = HeavyQueue(Presence((ctypes.c_double * 8)())), Requester("a", "a", "a")
    for _ in range(MOST_HEAVY["caller"]):
        queue.slots.reserve({"caller": hog.who})
    assert not HeavyWork(queue, lambda: None, writes=True).acquire(hog, has_begun=True)
    with pytest.raises(Refusal):
        HeavyWork(queue, lambda: None, writes=False).acquire(hog, has_begun=True)


@pytest.mark.parametrize("writes", [False, True])
def test_only_a_write_that_has_begun_goes_on_without_its_client(writes):
    queue, requester = HeavyQueue(None), Requester("a", "a", "a")
    work = HeavyWork(queue, lambda: None, writes=writes)
    work.acquire(requester)
    work.release()
    work.abandon()
    with suppress(ClientGone):
        work.acquire(requester)
    assert work.running == writes
    work.release()


@pytest.mark.parametrize("analysis", [False, True])
def test_a_table_holds_no_rows_while_it_waits(api, monkeypatch, analysis):
    def count_rows(*arguments):
        held.append(sum(type(each) is rows.GameRow for each in gc.get_objects()))
        return acquire(*arguments)

    guest, held, acquire = api.guest(), [], HeavyQueue.acquire
    for _ in range(5):
        guest.new_game(deal=1)
    for limit in ("GAMES_AT_ONCE", "ANALYSED_AT_ONCE"):
        monkeypatch.setattr(rows, limit, 2)
    monkeypatch.setattr(exchange, "PIECE_BYTES", 1)
    monkeypatch.setattr(HeavyQueue, "acquire", count_rows)
    assert len(guest.send("GET", "/v1/tables/games", analysis=analysis).text.splitlines()) == 6
    assert held == [held[0]] * 4


def test_a_short_search_does_not_wait_behind_heavy_work(api, busy):
    before = busy.arrivals
    assert api.guest().post("/v1/solve", {"deal": 1})["verdict"] == "winnable"
    assert busy.arrivals == before


def test_rating_a_hard_deal_is_heavy_work(api, busy, monkeypatch):
    guest = api.guest()
    record = guest.get(f"{guest.new_game(deal=617, variant='freecell')}/record")
    limit_quick_searches(monkeypatch, 5)
    sent = [
        busy.start(guest, "GET", "/v1/deals/617?variant=freecell"),
        busy.start(guest, "POST", "/v1/games", {"deal": 617, "variant": "freecell"}),
        busy.start(guest, "POST", "/v1/games/import", record),
    ]
    busy.ended.set()
    assert [each.result().json()["winnable"] for each in sent] == [True] * 3


def test_what_waits_holds_no_connection_and_no_ordinary_thread(api, database, busy):
    guests = [api.guest(), api.guest()]
    batches = [
        busy.start(guest, "POST", f"{guest.new_game(deal=1)}/batch", HEAVY_BATCH)
        for guest in guests * MOST_HEAVY["caller"]  # More than there are threads for writes.
    ]
    assert database.engine.pool.checkedout() == 0
    assert guests[0].win(guests[0].new_game(deal=1))["status"] == "won"
    assert not any(batch.done() for batch in batches)
    busy.ended.set()
    assert [batch.result().json()["version"] for batch in batches] == [220] * 8


@pytest.mark.parametrize("read", ["analysis", "export", "me/stats"])
def test_a_read_waits_with_no_connection_and_its_token_is_checked_again(
    api, database, request, monkeypatch, read
):
    guest = api.guest()
    game = guest.new_game(deal=1)
    guest.post(
        f"{game}/batch", {"actions": [{"card": "2H", "to": "cell"}] * 220 + [{"type": "resign"}]}
    )
    device, busy = (
        api.with_token(guest.post("/v1/me/tokens")["token"]),
        request.getfixturevalue("busy"),
    )
    limit_quick_searches(monkeypatch, 1)
    monkeypatch.setattr(usage, "HEAVY_SECONDS", 0)
    waiting = busy.start(device, "GET", f"{game if read == 'analysis' else '/v1'}/{read}")
    assert database.engine.pool.checkedout() == 0
    guest.delete("/v1/me/tokens")
    busy.ended.set()
    assert waiting.result().status_code == 401


def test_what_waits_is_decided_on_the_game_as_it_is_afterwards(api, busy):
    guest = api.guest()
    path = f"{guest.new_game(deal=1)}/batch"
    both = [busy.start(guest, "POST", path, HEAVY_BATCH | {"version": v}) for v in (0, 220)]
    busy.ended.set()
    assert [each.result().json()["version"] for each in both] == [220, 440]


def test_a_long_job_gives_way_between_its_parts(api, busy, monkeypatch):
    monkeypatch.setattr(heavy_work, "TIME_SLICE", 0)
    monkeypatch.setattr(holdings, "GAMES_ERASED_AT_ONCE", 1)
    leaver, other, left = api.guest(), api.guest(), []
    for _ in range(3):
        leaver.new_game(deal=1)
    erasing = busy.start(leaver, "DELETE", "/v1/me")
    batch = busy.start(other, "POST", f"{other.new_game(deal=1)}/batch", HEAVY_BATCH)
    once_before(monkeypatch, parsing, "load", lambda: left.append(len(leaver.every("/v1/games"))))
    busy.ended.set()
    assert (erasing.result().status_code, batch.result().status_code, left) == (204, 200, [2])


def test_a_large_body_keeps_its_turn_so_that_only_one_is_in_memory(api, busy, monkeypatch):
    monkeypatch.setattr(heavy_work, "TIME_SLICE", 0)
    guest, order = api.guest(), []
    batch = busy.start(guest, "POST", f"{guest.new_game(deal=1)}/batch", HEAVY_BATCH)
    once_before(monkeypatch, imports.Import, "close", lambda: order.append("imported"))
    once_before(monkeypatch, parsing, "read_json", lambda: order.append("read"))
    busy.ended.set()
    assert (batch.result().status_code, order) == (200, ["imported", "read"])


@pytest.mark.usefixtures("only_added_time")
def test_a_heavy_request_runs_once_and_is_charged_once(api, open_api, database, monkeypatch):
    record, charges, priorities = long_record(api.guest(), events=1000), Counter(), []
    charge = limits.Counters.count

    def counted(counters, rate, key, cost):
        charges[front] += cost
        return charge(counters, rate, key, cost)

    for front in (False, True):
        guest = open_api(database, front=front, rate_limit="1000/hour").with_token(
            api.guest().secret
        )
        with monkeypatch.context() as patch:
            patch.setattr(limits.Counters, "count", counted)
            once_before(patch, imports, "replay", lambda: priorities.append(os.nice(0)))
            guest.post("/v1/games/import", record)
    assert charges[True] == charges[False] > 40
    assert priorities[1] == min(priorities[0] + 10, 19)

    once_before(monkeypatch, parsing, "load", lambda: priorities.append(os.nice(0)))
    guest.new_game(deal=1)
    assert priorities[2] == priorities[0]
