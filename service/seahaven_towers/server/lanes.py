"""Threads that callers take turns at, and the queue for heavy work."""

import asyncio
import os
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable
from functools import partial
from queue import SimpleQueue
from typing import NamedTuple

HEAVY_PLACES = {"caller": 4, "group": 32, "all": 128}
"""How many heavy requests may run or wait: a caller's, an address's or application's, and all."""

_TURN_SECONDS = 0.25
_LONGEST_REST = 1
_HEAVY_SWITCH_INTERVAL = 0.0001


class _Job(NamedTuple):
    caller: Hashable
    work: Callable[[], bytes]
    outcome: asyncio.Future[bytes]


class Lane:
    """First come, first served, but only so many of one caller's jobs stand in the line.

    Made of plain threads, since a round trip through an executor costs a tenth of a read.
    """

    def __init__(self, threads: int, jobs_a_caller: int) -> None:
        self._jobs_a_caller = jobs_a_caller
        self._line: SimpleQueue[_Job] = SimpleQueue()
        self._unfinished: Counter[Hashable] = Counter()
        self._held_back: dict[Hashable, deque[_Job]] = {}
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def run(self, caller: Hashable, work: Callable[[], bytes]) -> asyncio.Future[bytes]:
        job = _Job(caller, work, asyncio.get_running_loop().create_future())
        self._unfinished[caller] += 1
        if self._unfinished[caller] > self._jobs_a_caller:
            self._held_back.setdefault(caller, deque()).append(job)
        else:
            self._line.put(job)
        return job.outcome

    def _work(self) -> None:
        while True:
            self._do(self._line.get())

    def _do(self, job: _Job) -> None:
        try:
            tell = partial(job.outcome.set_result, job.work())
        except BaseException as error:
            tell = partial(job.outcome.set_exception, error)
        job.outcome.get_loop().call_soon_threadsafe(self._finish, job.caller, tell)

    def _finish(self, caller: Hashable, tell: Callable[[], None]) -> None:
        self._unfinished[caller] -= 1
        if held_back := self._held_back.get(caller):
            self._line.put(held_back.popleft())
        elif not self._unfinished[caller]:
            del self._unfinished[caller]
            self._held_back.pop(caller, None)
        tell()


class HeavyLane(Lane):
    """One job at a time, by turns.

    If `limited`, it has only so many places to wait in, and rests after a job as long as that took.
    """

    def __init__(self, *, limited: bool) -> None:
        super().__init__(threads=1, jobs_a_caller=1)
        self._limited = limited
        self._taken: Counter[tuple[str, str]] = Counter()
        self._lock = threading.Lock()

    def reserve(self, places: Counter[tuple[str, str]]) -> bool:
        with self._lock:
            if self._limited and any(self._taken[p] >= HEAVY_PLACES[p[0]] for p in places):
                return False
            self._taken += places
            return True

    def release(self, places: Counter[tuple[str, str]]) -> None:
        with self._lock:
            self._taken -= places

    def _work(self) -> None:
        if sys.platform == "linux":  # Elsewhere this would lower the whole process.
            os.nice(10)
        super()._work()

    def _do(self, job: _Job) -> None:
        # Other threads give up the GIL at every statement, and wait this long to get it back.
        usual, began = sys.getswitchinterval(), time.monotonic()
        sys.setswitchinterval(_HEAVY_SWITCH_INTERVAL)
        super()._do(job)
        sys.setswitchinterval(usual)
        if self._limited:
            time.sleep(min(time.monotonic() - began, _LONGEST_REST))


class Deferred(BaseException):
    """Ends a request's run. Like a cancellation, it passes by every `except Exception`."""


class Turn:
    """One request's place in the heavy lane. The application knows it as `api.limits.Turn`."""

    def __init__(self, lane: HeavyLane) -> None:
        self.held = False
        self._lane, self._caller, self._began = lane, "", 0.0
        self._places: Counter[tuple[str, str]] | None = None

    def wait(self, caller: str, group: str) -> None:
        places = Counter([("caller", caller), ("group", group), ("all", "")])
        if self._lane.reserve(places):
            self._caller, self._places = caller, places
            raise Deferred

    def share(self) -> None:
        if time.monotonic() - self._began > _TURN_SECONDS:
            raise Deferred

    async def run(self, job: Callable[[], bytes]) -> bytes:
        def in_turn() -> bytes:
            self.held, self._began = True, time.monotonic()
            return job()

        return await self._lane.run(self._caller, in_turn)

    def close(self) -> None:
        if self._places:
            self._lane.release(self._places)
