"""The ASGI application that stands between the connections and Flask.

It does the waiting for slow senders, slow readers and long polls, so that they take no thread.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from wsgiref.types import WSGIApplication, WSGIEnvironment

from ..api.heavy_work import HEAVY_WORK, HeavyQueue, HeavyWork
from ..api.long_polling import LONG_POLL, MOST_LONG_POLLS, LongPoll, debounce_of
from ..api.slots import Slots
from .bodies import Body, Message, Receive
from .change_listener import ChangeListener
from .exchange import PIECE_BYTES, Exchange, environ_of
from .thread_pool import Job, ThreadPool

STALLED_READER_SECONDS = 60
CLOSING_SECONDS = 1
"""Repeating thousands of long polls would outlast a shutdown, so after this none is repeated."""

Send = Callable[[Message], Awaitable[None]]
Run = Callable[[Job], Awaitable[bytes]]


class Front:
    def __init__(self, app: WSGIApplication, listener: ChangeListener, *, limited: bool) -> None:
        self._app, self._listener, self._limited = app, listener, limited
        # Apart, so that reads go on while writes wait for the disk or a lock.
        self._reads = ThreadPool(threads=4, jobs_a_caller=3)
        self._writes = ThreadPool(threads=6, jobs_a_caller=3)
        # One, since more would only take the GIL from the moves that they are watching.
        self._race_watchers = ThreadPool(threads=1, jobs_a_caller=1)
        self._heavy_queue = HeavyQueue(limited=limited)
        self._long_polls = Slots(MOST_LONG_POLLS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = environ_of(scope)
        pool = self._reads if scope["method"] in ("GET", "HEAD") else self._writes
        if debounce := debounce_of(environ):
            pool = self._race_watchers
        heavy = environ[HEAVY_WORK] = HeavyWork(self._heavy_queue, pool.leave)
        poll = environ[LONG_POLL] = LongPoll(self._long_polls, debounce, limited=self._limited)
        caller = _claimed_identity(environ)

        def run(job: Job) -> Awaitable[bytes]:
            return pool.run(caller, partial(heavy.run, job))

        with closing(Body()) as body, closing(heavy), closing(poll):
            whole = await body.receive(environ, receive)
            if poll.debounce:
                await asyncio.sleep(poll.debounce)
            with closing(Exchange(self._app, environ, body)) as exchange:
                piece = await run(exchange.begin)
                if poll.subscription:
                    piece = await self._hold(exchange, piece, poll, run, receive)
                if not whole:  # What is left of the body would be read as the next request.
                    exchange.headers.append((b"connection", b"close"))
                await _send_answer(exchange, piece, run, receive, send)

    async def _hold(
        self, exchange: Exchange, piece: bytes, poll: LongPoll, run: Run, receive: Receive
    ) -> bytes:
        def repeat() -> bytes:
            too_late = time.monotonic() > self._listener.closed_at + CLOSING_SECONDS
            return piece if too_late or gone.done() else exchange.begin()

        with _watching(receive) as gone:
            while poll.subscription and poll.deadline:
                subscription, poll.subscription = poll.subscription, None
                seconds = min(subscription.seconds, poll.deadline - time.monotonic())
                await self._listener.wait(subscription, seconds, gone)
                await asyncio.sleep(min(poll.debounce, poll.deadline - time.monotonic()))
                poll.deadline = min(poll.deadline, self._listener.closed_at)
                piece = await run(repeat)
        return piece


async def _send_answer(
    exchange: Exchange, piece: bytes, run: Run, receive: Receive, send: Send
) -> None:
    head = {"status": exchange.status, "headers": exchange.headers}
    await send({"type": "http.response.start", **head})
    if exchange.finished and not exchange.broken_off and len(piece) <= PIECE_BYTES:
        await send({"type": "http.response.body", "body": piece})
        return
    # An answer that is broken off lacks its end, so the client can tell.
    with _watching(receive) as gone, suppress(TimeoutError):
        await _send_piece(piece, send)
        while not exchange.finished and not gone.done():
            await _send_piece(await run(exchange.next_piece), send)
        if not exchange.broken_off:
            async with asyncio.timeout(STALLED_READER_SECONDS):
                await send({"type": "http.response.body", "body": b""})


async def _send_piece(piece: bytes, send: Send) -> None:
    for start in range(0, len(piece), PIECE_BYTES):
        part = piece[start : start + PIECE_BYTES]
        async with asyncio.timeout(STALLED_READER_SECONDS):
            await send({"type": "http.response.body", "body": part, "more_body": True})


@contextmanager
def _watching(receive: Receive) -> Iterator[asyncio.Task[None]]:
    """A task that is done once the client has gone."""

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    task = asyncio.create_task(watch())
    try:
        yield task
    finally:
        task.cancel()


def _claimed_identity(environ: WSGIEnvironment) -> tuple[str | None, str | None]:
    """Unchecked, and only for sharing the threads."""
    who = environ.get("HTTP_AUTHORIZATION") or environ.get("HTTP_X_FORWARDED_FOR")
    return who or environ["REMOTE_ADDR"], environ.get("HTTP_SEAHAVEN_PLAYER")
