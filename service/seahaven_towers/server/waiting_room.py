"""Holds requests that wait for a change, with no thread or connection of their own.

While any waits, the worker asks the database for news many times a second. So a change reaches
them whichever worker or node made it.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ..games.news import Awaited, News, Topic
from ..store import DatabaseUnavailable
from .places import Bounds, Places

PAUSE_SECONDS = 0.025
_PAUSE_AFTER_FAILURE = 1

_log = logging.getLogger(__name__)


class Held(BaseException):
    """Ends a request's run. Like a cancellation, it passes by every `except Exception`."""


class WaitingRoom:
    def __init__(self, news_since: Callable[[int], News], *, limited: bool) -> None:
        self.places = Places(limited=limited)
        self.closed = False
        self._news_since = news_since
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="news")
        self._waiting: dict[Topic, dict[asyncio.Event, int]] = defaultdict(dict)
        self._arrivals: list[int] = []
        self._listener: asyncio.Task[None] | None = None

    async def wait(self, awaited: Awaited, seconds: float, gone: asyncio.Future[None]) -> None:
        """Until there is news, the time is up, the client has gone or the room closes."""
        if self.closed:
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
        self.closed = True
        for waiters in self._waiting.values():
            for woken in waiters:
                woken.set()

    async def _listen(self, after: int) -> None:
        while self._waiting:
            # A request may have looked just before news that the others have had since.
            after, self._arrivals = min([after, *self._arrivals]), []
            try:
                topics, after = await self._ask(after)
            except Exception as error:
                if not isinstance(error, DatabaseUnavailable):  # Requests report those.
                    _log.exception("Asking for news met a fault in the server")
                await asyncio.sleep(_PAUSE_AFTER_FAILURE)
                continue
            for topic in topics.keys() & self._waiting.keys():
                for woken, seen in self._waiting[topic].items():
                    if seen < topics[topic]:
                        woken.set()
            await asyncio.sleep(PAUSE_SECONDS)
        self._listener = None

    def _ask(self, after: int) -> Awaitable[News]:
        return asyncio.get_running_loop().run_in_executor(self._thread, self._news_since, after)


class Seat:
    """One request's place in the room. The application knows it as `api.waiting.Seat`."""

    def __init__(self, room: WaitingRoom) -> None:
        self._room = room
        self._bounds: Bounds = {}
        self._awaited: Awaited | None = None
        self._deadline = 0.0

    def hold(self, awaited: Awaited, seconds: int, bounds: Bounds) -> bool:
        if self._awaited is None:
            if not self._room.places.reserve(bounds):
                return False
            self._bounds, self._deadline = bounds, time.monotonic() + seconds
        self._awaited = awaited
        if self._room.closed or time.monotonic() >= self._deadline:
            return True
        raise Held

    async def wait(self, gone: asyncio.Future[None]) -> None:
        assert self._awaited
        await self._room.wait(self._awaited, self._deadline - time.monotonic(), gone)

    def close(self) -> None:
        if self._bounds:
            self._room.places.release(self._bounds)
