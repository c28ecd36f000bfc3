"""Measures standings, leaderboards, hiding and pictures in a large community, on SQLite.

Usage: python -m benchmarks.community
Needs 5 GB of temporary disk. Exits with 1 if a limit is missed.
"""

import sqlite3
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.service import Service
from benchmarks.setup import bench_on
from seahaven_towers.deals import starts
from seahaven_towers.rules.variants import DEFAULT_VARIANT
from seahaven_towers.store import schema
from seahaven_towers.store.column_types import EPOCH, MICROSECOND

ROUNDS = 15
ENTRIES = 50_000
"""A day. Each player wins five days of the seven."""
WEEK = [date(2024, 7, 1) + timedelta(days=day) for day in range(7)]
CHANNELS, HIDDEN = 500, 100
VETERAN, VETERANS_ENTRIES = 1, 1000
MOST_MILLISECONDS = {
    "standings, first page": 300,
    "standings, around me": 300,
    "standings of one channel": 300,
    "leaderboard, first page": 20,
    "leaderboard, around me": 20,
    "leaderboard of one channel": 20,
    "hiding or showing the veteran": 20,
    "a game's PNG": 30,
}

NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"
PLAN = "CREATE TEMP TABLE plan (id INTEGER PRIMARY KEY, player, deal, at, moves);"
_FAST = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000;"


def main() -> int:
    with bench_on() as bench:
        sides = [crowded(bench.scratch / f"{times}.db", times * ENTRIES) for times in (1, 10)]
        with closing(sides[0]), closing(sides[1]):
            failures = compare(sides, ROUNDS)
    print("\nFAILED: " + "; ".join(failures) if failures else "\nPassed.")
    return 1 if failures else 0


def copy(table: str, source: str, **changed: str) -> str:
    """For each row `p` of the plan, copies the rows `t` that `source` picks from the table."""
    names = schema.metadata.tables[table].columns.keys()
    values = ", ".join(changed.get(name, f't."{name}"') for name in names)
    columns = ", ".join(f'"{name}"' for name in names)
    return f"""
        CREATE TEMP TABLE first_{table} AS SELECT * FROM {table} t WHERE {source};
        INSERT INTO {table} ({columns}) SELECT {values} FROM plan p CROSS JOIN first_{table} t;
    """


def crowded(path: Path, entries: int) -> Service:
    """Copies one won game, with only its last event, for each entry of a week."""
    service = Service(f"sqlite:///{path}")
    game = service.call("/v1/games", VETERAN, {"deal": 1, "metadata": {"channel": "0"}})["id"]
    solution = service.call("/v1/solve", body={"deal": 1})["solution"]
    service.call(f"/v1/games/{game}/batch", VETERAN, {"actions": solution})
    service.close()

    players = entries * 7 // 5
    script = f"""{_FAST} BEGIN; {PLAN} INSERT INTO plan (id) VALUES (1);
        {NUMBERS.format(players)}
        INSERT INTO players (id, public_id, application_id, external_id, created_at, hidden)
        SELECT i + 1, printf('%014d', i), 1, i + 1, 0, i <= {HIDDEN} FROM n;
        {NUMBERS.format(VETERANS_ENTRIES - 1)}
        INSERT INTO plan (player, deal, at, moves) SELECT {VETERAN}, i + 1, i, 100 FROM n;
    """
    for number, day in enumerate(WEEK):
        morning = (starts.when_current(day)[0] - EPOCH) // MICROSECOND
        script += f"""{NUMBERS.format(players)}
            INSERT INTO plan (player, deal, at, moves)
            SELECT i + 1, {starts.daily_origin(day, DEFAULT_VARIANT).deal},
                {morning} + abs(random() % 86400000000) AS at, 100 + abs(random() % 30)
            FROM n WHERE (i + {number}) % 7 < 5 ORDER BY at;
        """
    own = {"game_id": "p.id", "player_id": "p.player", "deal": "p.deal"}
    entry = own | {"card_moves": "p.moves", "finished_at": "p.at"}
    channel = f"CAST(p.player % {CHANNELS} AS TEXT)"
    times = dict.fromkeys(("created_at", "updated_at", "finished_at"), "p.at")
    script += "DELETE FROM plan WHERE id = 1;"
    script += copy("games", "1", id="p.id", public_id="printf('%014d', p.id)", **own, **times)
    script += copy("events", f"version = {len(solution)}", **own)
    script += copy("game_metadata", "1", value=channel, **own, **times)
    script += copy("leaderboard_entries", "1", **entry)
    script += copy("leaderboard_metadata", "1", value=channel, **entry)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"{script} COMMIT; PRAGMA journal_mode = WAL;")
    return Service(f"sqlite:///{path}", service.key)


def requests_to(service: Service) -> dict:
    """Each name's maker of requests. The caller is last on the leaderboard, which costs most."""
    deal = starts.daily_origin(WEEK[0], DEFAULT_VARIANT).deal
    [(me,)] = service.sql(
        "SELECT player_id FROM leaderboard_entries"
        f" WHERE community = 1 AND deal = '{deal}' AND variant = '{DEFAULT_VARIANT}'"
        f" AND player_id > {HIDDEN + 1}"
        " ORDER BY card_moves DESC, finished_at DESC LIMIT 1"
    )
    channel, around = {"metadata": f"channel:{me % CHANNELS}"}, {"around": "me"}
    veteran, flags = service.call("/v1/me", VETERAN)["id"], cycle([True, False])

    def standings(**query):
        week = {"from": WEEK[0], "to": WEEK[-1]}
        return lambda: service.request("/v1/standings", me, limit=20, **week, **query)

    def leaderboard(**query):
        return lambda: service.request(f"/v1/deals/{deal}/leaderboard", me, limit=20, **query)

    def hide():
        request = service.request(f"/v1/players/{veteran}", body={"hidden": next(flags)})
        return request | {"REQUEST_METHOD": "PATCH"}

    dealt = service.call("/v1/games", me, {"deal": deal})["id"]
    makers = [standings(), standings(**around), standings(**channel)]
    makers += [leaderboard(), leaderboard(**around), leaderboard(**channel), hide]
    makers.append(lambda: service.request(f"/v1/games/{dealt}/board.png", me))
    for make in makers[:6]:
        assert service.send(make())["me"]
    return dict(zip(MOST_MILLISECONDS, makers, strict=True))


def compare(sides: list[Service], rounds: int) -> list[str]:
    def milliseconds(service: Service, request: dict) -> float:
        began = time.perf_counter()
        b"".join(service.stream(request))
        return (time.perf_counter() - began) * 1000

    makers, failures = list(map(requests_to, sides)), []
    print(
        f"{f'median of {rounds}, ms':<32}{ENTRIES:>10,}{10 * ENTRIES:>10,}{'ratio':>7}{'limit':>7}"
    )
    for name, limit in MOST_MILLISECONDS.items():
        times = [
            [milliseconds(side, made[name]()) for side, made in zip(sides, makers, strict=True)]
            for _ in range(rounds)
        ]
        small, large = map(median, zip(*times, strict=True))
        print(f"{name:<32}{small:>10.1f}{large:>10.1f}{large / small:>7.1f}{limit:>7}", flush=True)
        failures += [f"{name} takes {small:.0f} ms"] * (small > limit)
    return failures


if __name__ == "__main__":
    sys.exit(main())
