"""The games table and statistics over 100,000 games, side by side with release 1.2.0.

Usage: python -m benchmarks.history [SQLite] [PostgreSQL]
Needs PostgreSQL. Exits with 1 if the answers differ, or a figure is outside its limit.
"""

import time
from contextlib import closing
from statistics import median

from httpx import Response

from seahaven_towers.store import database_at
from tests.support.api import Api

from . import release
from .setup import Bench, report, run_on_each_database

BASELINE, REVISION = "df3ac68", "0007"
"""Release 1.2.0, and the revision of its database."""
GAMES, ROUNDS = 100_000, 3
YEAR = "finished_since=2024-01-01T00:00:00Z&finished_until=2025-01-01T00:00:00Z"
PATHS = {
    "the games table": "/v1/tables/games",
    "a year's statistics": f"/v1/stats?{YEAR}",
    "a year's statistics of one channel in 500": f"/v1/stats?{YEAR}&metadata=channel:77",
}


def measure(bench: Bench) -> list[bool]:
    (old_url, old_key), (url, key) = (bench.filled_database(GAMES, GAMES // 2) for _ in range(2))
    with closing(database_at(old_url)) as database, database.migration() as connection:
        # The columns that came later are not in its way.
        connection.exec_driver_sql(f"UPDATE alembic_version SET version_num = '{REVISION}'")
    with (
        bench.server(old_url, command=release.command(BASELINE)) as old,
        bench.server(url) as new,
    ):
        sides = old.api.with_token(old_key), new.api.with_token(key)
        return [compare(name, path, sides) for name, path in PATHS.items()]


def fetch(side: Api, path: str) -> Response:
    """Waits until the last request's rest and its share of the rate limit are over."""
    time.sleep(1)
    while (answer := side.http.get(path, headers=side.headers, timeout=300)).status_code == 429:
        time.sleep(int(answer.headers["Retry-After"]))
    return answer.raise_for_status()


def compare(name: str, path: str, sides: tuple[Api, Api]) -> bool:
    times, answers = ([], []), []
    for _ in range(ROUNDS):
        for seconds, side in zip(times, sides, strict=True):
            answer = fetch(side, path)
            seconds.append(answer.elapsed.total_seconds())
            answers.append(answer)
    old, new = map(median, times)
    print(f"{name}: {old:.3f} s in 1.2.0, {new:.3f} s now")
    before, after = answers[:2]
    if "tables" in path:
        lines = zip(before.text.splitlines(), after.text.splitlines(), strict=True)
        assert all(new.startswith(old) for old, new in lines)
    else:
        assert before.json() == {field: after.json()[field] for field in before.json()}
    return report("  the time, over that of 1.2.0", new / old, most=0.5)


if __name__ == "__main__":
    run_on_each_database(measure)
