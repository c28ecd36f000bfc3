"""How other players' moves fare beside one caller who asks a lot, with default settings.

Usage: python -m benchmarks.fairness [CASE ...]
Exits with 1 if a move fails, the moves' 90th percentile passes four times the quiet one, the heavy
caller gets nothing done, or a worker passes 250 MB.
"""

import json
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import cycle
from multiprocessing import Manager, get_context
from statistics import quantiles
from threading import Event
from typing import NamedTuple
from uuid import uuid4

import httpx

from tests.support import hogs
from tests.support.api import Api
from tests.support.reference import LOST_FREECELL_DEALS

from .setup import Bench, bench_on

PLAYERS = 4
PAUSE = 0.05
"""Between one client's requests. The heavy caller pays no heed to `Retry-After`."""
THOUGHT = 0.25
"""Between the requests of a player who follows hints."""
QUIET_SECONDS, BUSY_SECONDS = 4, 12
MOST_RATIO, MOST_MEGABYTES = 4, 250


class Request(NamedTuple):
    method: str
    path: str
    headers: dict[str, str]
    body: bytes | None = None


def request(player: Api, method: str, path: str, body: object = None) -> Request:
    content = None if body is None else json.dumps(body, ensure_ascii=False).encode()
    return Request(method, path, player.headers | {"Content-Type": "application/json"}, content)


def send(connection: HTTPConnection, wanted: Request, **headers: str) -> int:
    connection.request(wanted.method, wanted.path, wanted.body, wanted.headers | headers)
    with connection.getresponse() as response:
        response.read()
        return response.status


# The other players


def play(port: int, games: Sequence[Sequence[Request]], stop: Event) -> list[tuple[int, float]]:
    """Each game's requests in turn until told to stop. Gives each one's status and seconds."""

    def play_one(requests: Sequence[Request]) -> list[tuple[int, float]]:
        answers, chance = [], random.Random(requests[0].path)
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            while not stop.is_set():
                for each in requests:
                    began = time.perf_counter()
                    status = send(connection, each, **{"Idempotency-Key": str(uuid4())})
                    answers.append((status, time.perf_counter() - began))
                    time.sleep(chance.uniform(0, 2 * PAUSE))  # Or they would fall into step.
        return answers

    with ThreadPoolExecutor(len(games)) as pool:
        return [answer for answers in pool.map(play_one, games) for answer in answers]


def move_and_undo(player: Api) -> list[Request]:
    game = player.new_game(deal=1)
    return [
        request(player, "POST", f"{game}/moves", {"card": "6D"}),
        request(player, "POST", f"{game}/undo"),
    ]


def follow_hints(port: int, tokens: Sequence[str], stop: Event) -> list[tuple[int, float]]:
    """Coached games of FreeCell, with a hint before each move. Gives what `play` does."""

    def play_one(token: str) -> list[tuple[int, float]]:
        answers, chance, game = [], random.Random(tokens.index(token)), None
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60) as http:

            def post(path: str, body: object) -> dict:
                time.sleep(chance.uniform(0, 2 * THOUGHT))
                answer = http.post(path, json=body)
                answers.append((answer.status_code, answer.elapsed.total_seconds()))
                return answer.raise_for_status().json()

            while not stop.is_set():
                if game is None or game["status"] == "won":
                    wanted = {"variant": "freecell", "winnable": True, "coach": True}
                    game = http.post("/v1/games", json=wanted).raise_for_status().json()
                path = f"/v1/games/{game['id']}"
                game = post(f"{path}/moves", post(f"{path}/hint", {})["move"])
        return answers

    with ThreadPoolExecutor(len(tokens)) as pool:
        return [answer for answers in pool.map(play_one, tokens) for answer in answers]


# The heavy caller. Each case prepares on a server without limits, and gives what to do.

Hog = Callable[[int], Counter[int]]


