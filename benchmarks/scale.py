"""What requests cost when the database holds ten times the games, and what a move takes on disk.

It also compares a player who has 5,000 wins and puzzle results behind them with one who has 100.

Usage: python -m benchmarks.scale [SQLite] [PostgreSQL]
Needs PostgreSQL, and 3 GB of temporary disk. Exits with 1 if a ratio is outside its limit.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from functools import cache
from itertools import islice
from statistics import median
from typing import NamedTuple

import pytest

from seahaven_towers.rules import Position, deal
from seahaven_towers.solver import explain, solve
from tests.support.clock import Clock
from tests.support.filling import CHANNELS, CUP, DAILY, HEAVY, REGULARS

from .service import Environ, Service
from .setup import Bench, run_on_each_database

GAMES, ENTRANTS, ROUNDS, MOST_RATIO = 30_000, 15_000, 15, 2
PASTS, MOST_RATIO_OF_PASTS = (100, 5000), 1.5
PAGE = 20
"""A small page, so that writing its JSON does not hide the cost of finding it."""


class Case(NamedTuple):
    name: str
    requests: list[Environ]
    """Sent in turn, one a round."""


def measure(bench: Bench) -> list[bool]:
    small, large = (
        Service(*bench.filled_database(games, ENTRANTS, logs=False))
        for games in (GAMES, 10 * GAMES)
    )
    with closing(small), closing(large):
        failures = compare(small, large, ROUNDS)
    with closing(Service(bench.new_database())) as service:
        failures += compare_pasts(service)
    for name, keyed in (("without", False), ("with", True)) if bench.kind == "SQLite" else ():
        with closing(Service(bench.new_database())) as service:
            print(f"{bytes_a_move(service, keyed):,.0f} bytes a move {name} an idempotency key")
    print(*failures, sep="\n")
    return [not failures]


def compare(small: Service, large: Service, rounds: int) -> list[str]:
    pairs = list(zip(cases(small, rounds + 1), cases(large, rounds + 1), strict=True))
    for pair in pairs[2:]:  # The first two make moves and read games.
        for side, case in zip((small, large), pair, strict=True):
            items = side.send(case.requests[0]).get("items")
            assert items is None or len(items) == PAGE, f"a short page for {case.name}"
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


def compare_pasts(service: Service) -> list[str]:
    """The two players take turns, and each has had the same last week."""
    with pytest.MonkeyPatch.context() as patch:
        clock = Clock(patch)
        week = {"finished_since": (clock.time - timedelta(days=7)).isoformat()}
        for size in PASTS:
            live_a_past(service, clock, size)
    times = defaultdict(list)
    for turn in range(2 * ROUNDS):
        step = -1 if turn % 2 else 1
        taken = [time_a_puzzle(service, who, week) for who in PASTS[::step]][::step]
        for name in taken[0]:
            times[name].append(tuple(each[name] for each in taken))
    print(f"\n{'wins and puzzle results behind it':<52}{PASTS[0]:>10}{PASTS[1]:>11}{'ratio':>7}")
    ratios = {name: report(name, samples) for name, samples in times.items()}
    return [f"{name} costs too much" for name in ratios if ratios[name] > MOST_RATIO_OF_PASTS]


def live_a_past(service: Service, clock: Clock, size: int) -> None:
    """Ten puzzles and ten wins a day up to today, and the first win of each day is its daily."""
    clock.advance(-size // 10 * 86_400)
    for number in range(size):
        if number % 10 == 0:
            clock.advance(86_400)
        start = {"deal": 1} if number % 10 else {"daily": "today"}
        game = service.call("/v1/games", size, start)
        service.call(f"/v1/games/{game['id']}/batch", size, {"actions": solution(game["deal"])})
        puzzle = service.call("/v1/games", size, {"puzzle": "next"})
        action = {"actions": plan(puzzle) if number % 2 else [{"type": "resign"}]}
        service.call(f"/v1/games/{puzzle['id']}/batch", size, action)
    figures = service.call("/v1/me/stats", size)
    assert figures["won"] == figures["puzzles"]["solved"] + figures["puzzles"]["failed"] == size


@cache
def solution(number: str) -> list[object]:
    return [move.to_dict() for move in solve(deal(int(number))).moves]


def plan(game: dict) -> list[object]:
    return [move.to_dict() for move in explain(Position.from_dict(game["position"])).plan]


def time_a_puzzle(service: Service, who: int, week: dict[str, str]) -> dict[str, float]:
    dealing = service.milliseconds(service.request("/v1/games", who, {"puzzle": "next"}))
    game = service.call("/v1/games", who, {"puzzle": "next", "resume": True})
    *first, last = (service.request(f"/v1/games/{game['id']}/moves", who, it) for it in plan(game))
    for move in first:
        service.send(move)
    return {
        "the next puzzle": dealing,
        "the move that solves it": service.milliseconds(last),
        "a week's statistics": service.milliseconds(service.request("/v1/me/stats", who, **week)),
    }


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
        f" WHERE application_id = 1 AND status = 'playing' AND player_id >= {REGULARS.stop}"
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


def bytes_a_move(service: Service, keyed: bool) -> float:
    """Win games a move at a time and side by side, as the players of a busy server do."""
    moves = []
    for dealt in range(1, 61):
        winning = service.call("/v1/solve", body={"deal": dealt})["solution"] or []
        game = service.call("/v1/games", dealt, {"deal": dealt})["id"]
        for number, move in enumerate(winning):
            moves.append((number, service.request(f"/v1/games/{game}/moves", dealt, move)))
    size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    [(before,)], chance = service.sql(size), random.Random(5)
    for _, request in sorted(moves, key=lambda move: move[0]):
        if keyed:
            request["HTTP_IDEMPOTENCY_KEY"] = chance.randbytes(18).hex()  # As long as a UUID.
        service.send(request)
    return (service.sql(size)[0][0] - before) / len(moves)


if __name__ == "__main__":
    run_on_each_database(measure)
