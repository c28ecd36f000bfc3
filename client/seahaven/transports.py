"""All that differs between blocking and awaiting. The rest is written once, as coroutines."""

import os
import re
import threading
import time
import weakref
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager
from typing import Any, Protocol, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies

import anyio
import httpx2
from anyio.lowlevel import RunVar

from .problem import Problem

Result = TypeVar("Result")
Http = TypeVar("Http", httpx2.Client, httpx2.AsyncClient)

# Each long poll holds a connection, so with any limit enough of them would hold a move up.
_LIMITS = httpx2.Limits(max_connections=None, max_keepalive_connections=20)


class Transport(Protocol):
    def stream(self, request: httpx2.Request) -> AbstractAsyncContextManager[httpx2.Response]: ...
    def chunks(self, response: httpx2.Response) -> AsyncIterator[bytes]: ...
    def alone(self) -> AbstractAsyncContextManager[object]: ...
    async def read(self, response: httpx2.Response) -> None: ...
    async def sleep(self, seconds: float) -> None: ...
    async def close(self) -> None: ...

    def __reduce__(self) -> tuple[Any, ...]:
        """A client that is sent to another process opens its own connections there."""
        return type(self), ()


def _new_http(kind: type[Http]) -> Http:
    try:
        for scheme in ("http", "https", "all"):  # httpx2 would take a port that is out of range.
            _ = urlsplit(getproxies().get(scheme, "")).port
        return kind(limits=_LIMITS)
    except (ImportError, ValueError, OSError, httpx2.InvalidURL) as error:
        cause = re.sub("[^/ ]*@", "", str(error))  # A proxy's address may hold a password.
        detail = f"The environment's proxy or certificate settings cannot be used: {cause}"
        raise Problem({"code": "misconfigured", "detail": detail}) from None


# A connection of an event loop that has ended would send its request, and then fail.
_OF_THIS_LOOP = RunVar["weakref.WeakKeyDictionary[Awaiting, httpx2.AsyncClient]"]("connections")


class Awaiting(Transport):
    def __init__(self) -> None:
        self._lock = anyio.Lock()

    @property
    def _http(self) -> httpx2.AsyncClient:
        opened = _opened_in_this_loop()
        if self not in opened:
            opened[self] = _new_http(httpx2.AsyncClient)
        return opened[self]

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
        if http := _opened_in_this_loop().pop(self, None):
            await http.aclose()


def _opened_in_this_loop() -> "weakref.WeakKeyDictionary[Awaiting, httpx2.AsyncClient]":
    _OF_THIS_LOOP.set(opened := _OF_THIS_LOOP.get(weakref.WeakKeyDictionary()))
    return opened


class Blocking(Transport):
    """Its coroutines never suspend, so `finish` runs them with no event loop."""

    def __init__(self) -> None:
        # By process id. After a fork, processes that shared a connection would get each other's
        # answers, and a lock that one of the parent's threads held would never be released.
        self._opened: dict[int, httpx2.Client] = {}
        self._locks: dict[int, AbstractContextManager[bool]] = {}
        weakref.finalize(self, _close, self._opened)  # A short script need not close its client.

    @property
    def _lock(self) -> AbstractContextManager[bool]:
        return self._locks.setdefault(os.getpid(), threading.RLock())

    @property
    def _http(self) -> httpx2.Client:
        if (process := os.getpid()) not in self._opened:
            with self._lock:
                self._opened[process] = self._opened.get(process) or _new_http(httpx2.Client)
        return self._opened[process]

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
        _close(self._opened)


def _close(opened: dict[int, httpx2.Client]) -> None:
    if http := opened.pop(os.getpid(), None):
        http.close()


def finish(coroutine: Coroutine[Any, Any, Result]) -> Result:
    try:
        coroutine.send(None)
    except StopIteration as end:
        result: Result = end.value
        return result
    raise RuntimeError("A blocking call was suspended.")
