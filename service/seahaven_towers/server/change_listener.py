"""Wakes long polls, which wait with no thread or database connection of their own.

While any waits, one thread asks the database for changes many times a second. So a change reaches
them whichever worker or node made it.
"""

import asyncio
import logging
import math
import time
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ..feed.notifications import ChangedTopics, Subscription, Topic
from ..store import DatabaseUnavailable

# Seconds between two queries. One move is mostly followed by another, so a change quickens them.
BRISK_PAUSE, IDLE_PAUSE, PAUSE_AFTER_FAILURE = 0.015, 0.065, 1
BRISK_FOR = 2

_log = logging.getLogger(__name__)


class ChangeListener:
    def __init__(self, changes_since: Callable[[int], ChangedTopics]) -> None:
        self.closed_at = math.inf
        self._changes_since = changes_since
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="listener")
        self._waiting: dict[Topic, dict[asyncio.Event, int]] = defaultdict(dict)
        self._arrivals: deque[int] = deque()
        self._brisk_until = 0.0
        self._listener: asyncio.Task[None] | None = None

    async def wait(
        self, subscription: Subscription, seconds: float, gone: asyncio.Future[None]
    ) -> None:
        """Until the topic changes, the time is up, the client has gone or the server stops."""
        if self.closed_at < math.inf or seconds <= 0:
            return
        woken = asyncio.Event()
        self._waiting[subscription.topic][woken] = subscription.after
        self._arrivals.append(subscription.after)
        self._listener = self._listener or asyncio.create_task(self._listen(subscription.after))
        gone.add_done_callback(lambda _: woken.set())
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await woken.wait()
        finally:
            del self._waiting[subscription.topic][woken]
            if not self._waiting[subscription.topic]:
                del self._waiting[subscription.topic]

    def close(self) -> None:
        self.closed_at = min(self.closed_at, time.monotonic())
        for waiters in self._waiting.values():
            for woken in waiters:
                woken.set()

    async def _listen(self, after: int) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            topics, after = await loop.run_in_executor(self._thread, self._next_changes, after)
            for topic in topics.keys() & self._waiting.keys():
                for woken, seen in self._waiting[topic].items():
                    if seen < topics[topic]:
                        woken.set()
        self._listener = None

    def _next_changes(self, after: int) -> ChangedTopics:
        """Loops in its thread, since waking the event loop each time would double the cost."""
        while self._waiting:
            time.sleep(BRISK_PAUSE if time.monotonic() < self._brisk_until else IDLE_PAUSE)
            while self._arrivals:  # One may have looked just before a change that others have seen.
                after = min(after, self._arrivals.popleft())
            try:
                topics, after = changed = self._changes_since(after)
                if topics:
                    self._brisk_until = time.monotonic() + BRISK_FOR
                    return changed
            except Exception as error:
                if not isinstance(error, DatabaseUnavailable):  # Requests report those.
                    _log.exception("Asking for changes met a fault in the server")
                time.sleep(PAUSE_AFTER_FAILURE)
        return ChangedTopics({}, after)
