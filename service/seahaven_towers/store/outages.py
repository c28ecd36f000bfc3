"""Telling an outage from a mistake, and keeping an outage from taking up every thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

# These come from a mistake in a statement, and trying again would not help.
_MISTAKES = (exc.IntegrityError, exc.ProgrammingError, exc.DataError)
_FAILURES = (exc.DBAPIError, exc.TimeoutError, OSError)

_TRIALS_AT_ONCE = 2
"""More than one, so that a player whose own rows are locked does not shut the others out."""


class DatabaseUnavailable(Exception):
    """The database is locked, full or out of reach. The text is one line with the cause."""


def cause_of(error: Exception) -> str:
    text = str(getattr(error, "orig", error))
    return text.strip().partition("\n")[0] or type(error).__name__


class Breaker:
    """After a failure, lets a few callers find out whether it is over, and refuses the rest.

    Otherwise each queued request would sit out a time-out of its own, and hold up those behind it.
    """

    def __init__(self) -> None:
        self._outage: str | None = None
        self._trials = threading.Semaphore(_TRIALS_AT_ONCE)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """An outage in the block raises `DatabaseUnavailable`."""
        outage = self._outage
        if outage and not self._trials.acquire(blocking=False):
            raise DatabaseUnavailable(outage)
        cause = None
        try:
            yield
        except _MISTAKES:
            raise
        except _FAILURES as error:
            cause = cause_of(error)
            raise DatabaseUnavailable(cause) from error
        finally:
            self._outage = cause
            if outage:
                self._trials.release()
