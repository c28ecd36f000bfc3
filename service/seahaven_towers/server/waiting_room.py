"""Holds requests that wait for a change, with no thread or connection of their own.

While any waits, the worker asks the database for news many times a second. So a change reaches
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

from ..games.news import Awaited, News, Topic
from ..store import DatabaseUnavailable
from .places import Bounds, Places

# Seconds between two questions. One move is mostly followed by another, so news quickens them.
BRISK_PAUSE, IDLE_PAUSE, PAUSE_AFTER_FAILURE = 0.015, 0.065, 1
BRISK_FOR = 2
CLOSING_SECONDS = 1
"""Asking again for thousands would outlast a shutdown, so after this they get their empty page."""

_log = logging.getLogger(__name__)


class WaitingRoom:
    def __init__(self, news_since: Callable[[int], News], *, limited: bool) -> None:
        self.places = Places(limited=limited)
        self.closed_at = math.inf
        self._news_since = news_since
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="news")
        self._waiting: dict[Topic, dict[asyncio.Event, int]] = defaultdict(dict)
        self._arrivals: deque[int] = deque()
        self._brisk_until = 0.0
        self._listener: asyncio.Task[None] | None = None

    async def wait(self, awaited: Awaited, seconds: float, gone: asyncio.Future[None]) -> None:
        """Until there is news, the time is up, the client has gone or the room closes."""
        if self.closed_at < math.inf:
            return
        woken = asyncio.Event()
        self._waiting[awaited.topic][woken] = awaited.after
        self._arrivals.append(awaited.after)
        self._listener = self._listener or asyncio.create_task(self._listen(awaited.after))
        gone.add_done_callback(lambda _: woken.set())
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await woken.wait()
        finally:
            del self._waiting[awaited.topic][woken]
            if not self._waiting[awaited.topic]:
                del self._waiting[awaited.topic]

    def close(self) -> None:
        self.closed_at = min(self.closed_at, time.monotonic())
        for waiters in self._waiting.values():
            for woken in waiters:
                woken.set()

    async def _listen(self, after: int) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            topics, after = await loop.run_in_executor(self._thread, self._next_news, after)
            for topic in topics.keys() & self._waiting.keys():
                for woken, seen in self._waiting[topic].items():
                    if seen < topics[topic]:
                        woken.set()
        self._listener = None

    def _next_news(self, after: int) -> News:
        """Loops in its thread, since waking the event loop each time would double the cost."""
        while self._waiting:
            time.sleep(BRISK_PAUSE if time.monotonic() < self._brisk_until else IDLE_PAUSE)
            while self._arrivals:  # One may have looked just before news that the others have had.
                after = min(after, self._arrivals.popleft())
            try:
                topics, after = news = self._news_since(after)
                if topics:
                    self._brisk_until = time.monotonic() + BRISK_FOR
                    return news
            except Exception as error:
                if not isinstance(error, DatabaseUnavailable):  # Requests report those.
                    _log.exception("Asking for news met a fault in the server")
                time.sleep(PAUSE_AFTER_FAILURE)
        return News({}, after)


class Seat:
    """One request's place in the room. The application knows it as `api.waiting.Seat`."""

    def __init__(self, room: WaitingRoom) -> None:
        self._room = room
        self._bounds: Bounds = {}
        self._deadline = 0.0
        self.awaited: Awaited | None = None

    def hold(self, awaited: Awaited, seconds: int, bounds: Bounds) -> bool:
        if not self._bounds:
            if not self._room.places.reserve(bounds):
                return False
            self._bounds, self._deadline = bounds, time.monotonic() + seconds
        if time.monotonic() < min(self._deadline, self._room.closed_at):
            self.awaited = awaited
        return True

    async def wait(self, gone: asyncio.Future[None]) -> None:
        assert self.awaited
        awaited, self.awaited = self.awaited, None
        await self._room.wait(awaited, self._deadline - time.monotonic(), gone)

    @property
    def has_time_to_ask_again(self) -> bool:
        return time.monotonic() < self._room.closed_at + CLOSING_SECONDS

    def close(self) -> None:
        if self._bounds:
            self._room.places.release(self._bounds)
