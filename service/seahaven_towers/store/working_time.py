"""A clock for each thread that runs while the thread works, or the database works for it."""

import threading
import time


class _Elsewhere(threading.local):
    seconds = 0.0


_elsewhere = _Elsewhere()


def working_time() -> float:
    """In seconds. Only the difference between two readings in one thread has a meaning."""
    return time.thread_time() + _elsewhere.seconds


def add_working_time(seconds: float) -> None:
    _elsewhere.seconds += seconds
