"""The rate limiter: a request counts against its caller's limits, and so does its time.

Time is charged on credit. It can use a limit up for later requests, but never refuses its own.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from limits import RateLimitItem, parse_many

from ...model.refusals import Code, Refusal
from ...settings import Settings
from .addresses import Requester
from .counters import Counters

_parse_rates = cache(parse_many)


class Limit(StrEnum):
    """Each value is the name of a setting."""

    GENERAL = "rate_limit"
    GUESTS = "guest_rate_limit"
    SEARCHES = "search_rate_limit"


SEARCHING = (Limit.GENERAL, Limit.SEARCHES)

SECONDS_A_REQUEST = {Limit.GENERAL: 0.01, Limit.SEARCHES: 0.1}
"""How much working time counts as one more request."""
STORED_BYTES_A_REQUEST = 2 * 1024

_USED_UP = {
    Limit.GENERAL: (
        "Your rate limit on requests, {}, is used up. A request that takes long or stores a lot"
        " counts as several."
    ),
    Limit.GUESTS: "This IP address's rate limit on new guests, {}, is used up.",
    Limit.SEARCHES: (
        "The rate limit on solver searches, {}, is used up. A long search counts as several."
    ),
}


class RateLimiter:
    def __init__(
        self, settings: Settings, counters: Counters, requester: Requester, limits: Sequence[Limit]
    ) -> None:
        self._settings, self._counters, self.requester = settings, counters, requester
        self.admitted: set[Limit] = set()
        self._worked = 0.0
        # Anyone can make guests, so they earn no use of the solver's routes. Help with a game is
        # the player's own, so that a stranger at their address cannot use it up.
        is_shared = Limit.SEARCHES in limits and requester.group == requester.address
        searcher = requester.address if is_shared else requester.who
        self._keys = {
            Limit.GENERAL: requester.who,
            Limit.GUESTS: f"guests:{requester.address}",
            Limit.SEARCHES: f"searches:{searcher}",
        }

    def admit(self, *limits: Limit) -> None:
        """Count the request, once, against each of the limits, or refuse it."""
        for limit in (each for each in limits if each not in self.admitted):
            self.admitted.add(limit)
            for rate in self._rates(limit):
                if seconds := self._counters.count(rate, self._keys[limit], 1):
                    detail = f"{_USED_UP[limit].format(rate)} Try again in {seconds} s."
                    raise Refusal(Code.RATE_LIMITED, detail, retry_after=seconds)

    def charge_time(self, seconds: float) -> None:
        before, self._worked = self._worked, self._worked + seconds
        for limit, unit in SECONDS_A_REQUEST.items():
            if self._worked >= unit and limit in self.admitted:
                self._charge(limit, int(self._worked // unit - before // unit))

    def charge_storage(self, size: int) -> None:
        self._charge(Limit.GENERAL, size // STORED_BYTES_A_REQUEST)

    def _charge(self, limit: Limit, cost: int) -> None:
        for rate in self._rates(limit) if cost else ():
            self._counters.count(rate, self._keys[limit], cost)

    def _rates(self, limit: Limit) -> list[RateLimitItem]:
        setting = self._settings.rate_limit and getattr(self._settings, limit)
        return _parse_rates(setting) if setting else []