def flood(
    requests: Sequence[Request],
    clients: int = 8,
    pause: float = PAUSE,
    seconds: int = BUSY_SECONDS,
) -> Hog:
    turns = cycle(requests)

    def hog(port: int) -> Counter[int]:
        end = time.monotonic() + seconds

        def keep_sending(number: int) -> Counter[int]:
            statuses, due = Counter(), time.monotonic() + pause * number / clients
            with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
                while (due := max(due, time.monotonic() + PAUSE)) < end:
                    time.sleep(max(due - time.monotonic(), 0))
                    statuses[send(connection, next(turns))] += 1
                    due += pause
            return statuses

        with ThreadPoolExecutor(clients) as pool:
            return sum(pool.map(keep_sending, range(clients)), Counter())

    return hog


def solves(player: Api) -> Hog:
    solve = request(player, "POST", "/v1/solve", {"board": hogs.HARDEST_BOARD})
    return flood([solve], clients=20, pause=4)  # Five a second.


def hints_and_reviews(player: Api) -> Hog:
    playing, finished = (player.new_game(board=hogs.HARDEST_BOARD) for _ in range(2))
    player.post(f"{finished}/resign")
    hint = request(player, "POST", f"{playing}/hint")
    return flood([hint, request(player, "GET", f"{finished}/review")])


def hints(player: Api) -> Hog:
    return flood([request(player, "POST", f"{player.new_game(board=hogs.HARDEST_BOARD)}/hint")])


def explanations(player: Api) -> Hog:
    return flood([request(player, "POST", "/v1/explain", {"board": hogs.HARDEST_BOARD})])


def freecell_pars(player: Api) -> Hog:
    paths = [f"/v1/deals/{deal}/par?variant=freecell" for deal in range(1, 500)]
    return flood([request(player, "GET", path) for path in paths])


def freecell_losses(player: Api) -> Hog:
    """Explanations of the deals that cannot be won."""
    bodies = [{"deal": deal, "variant": "freecell"} for deal in LOST_FREECELL_DEALS]
    return flood([request(player, "POST", "/v1/explain", body) for body in bodies])


def coached_games(player: Api) -> Hog:
    body = {"board": hogs.HARDEST_BOARD, "coach": True}
    return flood([request(player, "POST", "/v1/games", body)])


def catalogue(_player: Api) -> Hog:
    return flood([Request("GET", "/v1/puzzles?limit=1000", {})], clients=16)


def next_puzzles(player: Api) -> Hog:
    return flood([request(player, "POST", "/v1/games", {"puzzle": "next"})])


def statistics(player: Api) -> Hog:
    def play_one(_: int) -> None:
        actions = [hogs.TO_AND_FRO[0], {"type": "resign"}]
        player.post(f"{player.new_game(deal=1)}/batch", {"actions": actions})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play_one, range(2500)))
    return flood([request(player, "GET", "/v1/me/stats")])


def fifty_guests(player: Api) -> Hog:
    guests, paths = [player.guest() for _ in range(50)], ["puzzles?limit=1000", "deals/1/board.png"]
    batch = {"actions": hogs.TO_AND_FRO * 500}
    requests = [request(guest, "GET", f"/v1/{path}") for path in paths for guest in guests]
    requests += [request(it, "POST", f"{it.new_game(deal=1)}/batch", batch) for it in guests]
    random.Random(1).shuffle(requests)
    return flood(requests)


def analyses(player: Api) -> Hog:
    return flood([request(player, "POST", "/v1/analysis", {"board": hogs.LONGEST_PROOF})])


def pictures(player: Api) -> Hog:
    return flood([request(player, "GET", f"/v1/deals/{deal}/board.png") for deal in range(1, 100)])


def imports(player: Api) -> Hog:
    return flood([request(player, "POST", "/v1/games/import", hogs.long_record(player))])


def erasure(player: Api) -> Hog:
    record = json.dumps(hogs.long_record(player))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: player.post("/v1/games/import", content=record), range(100)))

    def hog(port: int) -> Counter[int]:
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            return Counter([send(connection, request(player, "DELETE", "/v1/me"))])

    return hog


def metadata(player: Api) -> Hog:
    return flood([request(player, "POST", "/v1/games", {"metadata": hogs.LARGEST_METADATA})])


