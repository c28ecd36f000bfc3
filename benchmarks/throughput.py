"""Requests a second through real servers, against a bare route and release 2.0.0 in the same run.

Usage: python -m benchmarks.throughput [SQLite] [PostgreSQL]
Needs wrk and PostgreSQL. Exits with 1 if a request fails, or a ratio is below what is required.
"""

import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.support.api import Api
from tests.support.servers import COMMAND, Server
from tests.support.services import free_port, is_listening, wait_until

from . import release
from .setup import WORKERS, Bench, run_on_each_database
from .workload import Workload, raw_request

CONNECTIONS = 64
GAMES = {"SQLite": 2000, "PostgreSQL": 1000}
ROUNDS = 11
SECONDS = 2
"""Many short rounds, since a shared machine changes its speed from one second to the next."""
ACTIONS = {"read a game": Workload.reads, "make a move with a key": Workload.moves}
REQUIRED = {"read a game": 0.95, "make a move with a key": 0.95}


class Load(NamedTuple):
    rate: float
    """Successes a second."""
    p99_ms: float
    failures: int


def load(scratch: Path, port: int, requests: Sequence[str]) -> Load:
    script = scratch / "requests"
    script.write_bytes("\0".join(requests).encode())
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}", "--timeout=10"]
    lua = Path(__file__).with_name("replay.lua")
    command = ["wrk", *options, "-s", lua, f"http://127.0.0.1:{port}", "--", script]
    result = json.loads(subprocess.check_output(command).splitlines()[-1])
    time.sleep(0.5)  # For the requests that wrk left in flight.
    return Load(result["successes"] / result["seconds"], result["p99_ms"], result["failures"])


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


@contextmanager
def serving(bench: Bench, command: object, **start: object) -> Iterator[tuple[Server, Workload]]:
    """A server with default settings. One without limits deals its games, as that needs guests."""
    url = bench.new_database()
    with bench.server(url, command=command, rate_limit="off") as dealer:
        api = Api(dealer.api.http, check=lambda _: None)  # An older spec may apply.
        work = Workload(api, GAMES[bench.kind], **start)
        with bench.server(url, command=command) as server:
            yield server, work


def compare(bench: Bench) -> list[bool]:
    scratch = bench.scratch
    with (
        bare_server() as bare,
        serving(bench, release.command()) as old,
        serving(bench, COMMAND) as new,
        serving(bench, COMMAND, coach=True) as (coaching, coached),
    ):
        # The cases take turns, so that a slow spell of the machine falls on all of them.
        loads = defaultdict(list)
        for _ in range(ROUNDS):
            loads["bare"].append(load(scratch, bare, [raw_request("GET", "/bare", {})]))
            for action, requests in ACTIONS.items():
                for side, (server, work) in {"old": old, "new": new}.items():
                    loads[side, action].append(load(scratch, server.port, requests(work)))
            loads["coached"].append(load(scratch, coaching.port, coached.moves()))

        print(f"{'':24}{'2.0.0':>7}{'now':>7}{'ratio':>7}{'range':>11}{'of bare':>9}  p99 ms")
        met = [
            report(action, loads["old", action], loads["new", action], loads["bare"]) >= required
            for action, required in REQUIRED.items()
        ]
        plain = loads["new", "make a move with a key"]
        print("Ordinary moves in the first column, and coached ones in the second:")
        met.append(report("make a coached move", plain, loads["coached"], loads["bare"]) >= 0.8)
        failures = sum(run.failures for runs in loads.values() for run in runs)
        print(f"The bare route: {median(run.rate for run in loads['bare']):,.0f} a second")
        print(f"Failed requests: {failures}")
        print(f"Memory of a worker: {new[0].most_megabytes():.0f} MB")
        print(f"A move in a very long game: {long_game_against_new(new[0].api):.2f} of a new one's")
    return [not failures, *met]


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


def report(action: str, old: list[Load], new: list[Load], bare: list[Load]) -> float:
    """Print the medians over the rounds, and return that of the ratios."""
    ratios = [ours.rate / theirs.rate for ours, theirs in zip(new, old, strict=True)]
    share = median(ours.rate / ceiling.rate for ours, ceiling in zip(new, bare, strict=True))
    print(
        f"{action:24}{median(run.rate for run in old):7,.0f}{median(run.rate for run in new):7,.0f}"
        f"{median(ratios):7.2f}{min(ratios):6.2f}-{max(ratios):.2f}{share:9.2f}"
        f"{median(run.p99_ms for run in new):8.0f}",
        flush=True,
    )
    return median(ratios)


if __name__ == "__main__":
    run_on_each_database(compare)
