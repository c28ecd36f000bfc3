"""Finding and freezing the processes that a test started."""

import os
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest


def children_of(pid):
    return [each for each, parent in _parents().items() if parent == pid]


def is_running(pid):
    return pid in _parents()


def open_files_of(pid):
    files = set()
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                files.add(str(descriptor.readlink()))
    return files


@contextmanager
def frozen(pid):
    """Stops a process and its children. Their sockets stay open, and nothing answers on them."""
    family = [pid, *children_of(pid)]
    try:
        _signal(family, signal.SIGSTOP)
        yield
    finally:
        _signal(family, signal.SIGCONT)


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _parents():
    if not Path("/proc/self/stat").exists():
        pytest.skip("needs Linux's /proc")
    parents = {}
    for entry in Path("/proc").iterdir():
        with suppress(OSError, ValueError):  # It has ended meanwhile, or is no process.
            state, parent, *_ = (entry / "stat").read_text().rpartition(")")[2].split()
            if state != "Z":
                parents[int(entry.name)] = int(parent)
    return parents
