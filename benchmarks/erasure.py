"""Measures pruning beside play, and what erasures leave in SQLite's files.

Run `python -m benchmarks.erasure`. Exits with 1 if a move fails, or if the log is not emptied soon.
"""

import random
import re
import sqlite3
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.community import NUMBERS, PLAN, copy
from benchmarks.service import Service
from benchmarks.setup import Bench, bench_on
from tests.support.servers import run_command

GUESTS = 100_000
PLAYERS, GAMES_EACH, ERASED = 2500, 5, 500
MOST_SECONDS = 2


def main() -> int:
    with bench_on() as bench:
        failures = prune_beside_play(bench) + erase_many(bench.scratch / "erased.db")
    print("\nFAILED: " + "; ".join(failures) if failures else "\nPassed.")
    return 1 if failures else 0


def prune_beside_play(bench: Bench) -> list[str]:
    """Each idle guest has a token and a game of ten moves. Four other guests play meanwhile."""
    path = bench.scratch / "pruned.db"
    url = f"sqlite:///{path}"
    with bench.server(url) as server:
        guest = server.api.guest(name="Idle")
        game = guest.new_game(deal=1, metadata={"channel": "0"})
        guest.post(f"{game}/batch", {"actions": guest.solution(game)[:10]})
        own = {"game_id": "p.id", "player_id": "p.id", "created_at": "0", "updated_at": "0"}
        own |= {"id": "p.id", "public_id": "lower(hex(randomblob(7)))", "hash": "randomblob(32)"}
        own |= {"marked_at": "NULL", "number": "p.id"}
        script = (
            f"BEGIN; {PLAN} {NUMBERS.format(GUESTS)} INSERT INTO plan (id) SELECT i + 1 FROM n;"
        )
        for table in (
            "players",
            "tokens",
            "games",
            "events",
            "game_metadata",
            "first_tries",
            "changes",
        ):
            script += copy(table, "1", **own)
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(f"{script} COMMIT; PRAGMA wal_checkpoint(TRUNCATE);")

        def play(until) -> list[tuple[int, float]]:
            player, answers = server.api.guest(), []
            while not until():
                game = player.new_game(deal=1)
                for action, body in [("moves", {"card": "6D"}), ("undo", {})] * 20:
                    began = time.perf_counter()
                    status = player.send("POST", f"{game}/{action}", body).status_code
                    answers.append((status, (time.perf_counter() - began) * 1000))
                    time.sleep(0.02)
            return answers

        def report(name: str, until) -> Counter:
            answers = [each for part in pool.map(play, [until] * 4) for each in part]
            times = sorted(taken for _, taken in answers)
            figures = median(times), times[len(times) * 99 // 100], times[-1]
            words = "median {:.0f} ms, 99th percentile {:.0f}, slowest {:.0f}".format(*figures)
            print(f"  {len(times):,} moves {name}: {words}")
            return Counter(status for status, _ in answers)

        print(f"Pruning {GUESTS:,} idle guests:")
        with ThreadPoolExecutor(5) as pool:
            began = time.monotonic()
            report("alone", lambda: time.monotonic() > began + 10)
            began, command = time.monotonic(), ("players", "prune", "--idle-days", "30")
            pruning = pool.submit(run_command, *command, database_url=url, timeout=3600)
            statuses = report("beside it", pruning.done)
            said = pruning.result().stdout.strip()
        print(f"  {said} It took {time.monotonic() - began:.0f} s. Statuses: {dict(statuses)}")
    failed = {
        "a move failed": statuses.keys() != {200},
        "guests are left": f"{GUESTS:,} of" not in said,
    }
    return [failure for failure, happened in failed.items() if happened]


def erase_many(path: Path) -> list[str]:
    """Each player's id, name and metadata hold their number, so that a search can tell whose."""
    chance, delays = random.Random(1), []
    with closing(Service(f"sqlite:///{path}")) as service:
        users = play_side_by_side(service, chance)
        erased = set(chance.sample(range(PLAYERS), ERASED))
        for count, number in enumerate(erased):
            leaving = service.request("/v1/me", users[number]) | {"REQUEST_METHOD": "DELETE"}
            list(service.stream(leaving))
            if count % 25 == 0:
                began = time.monotonic()
                while Path(f"{path}-wal").stat().st_size and time.monotonic() < began + 10:
                    time.sleep(0.005)
                delays.append(time.monotonic() - began)

    def report(when: str) -> None:
        data = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
        left = {
            kind: len(erased & set(map(int, re.findall(kind.encode() + rb"-(\d{6})", data))))
            for kind in ("external_id", "name", "metadata")
        }
        print(f"  erased players with a stray copy {when}: {left}")

    print(f"\nErasing {ERASED} of {PLAYERS:,} players with {GAMES_EACH} games each on average:")
    print(f"  the log was empty after at most {max(delays):.2f} s, in {len(delays)} looks")
    report("in the files")
    backup = path.with_name("clean.db")
    for command in "backup", "restore":
        run_command(command, backup, database_url=f"sqlite:///{path}").check_returncode()
    next(path.parent.glob(f"{path.name}.replaced-*")).unlink()
    report("after a backup and a restore")
    return ["the log was not emptied in time"] * (max(delays) > MOST_SECONDS)


def play_side_by_side(service: Service, chance: random.Random) -> list[str]:
    """Twenty games are open at a time, and two in five are won. Gives the players' external ids."""
    solution = service.call("/v1/solve", body={"deal": 2})["solution"]
    users, open_games = [], []
    for turn in range(PLAYERS * GAMES_EACH):
        number = chance.randrange(len(users)) if turn % GAMES_EACH else len(users)
        if number == len(users):
            users.append(f"{chance.getrandbits(32):08x}-external_id-{number:06}")
            naming = service.request("/v1/me", users[number], {"name": f"name-{number:06}"})
            service.send(naming | {"REQUEST_METHOD": "PATCH"})
        metadata = {"note": f"{chance.getrandbits(16):04x}-metadata-{number:06}"}
        game = service.call("/v1/games", users[number], {"deal": 2, "metadata": metadata})
        open_games.append((game["id"], users[number]))
        if len(open_games) > 20:
            game_id, user = open_games.pop(chance.randrange(20))
            actions = solution if chance.random() < 0.4 else [solution[0], {"type": "resign"}]
            service.call(f"/v1/games/{game_id}/batch", user, {"actions": actions})
    return users


if __name__ == "__main__":
    sys.exit(main())
