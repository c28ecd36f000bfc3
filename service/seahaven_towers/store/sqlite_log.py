"""Emptying SQLite's write-ahead log, which keeps old copies of the pages that held erased text."""

import logging
import threading
import time
from collections.abc import Callable

_PAUSE_SECONDS = 0.25
_LAST_TRIES = 8

_log = logging.getLogger(__name__)


class LogWiper:
    """Tries in a thread of its own until no reader is in the way. `attempt` says if it worked."""

    def __init__(self, attempt: Callable[[], bool]) -> None:
        self._attempt = attempt
        self._wanted, self._closing = threading.Event(), threading.Event()
        self._unstarted = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="log wiper", daemon=True)

    def wipe_soon(self) -> None:
        self._wanted.set()
        if self._unstarted.acquire(blocking=False):
            self._thread.start()

    def close(self) -> None:
        """Finishes what was asked for, or says that it could not."""
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._closing.wait(_PAUSE_SECONDS):
            self._wipe_if_wanted()
        for _ in range(_LAST_TRIES):
            if self._wipe_if_wanted():
                return
            time.sleep(_PAUSE_SECONDS)
        _log.warning(
            "The database was too busy for SQLite's write-ahead log to be cleared. That file may"
            " still hold erased data until the next erasure, or until the server next starts."
        )

    def _wipe_if_wanted(self) -> bool:
        if self._wanted.is_set():
            self._wanted.clear()  # First, so that an erasure during the attempt gets its own.
            if not self._attempt():
                self._wanted.set()
        return not self._wanted.is_set()
