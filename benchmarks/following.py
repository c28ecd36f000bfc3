"""What long polling costs, and how soon a move reaches a watcher.

Usage: python -m benchmarks.following [SQLite] [PostgreSQL]
Needs PostgreSQL. Exits with 1 if a figure is outside its limit.
"""

import os
import random
import re
import select
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles

import orjson

from tests.support.api import Api
from tests.support.processes import children_of
from tests.support.servers import Server
from tests.support.waiters import answer_on, waiting_requests

from .setup import Bench, new_key, report, run_on_each_database

WAITERS, WATCHERS, MOVES, IDLE_SECONDS = 5000, 200, 80, 5
MOST = {
    "more memory, MB": 250,
    "CPU while they wait, % of a core": 5,
    "a move to its watcher, 95th percentile, ms": 150,
    f"a move to the last of {WATCHERS} watchers, ms": 1000,
}


def used(nodes: list[Server]) -> tuple[float, float]:
    """The workers' megabytes, and their seconds of CPU so far."""
    megabytes = seconds = 0.0
    for pid in (pid for node in nodes for pid in children_of(node.process.pid)):
        status, stat = (Path(f"/proc/{pid}", name).read_text() for name in ("status", "stat"))
        megabytes += int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024
        seconds += sum(map(int, stat.rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")
    return megabytes, seconds


def wait_until_idle(nodes: list[Server]) -> None:
    while True:
        before = used(nodes)[1]
        time.sleep(0.5)
        if used(nodes)[1] - before < 0.1:
            return


@contextmanager
def long_polls(nodes: list[Server], key: str, games: list[str]) -> Iterator[list]:
    """Half wait on a quiet game, and half on the feed of that game's player.

    Each names its player, since the key's own requests would soon pass its rate limit.
    """
    bot, asks = nodes[0].api.with_token(key), []
    for number in range(WAITERS // 2):
        player = bot.acting_as(str(number % len(games)))
        asks += [(f"{games[number % len(games)]}/events?after=0", player)]
        asks += [("/v1/changes?cursor=now", player)]
    with ExitStack() as stack:
        shares = [(node.port, asks[n :: len(nodes)]) for n, node in enumerate(nodes)]
        connections = [each for s in shares for each in stack.enter_context(waiting_requests(*s))]
        wait_until_idle(nodes)
        yield connections
    wait_until_idle(nodes)


def require_unanswered(connections: list) -> None:
    poller = select.poll()
    for connection in connections:
        poller.register(connection, select.POLLIN)
    assert not poller.poll(0), "a request stopped waiting before the measurement was over"


def times_to_a_watcher(mover: Api, watcher: Api) -> list[float]:
    """From sending each move until its watcher, in another process, has it."""
    game, chance, times = mover.new_game(deal=1, public=True), random.Random(1), []

    def watch(after: int) -> float:
        response = watcher.http.get(f"{game}/events", params={"after": after, "wait": 30})
        assert response.json()["items"]
        return time.perf_counter()

    with ThreadPoolExecutor(1) as pool:
        for version in range(MOVES):
            arrival = pool.submit(watch, version)
            time.sleep(chance.uniform(0.02, 0.07))
            route, body = ("undo", {}) if version % 2 else ("moves", {"card": "6D"})
            began = time.perf_counter()
            mover.http.post(f"{game}/{route}", json=body, headers=mover.headers).raise_for_status()
            times.append((arrival.result() - began) * 1000)
    return times


def time_to_a_crowd(nodes: list[Server]) -> float:
    mover = nodes[0].api.guest()
    game = mover.new_game(deal=1, public=True)
    asks = [(f"{game}/events?after=0", nodes[-1].api)] * WATCHERS
    with waiting_requests(nodes[-1].port, asks) as watchers:
        wait_until_idle(nodes)
        began = time.perf_counter()
        mover.post(f"{game}/moves", {"card": "6D"})
        assert all(orjson.loads(answer_on(watcher).read())["items"] for watcher in watchers)
        return (time.perf_counter() - began) * 1000


def measure(bench: Bench) -> list[bool]:
    url, figures = bench.new_database(), {}
    with ExitStack() as stack:
        sizes = [2] if bench.kind == "SQLite" else [1, 1]
        nodes = [stack.enter_context(bench.server(url, workers)) for workers in sizes]
        key = new_key(url)
        ends = [api for node in nodes for api in stack.enter_context(node.client_of_each_worker())]
        games = [ends[n % 2].with_token(key, str(n)).new_game(deal=1) for n in range(500)]
        memory = used(nodes)[0]
        with long_polls(nodes, key, games) as waiting:
            began = used(nodes)[1]
            time.sleep(IDLE_SECONDS)
            megabytes, seconds = used(nodes)
            require_unanswered(waiting)
            for each in waiting:
                each.settimeout(60)  # These are left to run out their whole wait.
            assert {answer_on(each).status for each in waiting} == {200}
            ending = used(nodes)[1] - seconds
        with long_polls(nodes, key, games) as waiting:
            times = times_to_a_watcher(ends[0].guest(), ends[1])
            require_unanswered(waiting)
        with long_polls(nodes, key, games) as waiting:
            crowd = time_to_a_crowd(nodes)
            require_unanswered(waiting)
        limited = [megabytes - memory, 100 * (seconds - began) / IDLE_SECONDS]
        figures |= zip(MOST, [*limited, quantiles(times, n=20)[-1], crowd], strict=False)
        figures["a move to its watcher, median, ms"] = median(times)
        figures["CPU to answer one whose time is up, ms"] = 1000 * ending / WAITERS
        with long_polls(nodes, key, games) as waiting:
            began = time.perf_counter()
            for node in nodes:
                node.process.terminate()
            assert {answer_on(each).status for each in waiting} == {200}
            figures["SIGTERM to the last answer, ms"] = (time.perf_counter() - began) * 1000
    return [report(name, figure, most=MOST.get(name)) for name, figure in figures.items()]


if __name__ == "__main__":
    run_on_each_database(measure)
