"""Concurrency limits on the requests that wait in a worker, so that no caller fills it."""

import threading
from collections import Counter
from collections.abc import Mapping


class Slots:
    """`most` has the limit for each kind of holder, such as a caller or an address."""

    def __init__(self, most: Mapping[str, int]) -> None:
        self._most = most
        self._taken: Counter[tuple[str, str]] = Counter()
        self._lock = threading.Lock()

    def reserve(self, holders: Mapping[str, str]) -> bool:
        with self._lock:
            if any(self._taken[kind, name] >= self._most[kind] for kind, name in holders.items()):
                return False
            self._taken.update(holders.items())
            return True

    def release(self, holders: Mapping[str, str]) -> None:
        for holder in holders.items():
            with self._lock:
                self._taken[holder] -= 1
                if not self._taken[holder]:
                    del self._taken[holder]
