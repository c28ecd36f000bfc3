"""Each caller's share of a worker's time. A caller who has used more is delayed.

Each share is a leaky bucket. If a route has been costly for a caller, their next request pays as
much ahead, so that requests that arrive together are spaced out. The rest is settled when it ends.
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
"""A request that works for longer than this is costly."""
BURST_SECONDS = 2
"""A caller may use so many seconds of a share ahead of time."""
LONGEST_DEBT, LONGEST_DELAY = 4, 8
"""In seconds: what one request can add to later ones' delay, and the delay that gets a 429."""
_REMEMBERED = 20_000
_DEBT_KEPT_WHEN_ALONE = 0.25


class Share(NamedTuple):
    of_a_core: float
    beyond: float = 0
    """Only the time of a request beyond this counts."""

    def debt_for(self, cost: float) -> float:
        return min(max(cost - self.beyond, 0) / self.of_a_core, LONGEST_DEBT)


CALLER = Share(0.2)
COSTLY_OF_CALLER = Share(0.07, ORDINARY_SECONDS)
COSTLY_OF_ADDRESS = Share(0.1, ORDINARY_SECONDS)
"""This holds a caller who spreads a flood over many guests."""


Bucket = tuple[Share, str]
"""A share, and whose it is."""
Payments = dict[Bucket, float]


class Demand(NamedTuple):
    requester: Requester
    route: str
    is_one_action: bool = False
    """A move is what the shares protect, so it is never costly, however slow the machine is."""

    def is_costly(self, cost: float) -> bool:
        return cost > ORDINARY_SECONDS and not self.is_one_action

    def buckets(self, cost: float) -> list[Bucket]:
        """Those that a request of this cost counts against, with an address's last."""
        who, _, address, has_key = self.requester
        buckets = [(CALLER, who)]
        if self.is_costly(cost):
            buckets.append((COSTLY_OF_CALLER, who))
            if not has_key:  # A key speaks for many players from one address.
                buckets.append((COSTLY_OF_ADDRESS, address))
        return buckets


class Delayed(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.RATE_LIMITED, "The front will repeat this request after its delay.")


class Shares:
    def __init__(self, presence: Presence) -> None:
        self._presence, self._lock = presence, threading.Lock()
        self._paid_off_at: LRUCache[Bucket, float] = LRUCache(_REMEMBERED)
        self._costs: LRUCache[tuple[str, str], float] = LRUCache(_REMEMBERED)

    def reserve(self, demand: Demand) -> tuple[Payments, float]:
        """Gives what was paid ahead, and the seconds for which to delay the request."""
        requester = demand.requester
        with self._lock:
            cost = self._costs.get((requester.who, demand.route))
            if cost is None:
                cost = self._costs.get((requester.address, demand.route), 0)
            buckets, full_at = demand.buckets(cost), time.monotonic() + BURST_SECONDS
            times = [self._paid_off_at.get(each, 0) for each in buckets]
            if (delay := max(times) - full_at) <= 0:
                self._presence.note(requester)
            elif not self._presence.has_others(requester):
                # A little debt stays, or two floods would each be held back for the other's sake.
                delay, latest = 0, full_at + _DEBT_KEPT_WHEN_ALONE
                for bucket, paid_off_at in zip(buckets, times, strict=True):
                    self._paid_off_at[bucket] = min(paid_off_at, latest)
            elif delay > LONGEST_DELAY:
                seconds = math.ceil(delay - LONGEST_DELAY)
                detail = (
                    "Recent requests from you or your IP address have used up your share of the"
                    f" server's time. Try again in {seconds} s."
                )
                raise Refusal(Code.RATE_LIMITED, detail, retry_after=seconds)
            elif times[-1] < max(times) and buckets[-1][0] is COSTLY_OF_ADDRESS:
                # The address pays later, or one caller's backlog would delay their neighbours.
                buckets.pop()
            paid = {each: each[0].debt_for(cost) for each in buckets if demand.is_costly(cost)}
            for bucket, debt in paid.items():
                self._add_debt(bucket, debt)
        return paid, max(delay, 0)

    def settle(self, demand: Demand, cost: float, paid: Payments) -> None:
        with self._lock:
            for bucket in {*demand.buckets(cost), *paid}:
                self._add_debt(bucket, bucket[0].debt_for(cost) - paid.get(bucket, 0))
            if paid or demand.is_costly(cost):
                for name in {demand.requester.who, demand.requester.address}:
                    before = self._costs.get((name, demand.route), cost)
                    self._costs[name, demand.route] = (before + cost) / 2

    def _add_debt(self, bucket: Bucket, seconds: float) -> None:
        since = max(self._paid_off_at.get(bucket, 0), time.monotonic())
        self._paid_off_at[bucket] = since + seconds


class Claim:
    """One request's claim on its caller's shares. The front waits out `delay`, with no thread."""

    def __init__(self, shares: Shares) -> None:
        self._shares, self.delay = shares, 0.0
        self._demand: Demand | None = None
        self._paid: Payments = {}

    def make(self, demand: Demand) -> None:
        if self._demand is None:
            self._paid, self.delay = self._shares.reserve(demand)
            self._demand = demand
            if self.delay:
                raise Delayed

    def settle(self, cost: float) -> None:
        if self._demand and not self.delay:
            self._shares.settle(self._demand, cost, self._paid)
