"""The queue for heavy work. A request waits in its own thread, and then goes on from there."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping

from ..refusals import Code, Refusal
from .slots import Slots

HEAVY_WORK = "seahaven.heavy_work"
"""Where `serve` puts a `HeavyWork` in the WSGI environment. Other servers have no queue."""

MOST_HEAVY = {"caller": 4, "group": 32, "all": 128}
"""How many heavy requests may run or wait: a caller's, an address's or application's, and all."""

TIME_SLICE = 0.25
_LONGEST_REST = 1
_HEAVY_SWITCH_INTERVAL = 0.0001


class HeavyQueue:
    """A lock that goes to its callers round robin.

    If `limited`, it rests after each holder for as long as that one held it.
    """

    def __init__(self, *, limited: bool) -> None:
        self.limited, self.slots = limited, Slots(MOST_HEAVY)
        self.acquired_at = self._rested_at = 0.0
        self._usual_interval = sys.getswitchinterval()
        # The first request of the first caller is the holder.
        self._callers: dict[str, deque[threading.Event]] = {}
        self._lock = threading.Lock()

    def acquire(self, caller: str) -> None:
        ready = threading.Event()
        with self._lock:
            self._callers.setdefault(caller, deque()).append(ready)
            self._wake_first()
        ready.wait()
        if self.limited:
            time.sleep(max(self._rested_at - time.monotonic(), 0))
        # Other threads give up the GIL at every statement, and wait this long to get it back.
        sys.setswitchinterval(_HEAVY_SWITCH_INTERVAL)
        self.acquired_at = time.monotonic()

    def release(self, caller: str) -> None:
        sys.setswitchinterval(self._usual_interval)
        self._rested_at = time.monotonic() + min(time.monotonic() - self.acquired_at, _LONGEST_REST)
        with self._lock:
            requests = self._callers.pop(caller)
            requests.popleft()
            if requests:
                self._callers[caller] = requests
            self._wake_first()

    def _wake_first(self) -> None:
        if self._callers:
            next(iter(self._callers.values()))[0].set()


class HeavyWork:
    """One request's use of the queue. `leave_pool` has another thread take on ordinary requests."""

    def __init__(self, queue: HeavyQueue, leave_pool: Callable[[], None]) -> None:
        self._queue, self._leave_pool, self._caller = queue, leave_pool, ""
        self._holders: Mapping[str, str] = {}
        self.running = False

    def acquire(self, holders: Mapping[str, str]) -> None:
        if self._holders or self._queue.slots.reserve(holders):
            self._holders = holders
            self._leave_pool()
        elif self._queue.limited:
            detail = "Too many heavy requests are waiting. Try again in a second."
            raise Refusal(Code.RATE_LIMITED, detail)
        self._queue.acquire(holders["caller"])
        self._caller, self.running = holders["caller"], True

    @property
    def time_is_up(self) -> bool:
        return self.running and time.monotonic() - self._queue.acquired_at > TIME_SLICE

    def release(self) -> None:
        if self.running:
            self.running = False
            self._queue.release(self._caller)

    def run(self, job: Callable[[], bytes]) -> bytes:
        """The queue is never held between jobs, while the front waits for a slow reader."""
        try:
            return job()
        finally:
            self.release()

    def close(self) -> None:
        self._queue.slots.release(self._holders)
