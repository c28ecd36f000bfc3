"""The queue for heavy work. A request waits in its own thread, and then goes on from there."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping

from ...model.refusals import Code, Refusal
from .slots import Slots

HEAVY_WORK = "seahaven.heavy_work"
"""Where `serve` puts a `HeavyWork` in the WSGI environment. Other servers have no queue."""

MOST_HEAVY = {"caller": 4, "group": 32, "all": 128}
"""How many heavy requests may run or wait: a caller's, an address's or application's, and all."""

TIME_SLICE = 0.25
_LONGEST_REST = 1
_HEAVY_SWITCH_INTERVAL = 0.0001


class ClientGone(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, "The client went before its turn came.")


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

    def __len__(self) -> int:
        with self._lock:
            return sum(map(len, self._callers.values()))

    def acquire(self, caller: str, woken: threading.Event) -> bool:
        """Setting `woken` from outside gives up the place. Says whether its turn had come."""
        with self._lock:
            self._callers.setdefault(caller, deque()).append(woken)
            self._wake_first()
        woken.wait()
        with self._lock:
            if next(iter(self._callers.values()))[0] is not woken:
                self._callers[caller].remove(woken)
                if not self._callers[caller]:
                    del self._callers[caller]
                return False
        if self.limited:
            time.sleep(max(self._rested_at - time.monotonic(), 0))
        # Other threads give up the GIL at every statement, and wait this long to get it back.
        sys.setswitchinterval(_HEAVY_SWITCH_INTERVAL)
        self.acquired_at = time.monotonic()
        return True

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

    def __init__(self, queue: HeavyQueue, leave_pool: Callable[[], None], *, writes: bool) -> None:
        self._queue, self._leave_pool, self._caller = queue, leave_pool, ""
        self._holders: Mapping[str, str] = {}
        self._woken: threading.Event | None = None
        self._writes, self._is_abandoned, self._must_finish = writes, False, False
        self.running = False

    def abandon(self) -> None:
        """The client has gone. A write that has begun goes on, so that no erasure stops halfway."""
        self._is_abandoned = True
        if self._woken and not self._must_finish:
            self._woken.set()

    def acquire(self, holders: Mapping[str, str]) -> None:
        if self._holders or self._queue.slots.reserve(holders):
            self._holders = holders
            self._leave_pool()
        elif self._queue.limited:
            detail = "Too many heavy requests are waiting. Try again in a second."
            raise Refusal(Code.RATE_LIMITED, detail)
        self._caller, self._woken = holders["caller"], threading.Event()
        if self._must_finish or not self._is_abandoned:
            self.running = self._queue.acquire(self._caller, self._woken)
        if not self.running or (self._is_abandoned and not self._must_finish):
            raise ClientGone
        self._must_finish = self._writes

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
