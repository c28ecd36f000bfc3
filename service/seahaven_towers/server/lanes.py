"""Threads that callers take turns at, and the queue for heavy work."""

import asyncio
import os
import sys
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from weakref import WeakValueDictionary

from .places import Bounds, Places

HEAVY_PLACES = {"caller": 4, "group": 32, "all": 128}
"""How many heavy requests may run or wait: a caller's, an address's or application's, and all."""

_TURN_SECONDS = 0.25
_LONGEST_REST = 1
_HEAVY_SWITCH_INTERVAL = 0.0001

Job = Callable[[], bytes]


class Lane:
    """First come, first served, but only so many of one caller's jobs stand in the line."""

    def __init__(self, threads: int, jobs_a_caller: int) -> None:
        self._threads, self._jobs_a_caller = ThreadPoolExecutor(threads), jobs_a_caller
        self._callers: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    async def run(self, caller: Hashable, job: Job) -> bytes:
        async with self._callers.setdefault(caller, asyncio.Semaphore(self._jobs_a_caller)):
            return await asyncio.get_running_loop().run_in_executor(self._threads, job)


class HeavyLane(Lane):
    """One job at a time, by turns.

    If `limited`, it has only so many places to wait in, and rests after a job as long as that took.
    """

    def __init__(self, *, limited: bool) -> None:
        super().__init__(threads=1, jobs_a_caller=1)
        self._limited = limited
        self.places = Places(limited=limited)
        self._rested_at = 0.0
        if sys.platform == "linux":  # Elsewhere this would lower the whole process's priority.
            self._threads.submit(os.nice, 10)

    async def run(self, caller: Hashable, job: Job) -> bytes:
        return await super().run(caller, partial(self._gently, job))

    def _gently(self, job: Job) -> bytes:
        if self._limited:
            time.sleep(max(self._rested_at - time.monotonic(), 0))
        # Other threads give up the GIL at every statement, and wait this long to get it back.
        usual, began = sys.getswitchinterval(), time.monotonic()
        sys.setswitchinterval(_HEAVY_SWITCH_INTERVAL)
        try:
            return job()
        finally:
            sys.setswitchinterval(usual)
            self._rested_at = time.monotonic() + min(time.monotonic() - began, _LONGEST_REST)


class Deferred(BaseException):
    """Ends a request's run. Like a cancellation, it passes by every `except Exception`."""


class Turn:
    """One request's place in the heavy lane. The application knows it as `api.limits.Turn`."""

    def __init__(self, lane: HeavyLane) -> None:
        self.held = False
        self._lane, self._caller, self._began = lane, "", 0.0
        self._bounds: Bounds = {}

    def wait(self, caller: str, group: str) -> None:
        counts = {"caller": caller, "group": group, "all": ""}
        bounds: Bounds = {(kind, name): HEAVY_PLACES[kind] for kind, name in counts.items()}
        if self._lane.places.reserve(bounds):
            self._caller, self._bounds = caller, bounds
            raise Deferred

    def share(self) -> None:
        if self.held and time.monotonic() - self._began > _TURN_SECONDS:
            raise Deferred

    async def run(self, job: Job) -> bytes:
        def in_turn() -> bytes:
            self.held, self._began = True, time.monotonic()
            return job()

        return await self._lane.run(self._caller, in_turn)

    def close(self) -> None:
        if self._bounds:
            self._lane.places.release(self._bounds)
