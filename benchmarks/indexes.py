"""What each index of `games` costs a write: the pages that it adds to SQLite's log, and time.

Usage: python -m benchmarks.indexes
"""

import shutil
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from seahaven_towers.store import tables
from tests.support.filling import fill, play_templates

from .service import Service

GAMES, ROUNDS = 20_000, 100
WRITES = {
    "deal": ("", {"deal": 1}),
    "first move": ("/moves", {"card": "6D"}),
    "later move": ("/moves", {"card": "4D"}),
    "resign": ("/resign", {}),
}


def play(service: Service, who: int, costs: dict[str, list[tuple[int, float]]]) -> None:
    path = "/v1/games"
    for name, (action, body) in WRITES.items():
        service.sql("PRAGMA wal_checkpoint(TRUNCATE)")
        request, began = service.request(path + action, who, body), time.perf_counter()
        path = f"/v1/games/{service.send(request)['id']}"
        seconds = time.perf_counter() - began
        [(_, pages, _)] = service.sql("PRAGMA wal_checkpoint")
        costs[name].append((pages, seconds * 1000))


def main() -> None:
    with TemporaryDirectory() as name, ExitStack() as stack:
        whole = Path(name, "whole.db")
        key = fill(whole, play_templates(Path(name, "templates.db"), 48), GAMES, 2000)
        services = {}
        for index in [None, *sorted(each.name for each in tables.games.indexes)]:
            copy = shutil.copy(whole, Path(name, f"{index}.db"))
            services[index] = stack.enter_context(closing(Service(f"sqlite:///{copy}", key)))
            if index:
                services[index].sql(f"DROP INDEX {index}")
        costs = {index: defaultdict(list) for index in services}
        for who in range(100, 100 + ROUNDS):
            for index, service in services.items():
                play(service, who, costs[index])

    print(f"{'pages, and median ms':34}" + "".join(f"{name:>16}" for name in WRITES))
    for index, writes in costs.items():
        cells = (
            f"{mean(p for p, _ in w):9.1f}{median(t for _, t in w):7.2f}" for w in writes.values()
        )
        print(f"{f'less {index}' if index else 'with every index':34}{''.join(cells)}")


if __name__ == "__main__":
    main()
