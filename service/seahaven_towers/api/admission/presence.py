"""Who has used the server lately. Nobody is held back unless that spares someone else."""

import time
from ctypes import Array, c_double
from zlib import crc32

from .addresses import Requester

LATELY_SECONDS = 3


class Presence:
    """All the workers share the array, since they also share the cores and the database.

    A caller's name is hashed to a slot, which holds the time of their last request.
    """

    def __init__(self, seen_at: "Array[c_double]") -> None:
        self._seen_at = seen_at

    def note(self, requester: Requester) -> None:
        self._seen_at[self._slot(requester.who)] = time.monotonic()

    def has_others(self, requester: Requester) -> bool:
        """A request with no token from the requester's own address may well be theirs."""
        seen_at = self._seen_at[:]
        for name in (requester.who, requester.address):
            seen_at[self._slot(name)] = 0
        return bool(max(seen_at) > time.monotonic() - LATELY_SECONDS)

    def _slot(self, name: str) -> int:
        return crc32(name.encode()) % len(self._seen_at)
