"""What waiting costs, how soon a move reaches a watcher, and what the feed costs a move.

Usage: python -m benchmarks.following [waiting] [moves] [SQLite] [PostgreSQL]
Needs wrk and PostgreSQL. Exits with 1 if a figure is outside its limit.
"""

import os
import random
import re
import select
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import orjson

from tests.support.api import Api
from tests.support.processes import children_of
from tests.support.servers import COMMAND, Server, run_command
from tests.support.services import PostgreSQL
from tests.support.waiters import answer_on, waiting_requests

from . import release
from .throughput import load, serving

WAITERS, WATCHERS, MOVES, IDLE_SECONDS = 5000, 200, 80, 5
GAMES, ROUNDS = 400, 12
MOST = {
    "more memory, MB": 250,
    "CPU while they wait, % of a core": 5,
    "a move to its watcher, 95th percentile, ms": 150,
    f"a move to the last of {WATCHERS} watchers, ms": 1000,
    "a keyed move takes longer by, %": 10,
}

Figures = dict[str, float]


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


def measure_waiting(scratch: Path, new_url: Callable[[], str]) -> Figures:
    url, figures = new_url(), {}
    key = run_command("apps", "create", "bot", database_url=url).stdout.strip()
    with ExitStack() as stack:
        nodes = [
            stack.enter_context(
                closing(Server(scratch, workers, database_url=url, rate_limit=None))
            )
            for workers in ([2] if url.startswith("sqlite") else [1, 1])
        ]
        ends = [
            api
            for node in nodes
            for api in stack.enter_context(node.start().client_of_each_worker())
        ]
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
    return figures


@contextmanager
def following(server: Server, key: str) -> Iterator[list[int]]:
    """Follows the whole application. Gives the size of each page."""
    stopping, sizes = threading.Event(), []

    def follow() -> None:
        headers, cursor = {"Authorization": f"Bearer {key}"}, "now"
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            while not stopping.is_set():
                connection.request("GET", f"/v1/changes?cursor={cursor}&wait=1", headers=headers)
                page = orjson.loads(connection.getresponse().read())
                cursor = page["cursor"]
                sizes.append(len(page["items"]))

    with ThreadPoolExecutor(1) as pool:
        follower = pool.submit(follow)
        try:
            yield sizes
        finally:
            stopping.set()
        follower.result()


def measure_moves(scratch: Path, new_url: Callable[[], str]) -> Figures:
    urls = new_url(), new_url()
    commands = release.command(release.BEFORE_THE_FEED), COMMAND
    with ExitStack() as stack:
        (old, old_work), (new, new_work) = (
            stack.enter_context(serving(scratch, command, url, GAMES, of_an_application=True))
            for command, url in zip(commands, urls, strict=True)
        )
        followed, alone, pages = [], [], []
        for _ in range(ROUNDS):
            requests = new_work.moves()
            with following(new, new_work.key) as sizes:
                with_follower = load(scratch, new.port, requests)
            before = load(scratch, old.port, old_work.moves())
            without = load(scratch, new.port, new_work.moves())
            assert not any(run.failures for run in (with_follower, before, without))
            followed.append(100 * (before.rate / with_follower.rate - 1))
            alone.append(100 * (before.rate / without.rate - 1))
            print(
                f"{before.rate:,.0f} a second before, {with_follower.rate:,.0f} now",
                file=sys.stderr,
            )
            pages += filter(None, sizes)
    lower, middle, upper = quantiles(followed, n=4)
    return {
        "a keyed move takes longer by, %": middle,
        "  lower quartile of the rounds": lower,
        "  upper quartile": upper,
        "  with no follower": median(alone),
        "changes in a page of the follower's, median": median(pages),
    }


def main() -> int:
    def chosen(*names: str) -> list[str]:
        return [name for name in names if name in sys.argv] or list(names)

    missed = False
    with TemporaryDirectory() as name, ExitStack() as stack:
        scratch = Path(name)
        for kind in chosen("SQLite", "PostgreSQL"):
            new_url = (f"sqlite:///{scratch}/{number}.db" for number in range(9)).__next__
            if kind == "PostgreSQL":
                cluster = PostgreSQL(fsync="on")
                stack.callback(cluster.remove)
                new_url = cluster.new_database
            for part in chosen("waiting", "moves"):
                measure = measure_waiting if part == "waiting" else measure_moves
                print(f"\n{kind}: {part}")
                for figure, value in measure(scratch, new_url).items():
                    limit = f"at most {MOST[figure]}" if figure in MOST else ""
                    print(f"{figure:48}{value:9,.1f}  {limit}", flush=True)
                    missed |= value > MOST.get(figure, value)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
