"""Requests a second through real servers, as a share of a bare Flask route's in the same run.

Usage: python -m benchmarks.throughput
Needs wrk, and PostgreSQL for the last part. Exits with 1 if a share is below what is required.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.support.api import Api
from tests.support.servers import Server
from tests.support.services import PostgreSQL, free_port, is_listening, wait_until

from .workload import Workload, raw_request

WORKERS = 2
CONNECTIONS = 64
GAMES = 2000
ROUNDS = 5
SECONDS = 4
SOAK_ROUNDS = 6
REQUIRED = {"read a game": 0.33, "make a move": 0.10}
NEVER_REACHED = "1000000000/minute"


class Load(NamedTuple):
    rate: float
    """Successes a second."""
    p99_ms: float
    failures: int


def load(scratch: Path, ports: Sequence[int], requests: Sequence[str]) -> Load:
    """Send requests to the ports at once, a share to each, always keeping a game to one port."""
    runs = []
    for index, port in enumerate(ports):
        share = [each for each in requests if hash(each.split()[1]) % len(ports) == index]
        script = scratch / f"requests-{index}"
        script.write_bytes("\0".join(share).encode())
        options = ["-t1", f"-c{CONNECTIONS // len(ports)}", f"-d{SECONDS}", "--timeout=10"]
        lua = Path(__file__).with_name("replay.lua")
        runs.append(["wrk", *options, "-s", lua, f"http://127.0.0.1:{port}", "--", script])
    processes = [subprocess.Popen(run, stdout=subprocess.PIPE) for run in runs]
    results = [json.loads(each.communicate()[0].splitlines()[-1]) for each in processes]
    return Load(
        sum(each["successes"] / each["seconds"] for each in results),
        max(each["p99_ms"] for each in results),
        sum(each["failures"] for each in results),
    )


@contextmanager
def bare_server() -> Iterator[int]:
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.bare", str(port), str(WORKERS)]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: is_listening(port), "the bare server")
            yield port
        finally:
            process.terminate()


def megabytes_a_worker(server: Server) -> float:
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in server.worker_pids())
    return max(int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) for status in statuses) / 1024


def measure_sqlite(scratch: Path) -> bool:
    url = f"sqlite:///{scratch}/seahaven.db"
    with ExitStack() as stack:
        bare = stack.enter_context(bare_server())
        server = Server(scratch, WORKERS, database_url=url)
        limited = Server(scratch, WORKERS, database_url=url, rate_limit=NEVER_REACHED)
        for each in (server, limited):
            stack.enter_context(closing(each)).start().wait_for_workers()
        work = Workload(server.api, GAMES)
        cases = {
            "bare route": (bare, lambda: [raw_request("GET", "/bare", {})]),
            "read a game": (server.port, work.reads),
            "read a game, rate limiter on": (limited.port, work.reads),
            "make a move": (server.port, work.moves),
            "make a move, with a key": (server.port, partial(work.moves, keyed=True)),
            "validate": (server.port, work.validations),
            "hint": (server.port, work.hints),
        }
        # The cases take turns, so that a slow spell of the machine falls on all of them.
        loads = defaultdict(list)
        for _ in range(ROUNDS):
            for name, (port, requests) in cases.items():
                loads[name].append(load(scratch, [port], requests()))
        shares = report(loads, "bare route")

        before = megabytes_a_worker(server)
        for _ in range(SOAK_ROUNDS):
            for requests in (work.reads, work.moves, work.validations, work.hints):
                load(scratch, [server.port], requests())
        log = server.log.read_text()
        print(f"\nMemory of a worker: {before:.0f} MB, and after the soak", end=" ")
        print(f"{megabytes_a_worker(server):.0f} MB ({log.count('request_id'):,} requests in all)")
        print(f'"database is locked": {log.count("database is locked")} times')
        print(
            f"A move in a very long game: {long_game_against_new(server.api):.2f} of a new one's\n"
        )
    return all(shares[name] >= share for name, share in REQUIRED.items())


def long_game_against_new(api: Api) -> float:
    """The median time of a move in a game near its 10,000 events, over that in a new one."""
    player, to_and_fro = api.guest(), [{"card": "6D"}, {"type": "undo"}]
    times = {player.new_game(deal=1): [], player.new_game(deal=1): []}
    long, new = times
    for _ in range(48):
        player.post(f"{long}/batch", {"actions": to_and_fro * 100})
    for _ in range(200):
        for game, seconds in times.items():
            seconds.append(
                player.send("POST", f"{game}/moves", to_and_fro[0]).elapsed.total_seconds()
            )
            player.post(f"{game}/undo")
    return median(times[long]) / median(times[new])


def measure_nodes(scratch: Path) -> None:
    with ExitStack() as stack:
        cluster = PostgreSQL(fsync="on")
        stack.callback(cluster.remove)
        url = cluster.new_database()
        nodes = [stack.enter_context(closing(Server(scratch, database_url=url))) for _ in range(2)]
        ports = [node.start().port for node in nodes]
        work = Workload(nodes[0].api, GAMES // 2)
        keyed_moves = partial(work.moves, keyed=True)
        for action, requests in (("read a game", work.reads), ("make a move", keyed_moves)):
            loads = defaultdict(list)
            for _ in range(ROUNDS):
                loads[f"{action}, PostgreSQL, 1 node"].append(load(scratch, ports[:1], requests()))
                loads[f"{action}, PostgreSQL, 2 nodes"].append(load(scratch, ports, requests()))
            report(loads, next(iter(loads)))


def report(loads: dict[str, list[Load]], yardstick: str) -> dict[str, float]:
    """Print each case's medians over the rounds, and return its share of the yardstick."""
    shares = {}
    print(f"{'':36}{'a second':>9}{'share':>7}{'range':>12}{'p99 ms':>8}{'failures':>10}")
    for name, runs in loads.items():
        each = [run.rate / base.rate for run, base in zip(runs, loads[yardstick], strict=True)]
        shares[name] = median(each)
        print(
            f"{name:36}{median(run.rate for run in runs):9,.0f}{shares[name]:7.2f}"
            f"{min(each):7.2f}-{max(each):.2f}{median(run.p99_ms for run in runs):8.0f}"
            f"{sum(run.failures for run in runs):10}",
            flush=True,
        )
    return shares


def main() -> int:
    with TemporaryDirectory() as scratch:
        met = measure_sqlite(Path(scratch))
        measure_nodes(Path(scratch))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
