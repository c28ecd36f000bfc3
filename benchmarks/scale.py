"""Measures what requests cost when the database holds ten times the games.

Run `python -m benchmarks.scale --help`. Exits with 1 if a request costs more than twice as much,
or if an export grows in memory or holds up a writer.
"""

import argparse
import multiprocessing
import random
import sqlite3
import sys
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import orjson
from werkzeug.test import EnvironBuilder, run_wsgi_app

from seahaven_towers.players import applications
from tests.support.filling import (
    CHANNELS,
    CUP,
    DAILY,
    HEAVY,
    REGULARS,
    fill,
    open_migrated,
    play_templates,
    quiet_app,
)

MOST_RATIO = 2
MOST_EXPORT_GROWTH = 1.25
ENTRANTS = 50_000
PAGE = 20
"""A small page, so that writing its JSON does not hide the cost of finding it."""
EXPORTED = (2_000, 10_000)
"""By the first count, the caches of moves and statements are nearly full."""

Environ = dict[str, Any]


class Case(NamedTuple):
    name: str
    requests: list[Environ]
    """Sent in turn, one a round."""


class Service:
    """The real application on one database, called through WSGI with an application's key."""

    def __init__(self, path: Path, key: str | None = None) -> None:
        self.path = path
        self.database = open_migrated(path)
        self.key = key or applications.create(self.database, "bot")
        self.app = quiet_app(self.database)

    def close(self) -> None:
        self.database.close()

    def request(
        self, path: str, who: object = None, body: object = None, **query: object
    ) -> Environ:
        headers = {"Authorization": f"Bearer {self.key}"}
        if who is not None:
            headers["Seahaven-Player"] = str(who)
        method = "GET" if body is None else "POST"
        builder = EnvironBuilder(
            path, method=method, headers=headers, json=body, query_string=query
        )
        return builder.get_environ()

    def stream(self, request: Environ) -> Iterator[bytes]:
        chunks, status, _ = run_wsgi_app(self.app, request)
        assert status.startswith("2"), b"".join(chunks)
        with closing(chunks):
            yield from chunks

    def send(self, request: Environ) -> Any:
        return orjson.loads(b"".join(self.stream(request)))

    def call(self, *arguments: Any, **query: object) -> Any:
        return self.send(self.request(*arguments, **query))

    def milliseconds(self, request: Environ) -> float:
        began = time.perf_counter()
        body = b"".join(self.stream(request))
        elapsed = time.perf_counter() - began
        items = orjson.loads(body).get("items")
        assert items is None or len(items) == PAGE, f"a short page for {request['REQUEST_URI']}"
        return elapsed * 1000

    def sql(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.path, timeout=0)) as connection:
            return connection.execute(statement, values).fetchall()

    def stored_bytes(self) -> int:
        [(size,)] = self.sql(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        )
        return size


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale")
    parser.description = __doc__.splitlines()[0]
    parser.add_argument("--rounds", type=int, default=41, help="how often to time each request")
    parser.add_argument("--directory", type=Path, help="where to put 6 GB during the run")
    options = parser.parse_args()
    with TemporaryDirectory(prefix="seahaven-scale-", dir=options.directory) as name:
        directory = Path(name)
        templates = play_templates(directory / "templates.db")
        services = []
        for games in (100_000, 1_000_000):
            path, began = directory / f"{games}.db", time.perf_counter()
            services.append(Service(path, fill(path, templates, games, ENTRANTS)))
            describe(services[-1], time.perf_counter() - began)
        small, large = services
        with closing(small), closing(large):
            failures = compare(small, large, options.rounds) + check_export(large)
        report_storage(directory)
    print("\nFAILED: " + "; ".join(failures) if failures else "\nPassed.")
    return 1 if failures else 0


def describe(service: Service, seconds: float) -> None:
    [(games, events)] = service.sql("SELECT count(*), sum(version + 1) FROM games")
    print(
        f"{games:,} games, {events:,} events: {service.stored_bytes() / 1e6:,.0f} MB,"
        f" filled in {seconds:.0f} s",
        flush=True,
    )


def compare(small: Service, large: Service, rounds: int) -> list[str]:
    pairs = list(zip(cases(small, rounds + 1), cases(large, rounds + 1), strict=True))
    times = time_in_pairs(small, large, pairs, rounds)
    print(f"\n{'median of ' + str(rounds):<52}{'small, ms':>10}{'large, ms':>11}{'ratio':>7}")
    failures = []
    for name, samples in times.items():
        if (ratio := report(name, samples)) > MOST_RATIO:
            failures.append(f"{name} costs {ratio:.2f} times as much")

    print("\nNot held to the ratio, since these read ten times the games:")
    name = "statistics, heavy player"
    heavy = [Case(name, [side.request("/v1/me/stats", HEAVY)]) for side in (small, large)]
    report(name, time_in_pairs(small, large, [tuple(heavy)], 7)[name])
    name, period = "statistics, key, 30 days", {"finished_until": "2024-06-01T00:00:00Z"}
    month = [Case(name, [side.request("/v1/stats", **period)]) for side in (small, large)]
    report(name, time_in_pairs(small, large, [tuple(month)], 7)[name])
    return failures


