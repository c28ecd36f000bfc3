"""How long a database of release 1.0.0 with a million games takes to migrate, and how much disk.

Usage: python -m benchmarks.upgrade
Needs PostgreSQL, and 8 GB of temporary disk.
"""

import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import psycopg

from seahaven_towers.store import database_at
from tests.support.databases import copy_to_postgresql
from tests.support.servers import COMMAND, environment
from tests.support.services import PostgreSQL

from . import release

GAMES = 1_000_000

_FILL = f"""
import sys
from pathlib import Path
from benchmarks.scale_fill import fill, play_templates

path = Path(sys.argv[1])
fill(path, play_templates(path.with_name("templates.db")), {GAMES}, 50_000)
"""


def report(name: str, url: str, kept: Callable[[], int]) -> None:
    """Temporary files count too, so disk is read off the whole file system."""
    before, free, began = kept(), shutil.disk_usage(gettempdir()).free, time.perf_counter()
    least_free = free
    with subprocess.Popen([COMMAND, "migrate"], env=environment(database_url=url)) as process:
        while process.poll() is None:
            least_free = min(least_free, shutil.disk_usage(gettempdir()).free)
            time.sleep(0.1)
    assert process.returncode == 0
    print(
        f"{name}: {time.perf_counter() - began:.0f} s, {(free - least_free) / 1e6:,.0f} MB at most,"
        f" {(kept() - before) / 1e6:,.0f} MB for good",
        flush=True,
    )


def main() -> None:
    old = Path(release.command(release.FIRST_RELEASE))
    with TemporaryDirectory() as name:
        scratch, cluster = Path(name), PostgreSQL(fsync="on")
        file, url = scratch / "seahaven.db", cluster.new_database()
        try:
            # The release's own benchmark fills it, so it is as that release would leave it.
            subprocess.run(
                [old.with_name("python"), "-c", _FILL, file], cwd=old.parents[2], check=True
            )
            subprocess.run([old, "migrate"], env=environment(database_url=url), check=True)
            with (
                closing(database_at(f"sqlite:///{file}")) as source,
                closing(database_at(url)) as target,
            ):
                copy_to_postgresql(source, target)

            def stored() -> int:
                with psycopg.connect(url, autocommit=True) as connection:
                    connection.execute("CHECKPOINT")
                    return connection.execute(
                        "SELECT pg_database_size(current_database())"
                    ).fetchone()[0]

            report("PostgreSQL", url, stored)
        finally:
            cluster.remove()
        report("SQLite", f"sqlite:///{file}", lambda: file.stat().st_size)


if __name__ == "__main__":
    main()
