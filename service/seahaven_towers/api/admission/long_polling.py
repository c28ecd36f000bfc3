"""The `wait` parameter. The front keeps an empty answer back, and repeats the request later.

A repeat meets every check again, so it can give nothing away.
"""

import time
from collections.abc import Mapping

from ...feed.following import FeedCursor
from ...feed.notifications import Subscription
from ...model.refusals import Code, Refusal
from .addresses import Requester
from .slots import Slots

LONG_POLL = "seahaven.long_poll"
"""Where `serve` puts a `LongPoll` in the WSGI environment. Other servers answer at once."""

MOST_LONG_POLLS = {"key": 5000, "caller": 256, "address": 1000, "application": 5000, "all": 6000}
"""In a worker. Those of a key count apart, so that no one can crowd it out."""

DEBOUNCE = (0.25, 0.3)
"""Seconds for which changes gather before each run. The spread keeps watchers from bunching up."""


class LongPoll:
    def __init__(self, slots: Slots, debounce: float, *, limited: bool) -> None:
        self._slots, self.debounce, self._limited = slots, debounce, limited
        self._holders: Mapping[str, str] = {}
        self.deadline: float | None = None
        """Set by the first run, so that a repeat can be told from it."""
        self.subscription: Subscription | None = None
        """Set while the answer that is being made will be kept back."""
        self.cursor: FeedCursor | None = None
        """What `cursor=now` meant at first. It must not move on while the request waits."""

    def hold(self, subscription: Subscription, seconds: int, requester: Requester) -> None:
        if self.deadline is None:
            holders = _holders(requester) if self._limited else {}
            if not self._slots.reserve(holders):
                detail = (
                    "Too many requests with `wait` are already waiting for changes. Try again in"
                    " a second, or send the request without `wait`."
                )
                raise Refusal(Code.RATE_LIMITED, detail)
            self._holders, self.deadline = holders, time.monotonic() + seconds
        if time.monotonic() < self.deadline:
            self.subscription = subscription

    def close(self) -> None:
        self._slots.release(self._holders)


def _holders(requester: Requester) -> dict[str, str]:
    if requester.has_key:
        return {"key": requester.group}
    kind = "address" if requester.group == requester.address else "application"
    return {"caller": requester.who, kind: requester.group, "all": ""}
