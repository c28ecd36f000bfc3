"""The queue for heavy work. A request waits in its own thread, and then goes on from there."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping

from ...model.refusals import Code, Refusal
from ...store.working_time import working_time
from .addresses import Requester
from .presence import Presence
from .slots import Slots
from .switching import quick_switching

HEAVY_WORK = "seahaven.heavy_work"
"""Where `serve` puts a `HeavyWork` in the WSGI environment. Other servers have no queue."""

MOST_HEAVY = {"caller": 4, "group": 32, "all": 128}
"""How many heavy requests may run or wait: a caller's, an address's or application's, and all."""

TIME_SLICE = 0.005
"""Short, since a job that writes keeps other writers waiting for most of its turn."""
REST_FACTOR, _LONGEST_REST = 4, 2


class ClientGone(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, "The client went before its turn came.")


class HeavyQueue:
    """A lock that goes to its callers round robin.

    With no `presence` the limits are off, so it never rests and refuses nobody.
    """

    def __init__(self, presence: Presence | None) -> None:
        self.presence, self.slots = presence, Slots(MOST_HEAVY)
        self._rested_at = 0.0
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
        self.await_rest()
        return True

    def begin_rest(self, requester: Requester, worked: float) -> None:
        if self.presence and self.presence.has_others(requester):
            self._rested_at = time.monotonic() + min(REST_FACTOR * worked, _LONGEST_REST)

    def await_rest(self) -> None:
        if (seconds := self._rested_at - time.monotonic()) > 0:
            time.sleep(seconds)

    def release(self, caller: str) -> None:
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
        self._queue, self._leave_pool, self._writes = queue, leave_pool, writes
        self._holders: Mapping[str, str] = {}
        self._woken: threading.Event | None = None
        self._holder: Requester | None = None
        self._turn_began = 0.0
        self.is_abandoned = self._must_finish = False

    @property
    def running(self) -> bool:
        return self._holder is not None

    @property
    def time_is_up(self) -> bool:
        return self.running and working_time() - self._turn_began > TIME_SLICE

    def abandon(self) -> None:
        """The client has gone. A write that has begun goes on, so that no erasure stops halfway."""
        self.is_abandoned = True
        if self._woken and not self._must_finish:
            self._woken.set()

    def acquire(self, requester: Requester, *, has_begun: bool = False) -> bool:
        """If the queue is full, a write that has begun goes on without a turn, and gets False."""
        self._must_finish |= has_begun and self._writes
        holders = {"caller": requester.who, "group": requester.group, "all": ""}
        if self._holders or self._queue.slots.reserve(holders):
            self._holders = holders
            self._leave_pool()
        elif self._queue.presence and self._must_finish:
            return False
        elif self._queue.presence:
            detail = (
                "Too many slow requests, such as exports and long solver searches, are already"
                " running or queued. Try again in a second."
            )
            raise Refusal(Code.RATE_LIMITED, detail)
        self._woken = threading.Event()
        is_wanted = self._must_finish or not self.is_abandoned
        if is_wanted and self._queue.acquire(requester.who, self._woken):
            self._holder, self._turn_began = requester, working_time()
            quick_switching.begin()
        if not self.running or (self.is_abandoned and not self._must_finish):
            raise ClientGone
        self._must_finish = self._writes
        return True

    def rest(self) -> None:
        """Rest as after a turn, but keep the queue."""
        assert self._holder
        self._end_turn(self._holder)
        self._queue.await_rest()
        self._turn_began = working_time()

    def release(self) -> None:
        if holder := self._holder:
            self._holder = None
            quick_switching.end()
            self._end_turn(holder)
            self._queue.release(holder.who)

    def run(self, job: Callable[[], bytes]) -> bytes:
        """The queue is never held between jobs, while the front waits for a slow reader."""
        try:
            return job()
        finally:
            self.release()

    def close(self) -> None:
        self._queue.slots.release(self._holders)

    def _end_turn(self, holder: Requester) -> None:
        self._queue.begin_rest(holder, working_time() - self._turn_began)
