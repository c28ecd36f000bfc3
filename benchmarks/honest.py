"""Whether the measures for fairness slow or refuse honest callers, with default settings.

The yardstick is the same server with every limit and delay turned off.

Usage: python -m benchmarks.honest [SQLite] [PostgreSQL]
Needs PostgreSQL, which gets 5 ms added to each round trip, and is frozen for a while before each
measurement. Exits with 1 if a request fails, or a figure is outside its limit.
"""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from threading import Event

import seahaven_towers
from seahaven_towers.api.admission.presence import LATELY_SECONDS
from tests.support import hogs
from tests.support.api import Api
from tests.support.balancer import Balancer
from tests.support.processes import frozen
from tests.support.servers import COMMAND, Server, command_with

from . import fairness
from .fairness import Request, move_and_undo, request, send
from .setup import Bench, new_key, report, run_on_each_database

ROUNDS, MOST_RATIO = 7, 1.1
KEYS_PLAYERS, COACHED_SECONDS, MOST_MOVE_SECONDS = 200, 30, 0.5


@contextmanager
def serving(bench: Bench, **settings: object) -> Iterator[tuple[Server, Api, Api]]:
    """A server, a client with no token, and one with a key."""
    url = bench.new_database()
    with ExitStack() as stack:
        if bench.cluster:
            relay = stack.enter_context(Balancer(delay=0.005))
            relay.node = bench.cluster
            url = url.replace(f":{bench.cluster.port}/", f":{relay.server_address[1]}/")
        server = stack.enter_context(bench.server(url, **settings))
        yield server, server.api, server.api.with_token(new_key(url))


def outage(bench: Bench, port: int, waiting: Sequence[Request]) -> None:
    """The caller's requests are under way while the database stands still."""
    if bench.cluster:
        with ThreadPoolExecutor(1) as pool:
            with frozen(bench.cluster.pid):
                answered = pool.submit(seconds_for, port, waiting)
                time.sleep(1.5)
            answered.result()


def seconds_for(port: int, requests: Sequence[Request]) -> float:
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        began = time.perf_counter()
        statuses = {send(connection, each) for each in requests}
        assert max(statuses) < 300, statuses
        return time.perf_counter() - began


def compare(name: str, sides: Sequence[Callable[[], float]]) -> bool:
    """The sides take turns, and the first round warms them up."""
    rounds = [[side() for side in sides] for _ in range(ROUNDS + 1)][1:]
    ratio = median(limited / unlimited for unlimited, limited in rounds)
    return report(f"{name}, time over that with no limits", ratio, most=MOST_RATIO)


def tasks_of(player: Api) -> dict[str, list[Request]]:
    for deal in range(1, 21):
        game = player.new_game(deal=deal)
        player.post(f"{game}/batch", {"actions": player.solution(game) or [{"type": "resign"}]})
    batch = {"actions": hogs.TO_AND_FRO * 250}
    games = [player.new_game(deal=1) for _ in range(4)]
    return {
        "tables": [request(player, "GET", f"/v1/tables/{it}") for it in ("games", "moves")] * 5,
        "moves": move_and_undo(player) * 40,
        "pictures": [request(player, "GET", f"/v1/deals/{n}/board.png") for n in range(1, 41)],
        "batches": [request(player, "POST", f"{game}/batch", batch) for game in games],
    }


def alone(bench: Bench, sides: Sequence[tuple[Server, Api, Api]]) -> Iterator[bool]:
    tasks = {server.port: tasks_of(api.guest()) for server, api, _ in sides}

    def timer(port: int, name: str) -> Callable[[], float]:
        return lambda: seconds_for(port, tasks[port][name])

    for name in tasks[sides[0][0].port]:
        for port in tasks:
            outage(bench, port, tasks[port]["moves"][:2])
        yield compare(f"Alone with {name}", [timer(port, name) for port in tasks])


def key_beside_a_guest(bench: Bench, server: Server, api: Api, key: Api) -> Callable[[], float]:
    games = [move_and_undo(key.acting_as(str(number))) for number in range(KEYS_PLAYERS)]
    guests_game = move_and_undo(api.guest())
    outage(bench, server.port, games[0])

    def play_all() -> float:
        stop, parts = Event(), [sum(games[first::4], []) for first in range(4)]  # noqa: RUF017
        with ThreadPoolExecutor(5) as pool:
            pool.submit(fairness.play, server.port, [guests_game], stop)
            try:
                return max(pool.map(lambda part: seconds_for(server.port, part), parts))
            finally:
                stop.set()

    return play_all


def coached_beside_a_search(bench: Bench, command: object, name: str) -> bool:
    """A player takes a hint before each move, while a neighbour asks for very hard verdicts."""
    with serving(bench, command=command) as (server, api, _), ThreadPoolExecutor(1) as pool:
        player, deal, moves = api.guest(), 0, []
        outage(bench, server.port, move_and_undo(player))
        solve = request(api.guest(), "POST", "/v1/solve", {"board": hogs.HARDEST_BOARD})
        flood = pool.submit(
            fairness.flood([solve], clients=2, seconds=COACHED_SECONDS), server.port
        )
        hint, until = {"move": None}, time.monotonic() + COACHED_SECONDS
        while (began := time.monotonic()) < until:
            if hint["move"] is None:
                game = player.new_game(deal=(deal := deal + 1), coach=True)
            hint = player.post(f"{game}/hint")  # Any refusal is an error.
            if hint["move"]:
                answer = player.send("POST", f"{game}/moves", hint["move"]).raise_for_status()
                moves.append(answer.elapsed.total_seconds())
                hint["move"] = hint["move"] if answer.json()["status"] == "playing" else None
            time.sleep(max(began + 0.5 - time.monotonic(), 0))
        print(f"{name}: {len(moves)} coached moves, and the neighbour got {dict(flood.result())}")
    report("  a move's 90th percentile, ms", 1000 * quantiles(moves, n=10)[-1])
    return report("  the slowest move, s", max(moves), most=MOST_MOVE_SECONDS)


def uncompiled_command(scratch: Path) -> Path:
    """Runs a copy of the package that lacks its compiled modules."""
    package = Path(seahaven_towers.__file__).parent
    shutil.copytree(package, scratch / package.name, ignore=shutil.ignore_patterns("*.so"))
    check = "from seahaven_towers import solver; assert not solver.COMPILED"
    return command_with(scratch / "uncompiled", check)


def measure(bench: Bench) -> list[bool]:
    with serving(bench, rate_limit="off") as unlimited, serving(bench) as limited:
        met = list(alone(bench, [unlimited, limited]))
        time.sleep(LATELY_SECONDS)
        timers = [key_beside_a_guest(bench, *side) for side in (unlimited, limited)]
        met.append(compare(f"A key's {KEYS_PLAYERS} players beside a guest", timers))
    commands = {"Compiled": COMMAND, "Uncompiled": uncompiled_command(bench.scratch)}
    return met + [coached_beside_a_search(bench, it, name) for name, it in commands.items()]


if __name__ == "__main__":
    run_on_each_database(measure)
