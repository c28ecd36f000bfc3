"""The `wait` parameter: an empty answer is held back until there is something to give."""

from collections.abc import Hashable, Mapping
from typing import Protocol

from flask import request

from ..games.news import Awaited
from ..refusals import Code, Refusal
from .routing import Call

SEAT = "seahaven.seat"
"""Where `serve` puts a `Seat` in the WSGI environment. Other servers answer at once."""

WAITING_PLACES = {"key": 5000, "caller": 256, "address": 1000, "application": 5000, "all": 6000}
"""How many requests may wait in a worker. A key's count apart, so that no one can crowd it out."""


class Seat(Protocol):
    def hold(self, awaited: Awaited, seconds: int, bounds: Mapping[Hashable, int]) -> bool:
        """Abandon the request, to start it afresh at the next news or when the time is up.

        Returns True once the wait is over, and False if there is no room.
        """


def wait_for(call: Call, awaited: Awaited | None) -> None:
    """A request that is started afresh meets every check again, so it can give nothing away."""
    seat: Seat | None = request.environ.get(SEAT)
    seconds = call.query.get("wait")
    if seat and awaited and seconds and not seat.hold(awaited, seconds, _bounds(call)):
        detail = "Too many requests are waiting. Try again in a second, or without `wait`."
        raise Refusal(Code.RATE_LIMITED, detail)


def _bounds(call: Call) -> dict[Hashable, int]:
    viewer, meter = call.viewer, call.meter
    group = "application" if viewer and viewer.application_id else "address"
    counts = {"caller": meter.who, group: meter.group, "all": ""}
    if viewer and viewer.has_key:
        counts = {"key": meter.group}
    return {(kind, name): WAITING_PLACES[kind] for kind, name in counts.items()}
