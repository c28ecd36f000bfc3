"""The rate limiter: a request counts against its caller's limits, and so does its work.

Work is charged on credit. It can use a limit up for later requests, but never refuses its own.
"""

from enum import Enum
from functools import cache

from limits import RateLimitItem, parse_many

from ...model.refusals import Code, Refusal
from ...settings import Settings
from .addresses import Requester
from .counters import Counters

_parse_rates = cache(parse_many)


class Limit(Enum):
    """Each value is the name of a setting."""

    GENERAL = "rate_limit"
    GUESTS = "guest_rate_limit"
    SEARCHES = "search_rate_limit"


SEARCHING = (Limit.GENERAL, Limit.SEARCHES)

_USED_UP = {
    Limit.GENERAL: "Your limit of {} is used up. A large request counts as many.",
    Limit.GUESTS: "This address's limit on new guests, {}, is used up.",
    Limit.SEARCHES: "The limit on searches, {}, is used up. A long search counts as many.",
}


class RateLimiter:
    def __init__(self, settings: Settings, counters: Counters, requester: Requester) -> None:
        self._settings, self._counters, self.requester = settings, counters, requester
        self.admitted: set[Limit] = set()
        # Anyone can make guests, so they earn no searches.
        searcher = requester.address if requester.group == requester.address else requester.who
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

    def charge(self, limit: Limit, cost: int) -> None:
        for rate in self._rates(limit) if cost else ():
            self._counters.count(rate, self._keys[limit], cost)

    def _rates(self, limit: Limit) -> list[RateLimitItem]:
        setting = self._settings.rate_limit and getattr(self._settings, limit.value)
        return _parse_rates(setting) if setting else []
