"""Lines up SQLite's writers, across threads and processes.

Left to itself SQLite has them sleep and try again, and an unlucky one waits very long.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

if sys.platform != "win32":
    import fcntl

_HELD = "another writer holds the database"


class WriterQueue:
    def __init__(self, lock_file: str) -> None:
        self._lock_file = os.path.abspath(lock_file)  # noqa: PTH100  # As SQLAlchemy resolves it.
        self._threads = threading.Lock()
        self._waiter: threading.Thread | None = None

    @contextmanager
    def turn(self, seconds: float) -> Iterator[None]:
        """Raises `TimeoutError` unless the turn comes within `seconds`."""
        deadline = time.monotonic() + seconds
        if not self._threads.acquire(timeout=seconds):
            raise TimeoutError(_HELD)
        try:
            descriptor = os.open(self._lock_file, os.O_RDONLY | os.O_CREAT, 0o644)
            try:
                self._lock(descriptor, deadline)
                yield
            finally:
                os.close(descriptor)
        finally:
            self._threads.release()

    def _lock(self, descriptor: int, deadline: float) -> None:
        if sys.platform == "win32":
            return
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            # flock has no time-out, so a thread waits in it. One stuck there is enough.
            if self._waiter and self._waiter.is_alive():
                raise TimeoutError(_HELD) from None
            self._waiter = threading.Thread(target=_wait, args=[os.dup(descriptor)], daemon=True)
            self._waiter.start()
            self._waiter.join(deadline - time.monotonic())
            if self._waiter.is_alive():
                raise TimeoutError(_HELD) from None


def _wait(duplicate: int) -> None:
    """The lock stays with the original descriptor, or goes at once if that was given up."""
    try:
        fcntl.flock(duplicate, fcntl.LOCK_EX)
    finally:
        os.close(duplicate)
