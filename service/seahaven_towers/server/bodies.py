"""Receives a request's body before Flask is asked."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any
from wsgiref.types import WSGIEnvironment

from ..api.resources import max_body_at
from ..store import DatabaseUnavailable

BODY_SECONDS = 20
SLOWEST_BYTES_A_SECOND = 8 * 1024
"""A body has `BODY_SECONDS` to arrive, and a second more for each so many bytes that have."""

MOST_FILES = 1000
"""Bodies on disk at once, so that files are left to open for the database."""

_DISCARD_SECONDS, _DISCARD_PAUSE = 5, 0.5
_MOST_IN_MEMORY = 16 * 1024
_on_disk: set["Body"] = set()

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]


class Body:
    """A large one waits in a file, so that thousands of stalled uploads take up little memory."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115
        self._size = 0
        self._failure: OSError | None = None

    async def receive(self, environ: WSGIEnvironment, receive: Receive) -> bool:
        """Says whether it came whole. If not, it is given a length for which Flask refuses it."""
        chunked = environ.pop("HTTP_TRANSFER_ENCODING", None)
        length = None if chunked else int(environ.get("CONTENT_LENGTH", 0))
        limit = max_body_at(environ["PATH_INFO"])
        try:
            if length is None or 0 < length <= limit:
                length = await self._fill(receive, length, limit)
        except OSError as error:
            self._failure = None if isinstance(error, TimeoutError) else error
        too_large = max(self._size, length or 0) > limit
        if self._failure or (too_large and "HTTP_EXPECT" not in environ):
            await _discard_rest(receive)
        environ["CONTENT_LENGTH"] = str(self._size + 1 if length is None else length)
        return self._size == length

    def rewind(self) -> None:
        if not self._failure:
            self._file.seek(0)

    def read(self, size: int) -> bytes:
        if self._failure:
            raise DatabaseUnavailable(f"no room for a request's body: {self._failure}")
        return self._file.read(size)

    def close(self) -> None:
        _on_disk.discard(self)
        with suppress(OSError):
            self._file.close()

    async def _fill(self, receive: Receive, length: int | None, limit: int) -> int | None:
        """Gives the body's length, if that is known by the end."""
        began = asyncio.get_running_loop().time()
        async with asyncio.timeout(BODY_SECONDS) as deadline:
            while (message := await receive())["type"] == "http.request":
                self._write(message["body"])
                if self._size == length or not message["more_body"]:
                    return length or self._size
                if self._size > limit:
                    break
                deadline.reschedule(began + BODY_SECONDS + self._size / SLOWEST_BYTES_A_SECOND)
        return length

    def _write(self, data: bytes) -> None:
        if self._size + len(data) > _MOST_IN_MEMORY and self not in _on_disk:
            if len(_on_disk) >= MOST_FILES:
                raise OSError("too many are waiting")
            _on_disk.add(self)
        self._size += self._file.write(data)
        self._file.flush()


async def _discard_rest(receive: Receive) -> None:
    """Briefly, since many clients read no answer until they have sent all of a body."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DISCARD_SECONDS):
            while (await asyncio.wait_for(receive(), _DISCARD_PAUSE)).get("more_body"):
                pass
