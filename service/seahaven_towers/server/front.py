"""The ASGI application that stands between the connections and Flask.

It does all the waiting, for slow senders, slow readers, changes and heavy work's turn, so that a
thread is taken only while there is something to do.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from wsgiref.types import WSGIApplication, WSGIEnvironment

from ..api.limits import TURN
from ..api.waiting import SEAT
from .bodies import Body, Message, Receive
from .exchange import PIECE_BYTES, Exchange, environ_of
from .lanes import Deferred, HeavyLane, Job, Lane, Turn
from .waiting_room import Seat, WaitingRoom

STALLED_READER_SECONDS = 60

Send = Callable[[Message], Awaitable[None]]
Run = Callable[[Job], Awaitable[bytes]]


class Front:
    def __init__(self, app: WSGIApplication, room: WaitingRoom, *, limited: bool) -> None:
        self._app, self._room = app, room
        # Apart, so that reads go on while writes wait for the disk or a lock.
        self._reads = Lane(threads=4, jobs_a_caller=3)
        self._writes = Lane(threads=6, jobs_a_caller=3)
        self._heavy = HeavyLane(limited=limited)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = environ_of(scope)
        turn = environ[TURN] = Turn(self._heavy)
        seat = environ[SEAT] = Seat(self._room)
        lane = self._reads if scope["method"] in ("GET", "HEAD") else self._writes
        run: Run = partial(lane.run, _claimed_identity(environ))
        with closing(Body()) as body, closing(turn), closing(seat):
            whole = await body.receive(environ, receive)
            with closing(Exchange(self._app, environ, body)) as exchange:
                try:
                    piece = await run(exchange.begin)
                except Deferred:
                    run = turn.run
                    piece = await _begin_in_turn(exchange, turn, receive)
                if seat.awaited:
                    piece = await _hold(exchange, piece, seat, run, receive)
                if not whole:  # What is left of the body would be read as the next request.
                    exchange.headers.append((b"connection", b"close"))
                await _send_answer(exchange, piece, run, receive, send)


async def _hold(exchange: Exchange, piece: bytes, seat: Seat, run: Run, receive: Receive) -> bytes:
    def ask_again() -> bytes:
        return exchange.begin() if seat.has_time_to_ask_again and not gone.done() else piece

    with _watching(receive) as gone:
        while seat.awaited:
            await seat.wait(gone)
            piece = await run(ask_again)
    return piece


async def _begin_in_turn(exchange: Exchange, turn: Turn, receive: Receive) -> bytes:
    begun = False
    with _watching(receive) as gone:

        def begin() -> bytes:
            nonlocal begun
            begun = begun or not gone.done()  # What has begun, such as an erasure, is finished.
            return exchange.begin() if begun else b""

        while True:
            with suppress(Deferred):
                return await turn.run(begin)


async def _send_answer(
    exchange: Exchange, piece: bytes, run: Run, receive: Receive, send: Send
) -> None:
    head = {"status": exchange.status, "headers": exchange.headers}
    await send({"type": "http.response.start", **head})
    if exchange.finished and len(piece) <= PIECE_BYTES:
        await send({"type": "http.response.body", "body": piece})
        return
    # An answer that is broken off lacks its end, so the client can tell.
    with _watching(receive) as gone, suppress(TimeoutError):
        await _send_piece(piece, send)
        while not exchange.finished and not gone.done():
            await _send_piece(await run(exchange.next_piece), send)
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
    """Unchecked, and only for taking turns."""
    who = environ.get("HTTP_AUTHORIZATION") or environ.get("HTTP_X_FORWARDED_FOR")
    return who or environ["REMOTE_ADDR"], environ.get("HTTP_SEAHAVEN_PLAYER")
