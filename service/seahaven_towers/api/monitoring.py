"""A request id, a log line and a measurement for every request."""

import os
import random
import re
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson
from cachetools.func import ttl_cache
from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
    values,
)

from ..model import now
from .admission.addresses import read_address
from .admission.long_polling import LONG_POLL
from .admission.shares import CLAIM

REQUEST_ID_HEADER = "X-Request-Id"
LOGGED_GAME = "seahaven.game"
"""No other id is logged, since a race's is its invitation."""

# Every token and key holds an underscore, so none can get into the log this way.
_USABLE_REQUEST_ID = re.compile(r"[A-Za-z0-9-]{1,64}")
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_AS_A_LINE = orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE


@ttl_cache(ttl=1)
def _file_suffix(directory: str, process: int) -> str:
    """Changes if the directory is cleared away, which has prometheus_client begin new files."""
    stamp = Path(directory, "stamp")
    with suppress(FileExistsError):
        stamp.parent.mkdir(0o700, parents=True, exist_ok=True)
        stamp.touch(exist_ok=False)
    return f"{process}-{stamp.stat().st_mtime_ns}"


if _SHARED := os.environ.get("PROMETHEUS_MULTIPROC_DIR", ""):
    values.ValueClass = values.MultiProcessValue(lambda: _file_suffix(_SHARED, os.getpid()))  # type: ignore[no-untyped-call]

_DURATION = Histogram(
    "seahaven_request_duration_seconds",
    "Time from a request's arrival in the application to its response's headers.",
    ["method", "route", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
_durations = cache(_DURATION.labels)


@cache
def _gauge(name: str, about: str, *labels: str) -> Gauge:
    """Made at first use, since only `serve` sets them."""
    return Gauge(f"seahaven_{name}", about, labels, multiprocess_mode="livesum")


def set_gauges(open_breakers: Mapping[str, bool], heavy_requests: int, long_polls: int) -> None:
    with suppress(Exception):  # As for the durations.
        breakers = _gauge("open_circuit_breakers", "Workers whose breaker is open.", "access")
        for access, is_open in open_breakers.items():
            breakers.labels(access).set(is_open)
        _gauge("heavy_requests", "Heavy requests that run or wait.").set(heavy_requests)
        _gauge("long_polls", "Requests that wait for a change.").set(long_polls)


class Monitored:
    """WSGI middleware, so that it sees the framework's own responses too."""

    def __init__(self, app: WSGIApplication) -> None:
        self.app = app

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()

        def start(
            status: str, headers: list[tuple[str, str]], error: Any = None
        ) -> Callable[[bytes], object]:
            given = request_id(environ)
            headers += (REQUEST_ID_HEADER, given), ("X-Content-Type-Options", "nosniff")
            if not _will_be_repeated(environ):
                _record(environ, given, status[:3], time.perf_counter() - began)
            return start_response(status, headers, error)

        return self.app(environ, start)


def _will_be_repeated(environ: WSGIEnvironment) -> bool:
    poll, claim = environ.get(LONG_POLL), environ.get(CLAIM)
    return bool((poll and poll.subscription) or (claim and claim.delay))


def request_id(environ: WSGIEnvironment) -> str:
    """The id that a proxy or the client gave the request, or else a new one."""
    given: str = environ.get("HTTP_X_REQUEST_ID", "")
    if not _USABLE_REQUEST_ID.fullmatch(given):
        given = environ["HTTP_X_REQUEST_ID"] = f"{random.getrandbits(64):016x}"
    return given


def metrics_text() -> bytes:
    """The metrics of all workers, which `serve` has share a directory."""
    registry = REGISTRY
    if _SHARED:
        Path(_SHARED).mkdir(0o700, parents=True, exist_ok=True)
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def _record(environ: WSGIEnvironment, request_id: str, status: str, seconds: float) -> None:
    # Only values from closed sets are used: a path or a query could hold anything, a token too.
    request = environ["werkzeug.request"]
    method = request.method if request.method in _METHODS else "OTHER"
    route = _as_in_the_spec(request.url_rule.rule) if request.url_rule else "unmatched"
    # A metrics file that cannot grow raises errors of several kinds, and must not cost a reply.
    with suppress(Exception):
        _durations(method, route, status).observe(seconds)
    line = {
        "time": now(),
        "request_id": request_id,
        "address": read_address(environ.get("REMOTE_ADDR") or ""),
        "method": method,
        "route": route,
        "game": environ.get(LOGGED_GAME),
        "status": int(status),
        "ms": round(seconds * 1000, 2),
    }
    # Straight to the server's log, since `logging` would take a tenth of a request's time.
    with suppress(OSError):
        environ["wsgi.errors"].write(orjson.dumps(line, option=_AS_A_LINE).decode())


@cache
def _as_in_the_spec(rule: str) -> str:
    return re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule)
