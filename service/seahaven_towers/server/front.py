"""The ASGI application that stands between the connections and Flask.

It does the waiting for slow senders, slow readers, delays and long polls, which take no thread.
"""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from wsgiref.types import WSGIApplication, WSGIEnvironment

from ..api.admission.heavy_work import HEAVY_WORK, HeavyQueue, HeavyWork
from ..api.admission.long_polling import DEBOUNCE, LONG_POLL, MOST_LONG_POLLS, LongPoll
from ..api.admission.presence import Presence
from ..api.admission.shares import CLAIM, Claim, Shares
from ..api.admission.slots import Slots
from ..api.admission.switching import quick_switching
from ..api.resources import is_debounced
from .bodies import Body, Message, Receive
from .change_listener import ChangeListener
from .exchange import PIECE_BYTES, Exchange, environ_of
from .thread_pool import Job, ThreadPool

STALLED_READER_SECONDS = 60
CLOSING_SECONDS = 1
"""Repeating thousands of long polls would outlast a shutdown, so after this none is repeated."""

Send = Callable[[Message], Awaitable[None]]
Run = Callable[[Job], Awaitable[bytes]]


class _Client:
    """Notices a client's going. Watching costs a task, so it begins only once a request waits."""

    def __init__(self, receive: Receive, on_gone: Callable[[], None]) -> None:
        self._receive, self._on_gone = receive, on_gone
        self._watch: asyncio.Task[None] | None = None

    def gone(self) -> asyncio.Task[None]:
        self._watch = self._watch or asyncio.create_task(self._await_going())
        return self._watch

    def close(self) -> None:
        if self._watch:
            self._watch.cancel()

    async def _await_going(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self._on_gone()


class Front:
    def __init__(
        self, app: WSGIApplication, listener: ChangeListener, presence: Presence | None
    ) -> None:
        """With no `presence`, the limits are off."""
        self._app, self._listener = app, listener
        self._shares = presence and Shares(presence)
        # Apart, so that reads go on while writes wait for the disk or a lock.
        self._reads = ThreadPool(threads=4, jobs_a_caller=3)
        self._writes = ThreadPool(threads=6, jobs_a_caller=3)
        # One, since more would only take the GIL from the moves that they are watching.
        self._debounced = ThreadPool(threads=1, jobs_a_caller=1)
        self._heavy_queue = HeavyQueue(presence)
        self._poll_slots = Slots(MOST_LONG_POLLS)
        self.long_polls = 0

    @property
    def heavy_requests(self) -> int:
        return len(self._heavy_queue)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = environ_of(scope)
        writes = scope["method"] not in ("GET", "HEAD")
        pool = self._writes if writes else self._reads
        debounce = 0.0
        if is_debounced(environ):
            pool, debounce = self._debounced, random.uniform(*DEBOUNCE)
        heavy = environ[HEAVY_WORK] = HeavyWork(self._heavy_queue, pool.leave, writes=writes)
        poll = environ[LONG_POLL] = LongPoll(self._poll_slots, debounce, limited=bool(self._shares))
        claim = environ[CLAIM] = self._shares and Claim(self._shares)
        caller, client = _claimed_identity(environ), _Client(receive, heavy.abandon)

        def run(job: Job) -> Awaitable[bytes]:
            return pool.run(caller, partial(heavy.run, job), client.gone)

        with closing(Body()) as body, closing(heavy), closing(poll), closing(client):
            whole = await body.receive(environ, receive)
            if poll.debounce:
                await asyncio.sleep(poll.debounce)
            with closing(Exchange(self._app, environ, body)) as exchange:
                piece = await run(exchange.begin)
                if claim and claim.delay:
                    await asyncio.wait([client.gone()], timeout=claim.delay)
                    claim.delay = 0
                    piece = await run(partial(_with_quick_switching, exchange.begin))
                if poll.subscription:
                    piece = await self._hold(exchange, piece, poll, run, client.gone())
                if not whole:  # What is left of the body would be read as the next request.
                    exchange.headers.append((b"connection", b"close"))
                await _send_answer(exchange, piece, run, client, send)

    async def _hold(
        self, exchange: Exchange, piece: bytes, poll: LongPoll, run: Run, gone: asyncio.Task[None]
    ) -> bytes:
        def repeat() -> bytes:
            too_late = time.monotonic() > self._listener.closed_at + CLOSING_SECONDS
            return piece if too_late or gone.done() else exchange.begin()

        self.long_polls += 1
        try:
            while poll.subscription and poll.deadline:
                subscription, poll.subscription = poll.subscription, None
                seconds = min(subscription.seconds, poll.deadline - time.monotonic())
                await self._listener.wait(subscription, seconds, gone)
                await asyncio.sleep(min(poll.debounce, poll.deadline - time.monotonic()))
                poll.deadline = min(poll.deadline, self._listener.closed_at)
                piece = await run(repeat)
        finally:
            self.long_polls -= 1
        return piece


def _with_quick_switching(job: Job) -> bytes:
    quick_switching.begin()
    try:
        return job()
    finally:
        quick_switching.end()


async def _send_answer(
    exchange: Exchange, piece: bytes, run: Run, client: _Client, send: Send
) -> None:
    head = {"status": exchange.status, "headers": exchange.headers}
    await send({"type": "http.response.start", **head})
    if exchange.finished and not exchange.broken_off and len(piece) <= PIECE_BYTES:
        await send({"type": "http.response.body", "body": piece})
        return
    # An answer that is broken off lacks its end, so the client can tell.
    gone = client.gone()
    with suppress(TimeoutError):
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


def _claimed_identity(environ: WSGIEnvironment) -> tuple[str | None, str | None]:
    """Unchecked, and only for sharing the threads."""
    who = environ.get("HTTP_AUTHORIZATION") or environ.get("HTTP_X_FORWARDED_FOR")
    return who or environ["REMOTE_ADDR"], environ.get("HTTP_SEAHAVEN_PLAYER")
