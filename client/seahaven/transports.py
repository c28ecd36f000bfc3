"""All that differs between blocking and awaiting. The rest is written once, as coroutines."""

import threading
import time
import weakref
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Protocol, TypeVar

import anyio
import httpx2
from anyio.lowlevel import RunVar

Result = TypeVar("Result")


class Transport(Protocol):
    def stream(self, request: httpx2.Request) -> AbstractAsyncContextManager[httpx2.Response]: ...
    def chunks(self, response: httpx2.Response) -> AsyncIterator[bytes]: ...
    def alone(self) -> AbstractAsyncContextManager[object]: ...
    async def read(self, response: httpx2.Response) -> None: ...
    async def sleep(self, seconds: float) -> None: ...
    async def close(self) -> None: ...


class Awaiting(Transport):
    def __init__(self) -> None:
        self._of_this_loop = RunVar[httpx2.AsyncClient | None]("connections", None)
        self._lock = anyio.Lock()

    @property
    def _http(self) -> httpx2.AsyncClient:
        """A connection of an event loop that has ended would send its request, and then fail."""
        self._of_this_loop.set(http := self._of_this_loop.get() or httpx2.AsyncClient())
        return http

    @asynccontextmanager
    async def stream(self, request: httpx2.Request) -> AsyncIterator[httpx2.Response]:
        response = await self._http.send(request, stream=True)
        try:
            yield response
        finally:
            await response.aclose()

    def chunks(self, response: httpx2.Response) -> AsyncIterator[bytes]:
        return response.aiter_bytes()

    def alone(self) -> AbstractAsyncContextManager[object]:
        return self._lock

    async def read(self, response: httpx2.Response) -> None:
        await response.aread()

    async def sleep(self, seconds: float) -> None:
        await anyio.sleep(seconds)

    async def close(self) -> None:
        await self._http.aclose()


class Blocking(Transport):
    """Its coroutines never suspend, so `finish` runs them with no event loop."""

    def __init__(self) -> None:
        self._http, self._lock = httpx2.Client(), threading.Lock()
        weakref.finalize(self, self._http.close)  # A short script need not close its client.

    @asynccontextmanager
    async def stream(self, request: httpx2.Request) -> AsyncIterator[httpx2.Response]:
        response = self._http.send(request, stream=True)
        try:
            yield response
        finally:
            response.close()

    async def chunks(self, response: httpx2.Response) -> AsyncIterator[bytes]:
        for chunk in response.iter_bytes():
            yield chunk

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        with self._lock:
            yield

    async def read(self, response: httpx2.Response) -> None:
        response.read()

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def close(self) -> None:
        self._http.close()


def finish(coroutine: Coroutine[Any, Any, Result]) -> Result:
    try:
        coroutine.send(None)
    except StopIteration as end:
        result: Result = end.value
        return result
    raise RuntimeError("A blocking call was suspended.")
