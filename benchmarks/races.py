"""How soon a race's watchers see a card go home, what a race costs its moves, and how reads grow.

Usage: python -m benchmarks.races [SQLite] [PostgreSQL]
Needs PostgreSQL. Exits with 1 if a figure is outside its limit.
"""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import pairwise
from statistics import median, quantiles
from uuid import uuid4

import orjson

from tests.support.api import Api
from tests.support.races import OPEN, cards_home, deal, fill_race, new_race
from tests.support.servers import Server

from .setup import Bench, new_key, report, run_on_each_database

ENTRANTS, SECONDS, READS = 50, 30, 200
MOST = {
    "a card going home to every watcher, 95th percentile, ms": 500,
    "moves in a race over moves in none, 90th percentile": 3,
    "reading 10,000 entrants over reading 100": 5,
}


class Client:
    """Lighter than httpx, since a hundred of these share two cores with the server."""

    def __init__(self, server: Server, player: Api) -> None:
        self.connection, self.headers = HTTPConnection("127.0.0.1", server.port), player.headers

    def send(
        self, method: str, path: str, body: object = None, **headers: str
    ) -> tuple[str, bytes]:
        headers = self.headers | headers | ({"Content-Type": "application/json"} if body else {})
        self.connection.request(method, path, orjson.dumps(body) if body else None, headers)
        response = self.connection.getresponse()
        assert response.status in (200, 304), response.read()
        return response.headers["ETag"], response.read()


def play(client: Client, game: str, moves: list[dict], began: float) -> list[tuple]:
    """When each move was sent, how long it took, and the cards that were home after it."""
    made = []
    for number, move in enumerate(moves[:SECONDS]):
        time.sleep(max(0, began + number - time.perf_counter()))
        sent = time.perf_counter()
        _, body = client.send("POST", f"{game}/moves", move, **{"Idempotency-Key": str(uuid4())})
        made.append((sent, time.perf_counter() - sent, cards_home(orjson.loads(body))))
    return made


def watch(client: Client, race: str, stopping: threading.Event) -> list[tuple[float, bytes]]:
    (tag, _), seen = client.send("GET", race), []
    while not stopping.is_set():
        tag, body = client.send("GET", f"{race}?wait=3", **{"If-None-Match": tag})
        seen += [(time.perf_counter(), body)] if body else []
    return seen


def play_all(server: Server, players: list[Api], games: list[str], moves: list[dict]) -> list[list]:
    chance, began = random.Random(1), time.perf_counter() + 1
    starts = [began + chance.random() for _ in players]
    clients = [Client(server, player) for player in players]
    with ThreadPoolExecutor(ENTRANTS) as pool:
        return list(pool.map(play, clients, games, [moves] * ENTRANTS, starts))


def delays(ids: list[str], played: list[list], watched: list[list]) -> list[float]:
    """For each card that went home, how long until the last watcher had an answer that knew of it.

    An answer shows only the leaders and the watcher, so a card that none shows is left out.
    """
    sightings: dict[tuple[int, str], list[tuple[float, int]]] = {}
    for watcher, answers in enumerate(watched):
        for at, body in answers:
            race = orjson.loads(body)
            for row in [*race["leaders"], race["me"]]:
                sightings.setdefault((watcher, row["player"]["id"]), []).append(
                    (at, row["cards_home"])
                )
    found = []
    for player, moves in zip(ids, played, strict=True):
        for (_, _, before), (sent, _, home) in pairwise(moves):
            firsts = [
                next(((at, n) for at, n in sightings.get((watcher, player), ()) if n >= home), None)
                for watcher in range(len(watched))
            ]
            shown = [at - sent for at, n in filter(None, firsts) if n == home]
            if home > before and len(shown) == len(watched):
                found.append(max(shown) * 1000)
    return found


def measure_race(server: Server) -> list[float]:
    players = [server.api.guest() for _ in range(ENTRANTS)]
    ids = [player.get("/v1/me")["id"] for player in players]
    race = new_race(*players, **OPEN, rules={"autoplay": False})
    games = [deal(player, race) for player in players]
    moves, start = players[0].solution(games[0]), players[0].get(games[0])
    alone = [player.new_game(deal=start["deal"], rules=start["rules"]) for player in players]
    # The end of a game, where most moves send a card home.
    opening, moves = moves[: -SECONDS - 1], moves[-SECONDS - 1 :]
    for player, game in zip(players * 2, games + alone, strict=True):
        player.post(f"{game}/batch", {"actions": opening})

    quiet, stopping = play_all(server, players, alone, moves), threading.Event()
    with ThreadPoolExecutor(ENTRANTS) as pool:
        watchers = [pool.submit(watch, Client(server, each), race, stopping) for each in players]
        try:
            raced = play_all(server, players, games, moves)
            time.sleep(1)
        finally:
            stopping.set()
    times = delays(ids, raced, [watcher.result() for watcher in watchers])
    slow, usual = (
        quantiles([took * 1000 for moves in each for _, took, _ in moves], n=10)[-1]
        for each in (raced, quiet)
    )
    print(f"{len(times)} cards, median {median(times):.0f} ms; moves {slow:.1f} and {usual:.1f} ms")
    return [quantiles(times, n=20)[-1], slow / usual]


def measure_reads(server: Server, url: str) -> float:
    bot = server.api.with_token(new_key(url))
    reader, times = bot.acting_as("last"), {}
    for size in (100, 10_000):
        race = new_race(bot, **OPEN, max_entrants=size)
        fill_race(url, race, size - 1)
        assert reader.post(f"{race}/entrants")["me"]["rank"] == size
        times[race] = []
    client = Client(server, reader)
    for _ in range(READS):
        for race, taken in times.items():
            began = time.perf_counter()
            client.send("GET", race)
            taken.append((time.perf_counter() - began) * 1000)
    small, large = map(median, times.values())
    print(f"reads {small:.1f} and {large:.1f} ms")
    return large / small


def measure(bench: Bench) -> list[bool]:
    url = bench.new_database()
    with bench.server(url) as server:
        figures = [*measure_race(server), measure_reads(server, url)]
    return [report(name, each, most=MOST[name]) for name, each in zip(MOST, figures, strict=True)]


if __name__ == "__main__":
    run_on_each_database(measure)