def time_in_pairs(
    small: Service, large: Service, pairs: list[tuple[Case, Case]], rounds: int
) -> dict[str, list[tuple[float, float]]]:
    """Time each request at both sizes back to back, so that both meet the same noise."""
    times = defaultdict(list)
    for turn in range(rounds + 1):
        for pair in pairs:
            sides = list(zip((small, large), pair, strict=True))
            step = -1 if turn % 2 else 1  # The second of two finds the processor's caches warm.
            taken = [
                side.milliseconds(case.requests[turn % len(case.requests)])
                for side, case in sides[::step]
            ]
            if turn:  # The first round compiles the statements.
                times[pair[0].name].append(tuple(taken[::step]))
    return times


def report(name: str, samples: list[tuple[float, float]]) -> float:
    small, large = map(median, zip(*samples, strict=True))
    ratio = median(at_large / at_small for at_small, at_large in samples)
    print(f"{name:<52}{small:>10.2f}{large:>11.2f}{ratio:>7.2f}", flush=True)
    return ratio


def cases(service: Service, turns: int) -> list[Case]:
    games = list(islice(games_in_play(service), 2 * turns))
    moves = [service.request(f"{path}/moves", who, move) for path, who, move in games[:turns]]
    return [
        Case("move", moves),
        Case("game read", [service.request(path, who) for path, who, _ in games[turns:]]),
        Case("statistics, regular", [service.request("/v1/me/stats", who) for who in REGULARS]),
        *leaderboard_cases(service),
        *history_cases(service),
        *feed_cases(service),
    ]


def games_in_play(service: Service) -> Iterator[tuple[str, str, object]]:
    """The path, player and a legal move of the crowd's unfinished games, from all over the year."""
    rows = service.sql(
        "SELECT public_id, player_id FROM games"
        " WHERE application_id = 1 AND status = 'playing' AND player_id >= ?",
        REGULARS.stop,
    )
    random.Random(4).shuffle(rows)
    for public_id, player in rows:
        path = f"/v1/games/{public_id}"
        if moves := service.call(path, player)["legal_moves"]:
            yield path, player, moves[0]


