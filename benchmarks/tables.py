"""How fast the tables are against the routes that they replace, and how they grow.

Usage: python -m benchmarks.tables [SQLite] [PostgreSQL]
Needs PostgreSQL. Exits with 1 if a figure is outside its limit.
"""

import time
from itertools import islice

from tests.support.api import Api
from tests.support.filling import HEAVY

from .setup import Bench, report, run_on_each_database

GAMES, EXPORTED, ANALYSED = 7000, 2000, 150


def seconds_a_line(client: Api, path: str, most: int | None = None) -> float:
    began = time.perf_counter()
    with client.http.stream("GET", path, headers=client.headers) as response:
        lines = sum(1 for _ in islice(response.raise_for_status().iter_lines(), most))
    return (time.perf_counter() - began) / lines


def analysis_ratio(player: Api) -> float:
    """For the player's oldest games. A route's answers are asked for one after another."""
    query = {"order": "asc", "finished_since": "2000-01-01T00:00:00Z"}
    *games, later = player.get("/v1/games", **query, limit=ANALYSED + 1)["items"]
    began = time.perf_counter()
    for game in games:
        player.http.get(
            f"/v1/games/{game['id']}/analysis", headers=player.headers
        ).raise_for_status()
    one_by_one, began = time.perf_counter() - began, time.perf_counter()
    query |= {"finished_until": later["finished_at"], "analysis": "true"}
    player.http.get("/v1/tables/moves", params=query, headers=player.headers).raise_for_status()
    as_a_table = time.perf_counter() - began
    print(f"{ANALYSED} analyses: {as_a_table:.2f} s as a table, {one_by_one:.2f} s one by one")
    return as_a_table / one_by_one


def measure(bench: Bench) -> list[bool]:
    met, times, megabytes = [], [], []
    for games in (GAMES, 10 * GAMES):
        url, key = bench.filled_database(games, entrants=games // 10)
        with bench.server(url) as server:
            bot = server.api.with_token(key)
            seconds_a_line(bot, "/v1/tables/games", 1000)  # To warm up.
            times.append(seconds_a_line(bot, "/v1/tables/games"))
            megabytes.append(server.most_megabytes())
            print(f"Of {games:,} games: {1 / times[-1]:,.0f} rows a second, {megabytes[-1]:.0f} MB")
            if games == GAMES:
                faster = seconds_a_line(bot, "/v1/export", EXPORTED) / times[0]
                met.append(report("games a second, over the export's", faster, least=5))
                ratio = analysis_ratio(bot.acting_as(str(HEAVY)))
                met.append(report("time with analysis, over one request a game", ratio, most=1.5))
    return [
        *met,
        report("time a row, at ten times the games", times[1] / times[0], most=1.5),
        report("memory, at ten times the games", megabytes[1] / megabytes[0], most=1.2),
    ]


if __name__ == "__main__":
    run_on_each_database(measure)
