"""Each caller's share of a worker's time. A caller who has used more is delayed.

Each share is a leaky bucket. A request pays ahead what its route last cost that caller, so that
requests that arrive together are spaced out, and the difference is settled when it ends.
"""

import math
import threading
import time
from typing import NamedTuple

from cachetools import LRUCache

from ...model.refusals import Code, Refusal
from .addresses import Requester
from .presence import Presence

CLAIM = "seahaven.claim"
"""Where `serve` puts a `Claim` in the WSGI environment. Other servers delay nobody."""

ORDINARY_SECONDS = 0.005
"""A request that works for longer than this is costly. A move takes about half of it."""
BURST_SECONDS = 2
"""A caller may use so many seconds of a share ahead of time."""
LONGEST_DEBT, LONGEST_DELAY = 4, 8
"""In seconds: what one request can add to later ones' delay, and the delay that gets a 429."""
_REMEMBERED = 20_000
_DEBT_KEPT_WHEN_ALONE = 0.25


class Share(NamedTuple):
    of_a_core: float
    beyond: float = 0
    """Only the time of a request beyond this counts, and a cheaper request is not delayed."""

    def debt_for(self, cost: float) -> float:
        return min(max(cost - self.beyond, 0) / self.of_a_core, LONGEST_DEBT)


CALLER = Share(0.2)
COSTLY_OF_CALLER = Share(0.07, ORDINARY_SECONDS)
COSTLY_OF_ADDRESS = Share(0.15, ORDINARY_SECONDS)
"""This holds a caller with many guests, and leaves the moves of a whole school alone."""


class Delayed(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.RATE_LIMITED, "The front will repeat this request after its delay.")


class Shares:
    def __init__(self, presence: Presence) -> None:
        self._presence, self._lock = presence, threading.Lock()
        self._paid_off_at: LRUCache[tuple[Share, str], float] = LRUCache(_REMEMBERED)
        self._costs: LRUCache[tuple[str, str], float] = LRUCache(_REMEMBERED)

    def reserve(self, requester: Requester, route: str) -> tuple[float, float]:
        """Gives the cost that was paid ahead, and the seconds for which to delay the request."""
        with self._lock:
            cost = self._expected_cost(requester, route)
            buckets = [each for each in _buckets(requester) if cost >= each[0].beyond]
            full_at = time.monotonic() + BURST_SECONDS
            delay = max(self._paid_off_at.get(each, 0) for each in buckets) - full_at
            if delay <= 0:
                self._presence.note(requester)
            elif not self._presence.has_others(requester):
                # A little debt stays, or two floods would each be held back for the other's sake.
                delay, latest = 0, full_at + _DEBT_KEPT_WHEN_ALONE
                for each in buckets:
                    self._paid_off_at[each] = min(self._paid_off_at.get(each, 0), latest)
            elif delay > LONGEST_DELAY:
                seconds = math.ceil(delay - LONGEST_DELAY)
                detail = f"Your share of the server's time is used up. Try again in {seconds} s."
                raise Refusal(Code.RATE_LIMITED, detail, retry_after=seconds)
            self._charge(requester, cost, paid=0)
        return cost, max(delay, 0)

    def settle(self, requester: Requester, route: str, cost: float, paid: float) -> None:
        with self._lock:
            self._charge(requester, cost, paid)
            for name in {requester.who, requester.address}:
                self._costs[name, route] = (cost + self._costs.get((name, route), cost)) / 2

    def _expected_cost(self, requester: Requester, route: str) -> float:
        own = self._costs.get((requester.who, route))
        return self._costs.get((requester.address, route), 0) if own is None else own

    def _charge(self, requester: Requester, cost: float, paid: float) -> None:
        for share, name in _buckets(requester):
            if debt := share.debt_for(cost) - share.debt_for(paid):
                since = max(self._paid_off_at.get((share, name), 0), time.monotonic())
                self._paid_off_at[share, name] = since + debt


def _buckets(requester: Requester) -> list[tuple[Share, str]]:
    """A key speaks for many players from one address, and the operator has vouched for it."""
    own = [(CALLER, requester.who), (COSTLY_OF_CALLER, requester.who)]
    return own if requester.has_key else [*own, (COSTLY_OF_ADDRESS, requester.address)]


class Claim:
    """One request's claim on its caller's shares. The front waits out `delay`, with no thread."""

    def __init__(self, shares: Shares) -> None:
        self._shares, self.delay = shares, 0.0
        self._reserved: tuple[Requester, str, float] | None = None

    def make(self, requester: Requester, route: str) -> None:
        if self._reserved is None:
            paid, self.delay = self._shares.reserve(requester, route)
            self._reserved = requester, route, paid
            if self.delay:
                raise Delayed

    def settle(self, cost: float) -> None:
        if self._reserved and not self.delay:
            requester, route, paid = self._reserved
            self._shares.settle(requester, route, cost, paid)
