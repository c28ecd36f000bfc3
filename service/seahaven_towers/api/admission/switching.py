"""Keeps a thread that works for long from holding up the others."""

import sys
import threading

_SHORT_INTERVAL = 0.0001


class _QuickSwitching:
    """Other threads give up the GIL at every statement, and wait an interval to get it back.

    A short interval costs throughput, so it is set only while such work is going on.
    """

    def __init__(self) -> None:
        self._lock, self._begun, self._usual = threading.Lock(), 0, sys.getswitchinterval()

    def begin(self) -> None:
        with self._lock:
            self._begun += 1
            sys.setswitchinterval(_SHORT_INTERVAL)

    def end(self) -> None:
        with self._lock:
            self._begun -= 1
            if not self._begun:
                sys.setswitchinterval(self._usual)


quick_switching = _QuickSwitching()