def batches(player: Api) -> Hog:
    games, body = (player.new_game(deal=1) for _ in range(50)), {"actions": hogs.TO_AND_FRO * 500}
    return flood([request(player, "POST", f"{game}/batch", body) for game in games])


def tables(player: Api) -> Hog:
    for deal in range(1, 100):
        game = player.new_game(deal=deal)
        player.post(f"{game}/batch", {"actions": player.solution(game) or [{"type": "resign"}]})
    paths = ["/v1/tables/moves", "/v1/tables/moves?analysis=true", "/v1/tables/games"]
    return flood([request(player, "GET", path) for path in paths])


def stalls(_player: Api) -> Hog:
    def hog(port: int) -> Counter[int]:
        with hogs.stalled_connections(port, 10_000) as connections:
            time.sleep(BUSY_SECONDS)
            connections[1].sendall(b'"deal": 1}'.ljust(99))  # One ends after all, and is answered.
            return Counter([int(connections[1].recv(100).split()[1])])

    return hog


CASES = {
    case.__name__: case
    for case in (
        solves,
        hints_and_reviews,
        hints,
        explanations,
        freecell_pars,
        freecell_losses,
        coached_games,
        catalogue,
        next_puzzles,
        statistics,
        fifty_guests,
        analyses,
        pictures,
        imports,
        erasure,
        metadata,
        batches,
        tables,
        stalls,
    )
}
BESIDE_HINTS = {f"{case.__name__}+hints": case for case in (freecell_pars, freecell_losses)}
"""In these the other players follow hints in FreeCell, and their hints are timed too."""
CASES |= BESIDE_HINTS


def measure(name: str, bench: Bench) -> bool:
    url = bench.new_database()
    with bench.server(url, rate_limit="off") as unlimited:
        api = unlimited.api
        hog = CASES[name](api.guest())
        guests = [api.guest() for _ in range(PLAYERS)]
        others, games = play, list(map(move_and_undo, guests))
        if name in BESIDE_HINTS:
            others, games = follow_hints, [guest.secret for guest in guests]
    with (
        bench.server(url) as server,
        Manager() as manager,
        # In a process of their own, so that the heavy caller's threads do not slow their clock.
        ProcessPoolExecutor(1, get_context("spawn")) as players,
    ):

        def beside(activity: Callable[[], object]) -> tuple[list[tuple[int, float]], object]:
            stop = manager.Event()
            moves = players.submit(others, server.port, games, stop)
            try:
                result = activity()
            finally:
                stop.set()
            return moves.result(), result

        beside(lambda: time.sleep(3))  # To warm up.
        quiet, _ = beside(lambda: time.sleep(QUIET_SECONDS))
        busy, statuses = beside(lambda: hog(server.port))
        megabytes = server.most_megabytes()

    calm, p90, p99 = percentile(quiet, 90), percentile(busy, 90), percentile(busy, 99)
    failed = sum(status != 200 for status, _ in quiet + busy)
    done = sum(number for status, number in statuses.items() if status < 300)
    print(
        f"{name:22}{calm:7.1f}{p90:7.1f}{p90 / calm:7.1f}{p99:7.0f}{failed:8}{megabytes:6.0f}"
        f"  {dict(sorted(statuses.items()))}",
        flush=True,
    )
    return not failed and done > 0 and p90 <= MOST_RATIO * calm and megabytes < MOST_MEGABYTES


def percentile(answers: Sequence[tuple[int, float]], which: int) -> float:
    """In milliseconds."""
    return 1000 * quantiles([seconds for _, seconds in answers], n=100)[which - 1]


def main() -> int:
    print(
        f"{'ms a move':22}{'quiet':>7}{'p90':>7}{'ratio':>7}{'p99':>7}{'failed':>8}{'MB':>6}",
        end="",
    )
    print("  the heavy caller's answers", flush=True)
    met = []
    for name in sys.argv[1:] or CASES:
        with bench_on() as bench:
            met.append(measure(name, bench))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
