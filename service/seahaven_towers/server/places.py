"""Counts the requests that wait in a worker, so that no caller takes up all the room."""

import threading
from collections import Counter
from collections.abc import Hashable, Mapping

Bounds = Mapping[Hashable, int]
"""Each count that a request adds to, and the most that it may reach."""


class Places:
    def __init__(self, *, limited: bool) -> None:
        self._limited = limited
        self._taken: Counter[Hashable] = Counter()
        self._lock = threading.Lock()

    def reserve(self, bounds: Bounds) -> bool:
        with self._lock:
            if self._limited and any(self._taken[name] >= most for name, most in bounds.items()):
                return False
            self._taken.update(bounds.keys())
            return True

    def release(self, bounds: Bounds) -> None:
        with self._lock:
            for name in bounds:
                self._taken[name] -= 1
                if not self._taken[name]:
                    del self._taken[name]
