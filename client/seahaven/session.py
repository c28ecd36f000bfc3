"""Requests as one caller: their credentials, their idempotency keys and their retries."""

import json
import logging
import math
import re
import shutil
import uuid
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from importlib.metadata import distributions
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    wait_exponential,
    wait_random,
)

from .answers import TABLE_TYPES, content_of, foreign, media_type_of, problem_in
from .problem import Problem
from .transports import Transport

LONGEST_WAIT = 120
"""Seconds. A longer `Retry-After` is raised, unless the retries are endless."""
_TIMEOUT = httpx2.Timeout(60, connect=5).as_dict()  # Longer than any long poll.
_BACKOFF = wait_exponential(0.25, max=8) + wait_random(0, 0.25)
_NAME = "seahaven-towers-client"
_USER_AGENT = next((f"{_NAME}/{it.version}" for it in distributions(name=_NAME)), _NAME)

_log = logging.getLogger("seahaven")

Query = Mapping[str, Any]
Reader = Callable[[httpx2.Response], Awaitable[Any]]


def header_value(name: str, value: object) -> str:
    """The error leaves the value out, since it may be a secret."""
    if not isinstance(value, str | int | uuid.UUID):
        raise TypeError(f"The {name} must be text, a number or a UUID, not {type(value).__name__}.")
    if not re.fullmatch("(?! )[ -~]{1,255}(?<! )", text := str(value)):
        raise ValueError(f"The {name} must be 1 to 255 visible ASCII characters.")
    return text


@dataclass
class Session:
    transport: Transport
    url: str
    retries: float
    token: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    player: str | None = None

    async def request(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        body: object = None,
        key: object = None,
        *,
        field: str | None = None,
        reader: Reader | None = None,
    ) -> Any:
        """With `field`, only a JSON object that has this field counts as the API's answer."""
        request = self._prepare(method, path, query, body, key)
        reader = reader or partial(self._read, field=field)
        is_anonymous = not (self.token or self.key)
        try:
            return await self._send_until_answered(request, reader)
        except Problem as problem:
            if not (is_anonymous and problem.code == "unauthenticated"):
                raise
        async with self.transport.alone():
            if not self.token:
                asking = self._prepare("POST", "/v1/players")
                guest = await self._send_until_answered(asking, partial(self._read, field="token"))
                self.token = guest["token"]
        return await self._send_until_answered(request, reader)

    async def download(self, path: str, query: Query, file: Path) -> None:
        """The file appears whole, or not at all."""

        async def write(response: httpx2.Response) -> None:
            if media_type_of(response) not in TABLE_TYPES:
                raise foreign(response)
            with TemporaryDirectory(dir=file.parent) as scratch:
                with (part := Path(scratch, file.name)).open("wb") as output:
                    try:
                        async for chunk in self.transport.chunks(response):
                            output.write(chunk)
                    except httpx2.RequestError:
                        detail = (
                            f"The download of the table was broken off, so {file} was not written."
                            " Try again."
                        )
                        raise Problem({"code": "broken_off", "detail": detail}) from None
                with suppress(FileNotFoundError):
                    shutil.copymode(file, part)
                part.replace(file)

        await self.request("GET", path, query, reader=write)

    def _prepare(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        body: object = None,
        key: object = None,
    ) -> httpx2.Request:
        if not path.startswith("/"):
            raise ValueError("A path must begin with a slash, as in /v1/me.")
        _require_usable(self.url)
        method, headers = method.upper(), {"Accept-Encoding": "gzip", "User-Agent": _USER_AGENT}
        if method == "POST":  # A route that takes no key ignores it.
            key = uuid.uuid4() if key is None else key
            headers["Idempotency-Key"] = header_value("idempotency key", key)
        if body is not None:
            headers["Content-Type"] = "application/json"
        return httpx2.Request(
            method,
            httpx2.URL(self.url + path).copy_merge_params(_parameters(query or {})),
            headers=headers,
            content=None if body is None else json.dumps(body, default=_as_text),
            extensions={"timeout": _TIMEOUT},
        )

    async def _send_until_answered(self, request: httpx2.Request, reader: Reader) -> Any:
        if secret := self.token or self.key:
            request.headers["Authorization"] = f"Bearer {secret}"
        if self.player:
            request.headers["Seahaven-Player"] = self.player
        retrying = AsyncRetrying(
            sleep=self.transport.sleep,
            retry=retry_if_exception(lambda it: isinstance(it, Problem) and it.is_passing),
            wait=lambda state: max(_BACKOFF(state), _problem_of(state).retry_after),
            stop=self._has_tried_enough,
            before_sleep=lambda state: _log.warning("Trying again after: %s", _problem_of(state)),
            reraise=True,
        )
        return await retrying(self._send, request, reader, tries=count())

    def _has_tried_enough(self, state: RetryCallState) -> bool:
        is_too_long = _problem_of(state).retry_after > LONGEST_WAIT and self.retries != math.inf
        return state.attempt_number > self.retries or is_too_long

    async def _send(self, request: httpx2.Request, reader: Reader, tries: Iterator[int]) -> Any:
        is_repeat = next(tries) > 0
        try:
            async with self.transport.stream(request) as response:
                if response.is_success:
                    return await reader(response)
                await self.transport.read(response)
        except httpx2.RequestError as error:
            host, cause = request.url.netloc.decode(), str(error) or type(error).__name__
            route = " through the environment's proxy" if _is_proxied(request.url) else ""
            detail = f"The server at {host} did not answer{route}: {cause}"
            raise Problem({"code": "unreachable", "detail": detail}) from None
        problem = problem_in(response)
        if is_repeat and request.method == "DELETE" and problem.code == "not_found":
            return None  # It is gone, perhaps by the try whose answer was lost.
        raise problem

    async def _read(self, response: httpx2.Response, field: str | None) -> Any:
        await self.transport.read(response)
        return content_of(response, field)


def _require_usable(url: str) -> None:
    try:
        _ = urlsplit(url).port, httpx2.URL(url).host.encode("idna")
    except (ValueError, httpx2.InvalidURL) as error:
        detail = f"The url {url} cannot be used: {error}"
        raise Problem({"code": "misconfigured", "detail": detail}) from None


def _is_proxied(url: httpx2.URL) -> bool:
    return bool(getproxies().keys() & {url.scheme, "all"}) and not proxy_bypass(url.host)


def _problem_of(state: RetryCallState) -> Problem:
    problem = state.outcome and state.outcome.exception()
    assert isinstance(problem, Problem)
    return problem


def _parameters(query: Query) -> dict[str, Any]:
    def written(value: Any) -> Any:
        if isinstance(value, Mapping):
            return [f"{name}:{text}" for name, text in value.items()]
        return _as_text(value) if isinstance(value, date) else value

    return {name: written(value) for name, value in query.items() if value is not None}


def _as_text(value: object) -> str:
    if not isinstance(value, date):
        raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
    return value.isoformat()
