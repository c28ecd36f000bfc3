"""Telling an outage from a mistake, and keeping an outage from taking up every thread."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import exc

# These come from a mistake in a statement, and trying again would not help.
_MISTAKES = (exc.IntegrityError, exc.ProgrammingError, exc.DataError)
_FAILURES = (exc.DBAPIError, exc.TimeoutError, OSError)
_LOCK_TIMEOUT, _DEADLOCK = "55P03", "40P01"  # PostgreSQL's codes.
_EVERYONE = object()


class DatabaseUnavailable(Exception):
    """The database is locked, full or out of reach. The text is one line with the cause."""


def cause_of(error: Exception) -> str:
    text = str(getattr(error, "orig", error))
    return text.strip().partition("\n")[0] or type(error).__name__


class _OpenCircuit(NamedTuple):
    cause: str
    trials: threading.Semaphore


class CircuitBreaker:
    """After a failure, lets a few callers find out whether it is over, and refuses the rest.

    Otherwise each queued request would sit out a time-out of its own, and hold up those behind it.
    A row that is locked is no outage, so it opens the circuit only for the player who met it.
    """

    def __init__(self) -> None:
        self._open: LRUCache[Hashable, _OpenCircuit] = LRUCache(1000)
        self._lock = threading.Lock()

    @property
    def is_open(self) -> bool:
        return _EVERYONE in self._open

    @contextmanager
    def attempt(self, player: Hashable = None) -> Iterator[None]:
        """A failure of the database in the block raises `DatabaseUnavailable`."""
        with self._lock:
            circuit = self._open.get(player) or self._open.get(_EVERYONE)
        if circuit and not circuit.trials.acquire(blocking=False):
            raise DatabaseUnavailable(circuit.cause)
        opened: dict[Hashable, _OpenCircuit] = {}
        try:
            yield
        except _MISTAKES:
            raise
        except _FAILURES as error:
            code = getattr(getattr(error, "orig", None), "sqlstate", None)
            scope, trials = (player, 1) if code in (_LOCK_TIMEOUT, _DEADLOCK) else (_EVERYONE, 2)
            opened[scope] = _OpenCircuit(cause_of(error), threading.Semaphore(trials))
            raise DatabaseUnavailable(cause_of(error)) from error
        finally:
            with self._lock:
                for scope in (player, _EVERYONE):
                    if scope in opened:
                        self._open.setdefault(scope, opened[scope])
                    else:
                        self._open.pop(scope, None)
            if circuit:
                circuit.trials.release()
