"""A thread pool that callers share fairly, and that a thread can leave in the middle of a job."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from weakref import WeakValueDictionary

Job = Callable[[], bytes]


class ThreadPool:
    """First come, first served, but only so many of one caller's jobs are in it at once."""

    def __init__(self, threads: int, jobs_a_caller: int) -> None:
        self._jobs: SimpleQueue[tuple[Job, Future[bytes], Callable[[], object]]] = SimpleQueue()
        self._jobs_a_caller = jobs_a_caller
        self._callers: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._current = threading.local()
        for _ in range(threads):
            self._add_thread()

    async def run(self, caller: Hashable, job: Job, on_leaving: Callable[[], object]) -> bytes:
        outcome: Future[bytes] = Future()
        outcome.set_running_or_notify_cancel()  # A job that was handed over will run.
        out_of_pool = asyncio.Event()
        tell_loop = partial(asyncio.get_running_loop().call_soon_threadsafe, out_of_pool.set)
        async with self._callers.setdefault(caller, asyncio.Semaphore(self._jobs_a_caller)):
            self._jobs.put((job, outcome, tell_loop))
            await out_of_pool.wait()
        if outcome.done():
            return outcome.result()
        on_leaving()
        return await asyncio.wrap_future(outcome)

    def leave(self) -> None:
        """Have a new thread replace this one, which finishes its job at a low priority and ends."""
        if self._current.tell_loop:
            self._add_thread()
            self._give_up_place()
            if sys.platform == "linux":  # Elsewhere this would lower the whole process's priority.
                os.nice(10)

    def _add_thread(self) -> None:
        threading.Thread(target=self._work, name="request", daemon=True).start()

    def _work(self) -> None:
        while True:
            job, outcome, self._current.tell_loop = self._jobs.get()
            try:
                outcome.set_result(job())
            except BaseException as error:
                outcome.set_exception(error)
            if not self._current.tell_loop:
                return
            self._give_up_place()

    def _give_up_place(self) -> None:
        tell_loop, self._current.tell_loop = self._current.tell_loop, None
        with suppress(RuntimeError):  # The loop has closed, since the worker is stopping.
            tell_loop()
