"""The databases, servers and data that the benchmarks share, and how they report a limit."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from seahaven_towers.store import database_at
from seahaven_towers.store.migrating import migrate
from tests.support import filling
from tests.support.databases import copy_to_postgresql
from tests.support.servers import Server, run_command
from tests.support.services import PostgreSQL

KINDS = ("SQLite", "PostgreSQL")
WORKERS = 2


class Bench:
    """A scratch directory, and databases of one kind."""

    def __init__(self, kind: str, stack: ExitStack) -> None:
        self.kind, self._numbers = kind, count()
        self.scratch = Path(stack.enter_context(TemporaryDirectory(prefix="seahaven-")))
        self.cluster = PostgreSQL(fsync="on") if kind == "PostgreSQL" else None
        if self.cluster:
            stack.callback(self.cluster.remove)

    def new_database(self) -> str:
        return self.cluster.new_database() if self.cluster else f"sqlite:///{self._new_file()}"

    def filled_database(self, games: int, entrants: int, *, logs: bool = True) -> tuple[str, str]:
        """Its URL, and its application's key. Without `logs`, a game may keep one event only."""
        file = self._new_file()
        key = filling.fill(file, self._templates, games, entrants)
        if not self.cluster:
            return f"sqlite:///{file}", key
        url = self.new_database()
        with closing(filling.open_migrated(file)) as source, closing(database_at(url)) as target:
            migrate(target)
            copy_to_postgresql(source, target, whole_logs=logs)
        file.unlink()
        return url, key

    @contextmanager
    def server(self, url: str, workers: int = WORKERS, **settings: object) -> Iterator[Server]:
        """With the default settings, rate limits included, unless others are given."""
        settings = {"database_url": url, "rate_limit": None, **settings}
        with closing(Server(self.scratch, workers, **settings)) as server:
            server.start().wait_for_workers()
            yield server

    @cached_property
    def _templates(self) -> filling.Templates:
        return filling.play_templates(self._new_file())

    def _new_file(self) -> Path:
        return self.scratch / f"{next(self._numbers)}.db"


@contextmanager
def bench_on(kind: str = "SQLite") -> Iterator[Bench]:
    with ExitStack() as stack:
        yield Bench(kind, stack)


def run_on_each_database(measure: Callable[[Bench], list[bool]]) -> None:
    """Those that the command line names, or else both. Exits with 1 if a limit is missed."""
    met = []
    for kind in [kind for kind in KINDS if kind in sys.argv] or KINDS:
        print(f"\n{kind}", flush=True)
        with bench_on(kind) as bench:
            met += measure(bench)
    sys.exit(not all(met))


def new_key(url: str) -> str:
    """The database must have been migrated, as a server does when it starts."""
    created = run_command("apps", "create", "bot", database_url=url)
    created.check_returncode()
    return created.stdout.strip()


def report(
    name: str, figure: float, *, least: float | None = None, most: float | None = None
) -> bool:
    """Prints a figure, and says whether it is within its limit."""
    limit = f"at least {least}" if least else f"at most {most}" if most else ""
    print(f"{name:60}{figure:9,.2f}  {limit}", flush=True)
    return (least or figure) <= figure <= (most or figure)
