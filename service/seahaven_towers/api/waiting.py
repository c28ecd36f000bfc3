"""The `wait` parameter: an empty answer is held back until there is something to give."""

from collections.abc import Hashable, Mapping
from typing import Protocol
from wsgiref.types import WSGIEnvironment

from flask import request

from ..games.news import Awaited
from ..refusals import Code, Refusal
from .routing import Call

SEAT = "seahaven.seat"
"""Where `serve` puts a `Seat` in the WSGI environment. Other servers answer at once."""

WAITING_PLACES = {"key": 5000, "caller": 256, "address": 1000, "application": 5000, "all": 6000}
"""How many requests may wait in a worker. A key's count apart, so that no one can crowd it out."""


class Seat(Protocol):
    awaited: Awaited | None
    """Set while the answer that is being made will be held back."""

    def hold(self, awaited: Awaited, seconds: int, bounds: Mapping[Hashable, int]) -> bool:
        """Have the request start afresh at the next news or when its time is up, unless it is.

        False if there is no room.
        """


def wait_for(call: Call, awaited: Awaited | None) -> None:
    """A request that is started afresh meets every check again, so it can give nothing away."""
    seat: Seat | None = request.environ.get(SEAT)
    seconds = call.query.get("wait")
    if seat and awaited and seconds and not seat.hold(awaited, seconds, _bounds(call)):
        detail = "Too many requests are waiting. Try again in a second, or without `wait`."
        raise Refusal(Code.RATE_LIMITED, detail)


def is_held(environ: WSGIEnvironment) -> bool:
    return SEAT in environ and environ[SEAT].awaited is not None


def _bounds(call: Call) -> dict[Hashable, int]:
    viewer, meter = call.viewer, call.meter
    group = "application" if viewer and viewer.application_id else "address"
    counts = {"caller": meter.who, group: meter.group, "all": ""}
    if viewer and viewer.has_key:
        counts = {"key": meter.group}
    return {(kind, name): WAITING_PLACES[kind] for kind, name in counts.items()}