def leaderboard_cases(service: Service) -> Iterator[Case]:
    """The caller is in last place, whose rank costs the most to count."""
    path = f"/v1/deals/{service.call(f'/v1/daily/{DAILY}')['deal']}/leaderboard"

    def last_page(entries: int, **query: object) -> dict[str, object]:
        for passed in range(0, entries - PAGE, 1000):
            limit = min(1000, entries - PAGE - passed)
            query["cursor"] = service.call(path, limit=limit, **query)["next_cursor"]
        return query

    deep = last_page(ENTRANTS)
    last = service.call(path, **deep)["items"][-1]
    assert last["rank"] == ENTRANTS
    me = int(last["player"]["external_id"])
    channel = {"metadata": f"channel:{me % CHANNELS}"}
    queries = {
        "first": {},
        "deep": deep,
        "one channel, first": channel,
        "one channel, deep": last_page(ENTRANTS // CHANNELS, **channel),
    }
    for name, query in queries.items():
        yield Case(f"leaderboard, {name}", [service.request(path, me, limit=PAGE, **query)])


def history_cases(service: Service) -> Iterator[Case]:
    """The cup has as many games at both sizes, so a search without an index would show."""
    cup = service.call(f"/v1/daily/{CUP}")["deal"]
    filters: dict[str, dict[str, object]] = {
        "all": {},
        "order=asc": {"order": "asc"},
        "status": {"status": "playing"},
        "deal": {"deal": cup},
        "daily": {"daily": CUP},
        "since, until": {"since": "2024-03-01T00:00:00Z", "until": "2024-06-01T00:00:00Z"},
        "hinted": {"hinted": "true"},
        "metadata": {"metadata": "event:cup"},
        "difficulty": {"difficulty": "hard"},
        "played=true": {"played": "true"},
        "played=false": {"played": "false"},
        "finished_since": {"finished_since": "2024-06-01T00:00:00Z"},
        "finished_until": {"finished_until": "2024-06-01T00:00:00Z"},
        "deal, status, hinted": {"deal": cup, "status": "won", "hinted": "false"},
        "daily, metadata": {"daily": CUP, "metadata": "event:cup"},
        "metadata, status": {"metadata": "event:cup", "status": "won"},
    }
    owners = {"regular": REGULARS, "heavy player": [HEAVY], "key": [None]}
    lists = {
        f"{owner}, {name}": [(who, query) for who in players]
        for owner, players in owners.items()
        for name, query in filters.items()
    }
    lists["key, player"] = [(None, {"player": service.call("/v1/me", HEAVY)["id"]})]

    def last_page(who: object, query: dict[str, object]) -> dict[str, object]:
        backwards = query | {"order": "desc" if "order" in query else "asc"}
        cursor = service.call("/v1/games", who, limit=PAGE + 1, **backwards)["next_cursor"]
        return query | {"cursor": cursor}

    for name, firsts in lists.items():
        lasts = [(who, last_page(who, query)) for who, query in firsts]
        for depth, asks in (("first", firsts), ("deep", lasts)):
            requests = [service.request("/v1/games", who, limit=PAGE, **q) for who, q in asks]
            yield Case(f"history, {name}, {depth}", requests)


def feed_cases(service: Service) -> Iterator[Case]:
    for owner, players in {"regular": REGULARS, "heavy player": [HEAVY], "key": [None]}.items():
        yield Case(
            f"feed, {owner}, first",
            [service.request("/v1/changes", who, limit=PAGE) for who in players],
        )
        requests = []
        for who in players:
            cursor = service.call("/v1/changes", who, cursor="now")["cursor"]
            for _ in range(PAGE):
                service.call("/v1/games", who or "newcomer", {"deal": 1})
            requests.append(service.request("/v1/changes", who, limit=PAGE, cursor=cursor))
        yield Case(f"feed, {owner}, deep", requests)


def check_export(service: Service) -> list[str]:
    path, player, move = next(games_in_play(service))
    actions = cycle([(f"{path}/moves", move), (f"{path}/undo", {})])

    def write() -> float:
        time.sleep(0.02)
        action, body = next(actions)
        return service.milliseconds(service.request(action, player, body))

    alone, beside = [write() for _ in range(200)], []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(int).result()  # Starts the process, which is no part of the export.
        export = pool.submit(export_peaks, service.path, service.key)
        while not export.done() and len(beside) < 5_000:  # A game's events are limited.
            beside.append(write())
    peaks = export.result()

    with closing(service.stream(service.request("/v1/export"))) as stalled:
        next(stalled)
        write()
        # This fails while any reader has a transaction open.
        [(held, _, _)] = service.sql("PRAGMA wal_checkpoint(TRUNCATE)")

    print("\nExport of the whole application, from the large database:")
    for records, peak in zip(EXPORTED, peaks, strict=True):
        print(f"  peak memory after {records:,} records: {peak / 1024:,.0f} KiB")
    for name, times in (("alone", alone), ("beside the export", beside)):
        print(f"  {len(times)} writes {name}: median {median(times):.2f}, most {max(times):.1f} ms")
    print(f"  a stalled download holds {'a' if held else 'no'} transaction open")
    failed = {
        "an export grows in memory": peaks[-1] > MOST_EXPORT_GROWTH * peaks[0],
        "a stalled export holds a transaction open": held,
    }
    return [failure for failure, happened in failed.items() if happened]


def export_peaks(path: Path, key: str) -> list[int]:
    """The most that Python had allocated at once, by each of the counts in `EXPORTED`."""
    with closing(Service(path, key)) as service:
        tracemalloc.start()
        with closing(service.stream(service.request("/v1/export"))) as lines:
            return [
                tracemalloc.get_traced_memory()[1]
                for count, _ in enumerate(islice(lines, EXPORTED[-1]), 1)
                if count in EXPORTED
            ]


def report_storage(directory: Path) -> None:
    print("\nGrowth of the database file:")
    for name, keyed in (("without", False), ("with", True)):
        with closing(Service(directory / f"{name}-keys.db")) as service:
            moves, size = bytes_a_move(service, keyed)
        print(f"  {size:,.0f} bytes a move {name} an idempotency key, over {moves:,} moves")


def bytes_a_move(service: Service, keyed: bool) -> tuple[int, float]:
    """Win games a move at a time and side by side, as the players of a busy server do."""
    moves = []
    for deal in range(1, 61):
        solution = service.call("/v1/solve", body={"deal": deal})["solution"] or []
        game = service.call("/v1/games", deal, {"deal": deal})["id"]
        for number, move in enumerate(solution):
            moves.append((number, service.request(f"/v1/games/{game}/moves", deal, move)))
    before, chance = service.stored_bytes(), random.Random(5)
    for _, request in sorted(moves, key=lambda move: move[0]):
        if keyed:
            request["HTTP_IDEMPOTENCY_KEY"] = chance.randbytes(18).hex()  # As long as a UUID.
        service.send(request)
    return len(moves), (service.stored_bytes() - before) / len(moves)


if __name__ == "__main__":
    sys.exit(main())
