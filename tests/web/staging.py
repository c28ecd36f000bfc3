"""A real server, whose random draws a test seeds and whose clock it can hold."""

import fcntl
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

from seahaven_towers import model
from seahaven_towers.deals import starts
from seahaven_towers.puzzles import progress
from tests.support.reference import ROOT
from tests.support.servers import command_with

_PRELUDE = """
import sys

sys.path.append({root!r})
from tests.web.staging import stage

stage({seed!r})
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


class ServerClock:
    """The time of the servers that run in a directory. It is the real one until it is held."""

    def __init__(self, directory):
        self._file = directory / "held-time"

    def now(self, zone=UTC):
        try:
            return datetime.fromisoformat(self._file.read_text())
        except FileNotFoundError:
            return datetime.now(zone)

    def hold(self, seconds_later=0):
        # A server must never read half of the file.
        draft = self._file.with_suffix(".draft")
        draft.write_text((self.now() + timedelta(seconds=seconds_later)).isoformat())
        draft.replace(self._file)

    def release(self):
        self._file.unlink()


def stage(seed_file):
    model.datetime = ServerClock(Path.cwd())
    starts.secrets = progress.secrets = _Draws(Path(seed_file))


def staged_command(seed_file):
    prelude = _PRELUDE.format(root=str(ROOT), seed=str(seed_file))
    return command_with(seed_file.with_name("staged"), prelude)
