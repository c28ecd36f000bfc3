"""The two lock files beside an SQLite database."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

if sys.platform != "win32":
    import fcntl

PRIVATE = 0o600


def write_lock(database_file: Path) -> AbstractContextManager[None]:
    """Queue behind other processes. SQLite would sleep and try again, with no order."""
    return _locked(database_file, "lock")


def use_lock(database_file: Path) -> AbstractContextManager[None]:
    """Held by each server and command for as long as it runs, so that no restore comes between."""
    return _locked(database_file, "use", shared=True)


def sole_use(database_file: Path) -> AbstractContextManager[None]:
    """Raises `BlockingIOError` if a server or a command is running."""
    return _locked(database_file, "use", wait=False)


@contextmanager
def _locked(
    database_file: Path, suffix: str, *, shared: bool = False, wait: bool = True
) -> Iterator[None]:
    # Like SQLite's own side files, it is for whoever may open the database.
    mode = stat.S_IMODE(database_file.stat().st_mode) if database_file.exists() else PRIVATE
    descriptor = os.open(f"{database_file}-{suffix}", os.O_RDONLY | os.O_CREAT, mode)
    try:
        if sys.platform != "win32":
            kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
            fcntl.flock(descriptor, kind if wait else kind | fcntl.LOCK_NB)
        yield
    finally:
        # Closing is not enough while a copy of the descriptor is open anywhere. A shared lock is
        # meant to last as long as a forked worker's copy.
        if sys.platform != "win32" and not shared:
            fcntl.flock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)
