"""Rate limits."""

import math
import time
from ipaddress import IPv6Address, IPv6Network
from typing import cast

from flask import Flask, Response, request
from flask_limiter import Limiter, RateLimitExceeded

from ..players.callers import Caller
from ..refusals import Code, Refusal
from ..settings import Settings
from ..store import Database
from .access import identity_of
from .operations import Allowance, View
from .problems import problem_response
from .resources import OPERATIONS

_REDIS_PATIENCE = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}


def register(app: Flask, settings: Settings, database: Database) -> None:
    if settings.rate_limit is None:
        return

    def address() -> str:
        return f"address:{_subscriber(request.remote_addr or '')}"

    def caller_or_address() -> str:
        # An unknown token counts against its address, so inventing tokens earns nothing.
        caller = identity_of(request, database)
        if not isinstance(caller, Caller):
            return address()
        if caller.application_id is None and caller.player:
            return f"guest:{caller.player.id}"
        return f"application:{caller.application_id}:{caller.external_id or ''}"

    def application_or_address() -> str:
        # Anyone can make guests, so a guest's token earns no searches of its own.
        key = caller_or_address()
        return address() if key.startswith("guest:") else key

    limited = {op.id for op in OPERATIONS if op.allowance is not Allowance.NONE}
    limiter = Limiter(
        caller_or_address,
        app=app,
        application_limits=[settings.rate_limit],
        storage_uri=settings.rate_limit_storage,
        storage_options=_REDIS_PATIENCE,  # type: ignore[arg-type]
        key_prefix="seahaven",
        # While Redis is down, each process counts for itself.
        in_memory_fallback_enabled=True,
        swallow_errors=True,
    )
    limiter.request_filter(lambda: request.endpoint not in limited or request.method == "OPTIONS")

    tighter = {
        Allowance.GUESTS: (settings.guest_rate_limit, address),
        Allowance.SEARCHES: (settings.search_rate_limit, application_or_address),
    }
    for operation in OPERATIONS:
        rate, key = tighter.get(operation.allowance, (None, None))
        if rate:
            limit = limiter.shared_limit(rate, scope=operation.allowance.name, key_func=key)
            app.view_functions[operation.id] = limit(cast(View, app.view_functions[operation.id]))

    @app.errorhandler(RateLimitExceeded)
    def refuse(error: RateLimitExceeded) -> Response:
        seconds = _seconds_until_reset(limiter)
        detail = f"The limit of {error.description} is used up. Try again in {seconds} s."
        return problem_response(Refusal(Code.RATE_LIMITED, detail), {"Retry-After": str(seconds)})


def _subscriber(address: str) -> str:
    """An IPv6 subscriber has a whole /64 to pick addresses from."""
    if ":" not in address:
        return address
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))


def _seconds_until_reset(limiter: Limiter) -> int:
    try:
        reset_at = limiter.current_limit.window[0] if limiter.current_limit else 0
    except Exception:  # This asks Redis again, which may have gone down since the count.
        reset_at = 0
    # Redis rounds the time left to the nearest second, which may be down.
    return max(1, math.ceil(reset_at - time.time() + 0.5))
