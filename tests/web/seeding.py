"""A server whose random deals and puzzles are the same in each run of a test."""

import fcntl
import random
import sys
from pathlib import Path

from seahaven_towers.cli import main
from seahaven_towers.deals import starts
from seahaven_towers.puzzles import progress
from tests.support.reference import ROOT

_COMMAND = """#!{python}
import sys

sys.path.append({root!r})
from tests.web.seeding import run_seeded

run_seeded({seed!r})
"""


class _Draws:
    """Stands in for `secrets`. Its state is a file, so that a test can seed a running server."""

    def __init__(self, seed_file):
        self.seed_file = seed_file

    def choice(self, options):
        return self._next().choice(options)

    def randbelow(self, limit):
        return self._next().randrange(limit)

    def _next(self):
        with self.seed_file.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            seed = file.read()
            file.write(".")
        return random.Random(seed)


def run_seeded(seed_file):
    starts.secrets = progress.secrets = _Draws(Path(seed_file))
    main()


def seeded_command(seed_file):
    """Writes a program to run in place of `seahaven-towers`."""
    command = seed_file.with_name("seeded")
    command.write_text(_COMMAND.format(python=sys.executable, root=str(ROOT), seed=str(seed_file)))
    command.chmod(0o755)
    return command
