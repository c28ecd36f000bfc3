"""The rate limiter: a request counts against its caller's limits, and so does its work.

Work is charged on credit. It can use a limit up for later requests, but never refuses its own.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache

from flask import request
from limits import RateLimitItem, parse_many

from ..games.notifications import Subscription
from ..games.work import Found
from ..model import Caller
from ..refusals import Code, Refusal
from ..settings import Settings
from ..solver import COMPILED, Budget
from ..solver.verdicts import DEFAULT_STATES
from .addresses import subscriber
from .counters import Counters
from .heavy_work import HEAVY_WORK, HeavyWork
from .long_polling import LONG_POLL, LongPoll

# How much of each kind of work counts as one more request.
EVENTS_A_REQUEST = 20
GAMES_A_REQUEST = 100
DAILIES_A_REQUEST = 4
ENTRIES_A_REQUEST = 1000
ROWS_COUNTED_A_REQUEST = 5000
STATES_A_REQUEST = 10_000
BYTES_SENT_A_REQUEST = 16 * 1024
BYTES_KEPT_A_REQUEST = 2 * 1024
PICTURE_COST = 5

HEAVY_COST = 10
"""Work that counts as more requests than this is heavy, and has to queue."""
QUICK_STATES = 50_000 if COMPILED else 2000
"""A search that needs more is heavy too."""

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
    """Holds one request to its caller's share. It is the `Work` that the game logic reports to."""

    def __init__(
        self,
        settings: Settings,
        counters: Counters,
        caller: Caller | None,
        reload: Callable[[], None],
    ) -> None:
        self._settings, self._counters, self._caller = settings, counters, caller
        self._reload = reload
        self._heavy: HeavyWork | None = request.environ.get(HEAVY_WORK)
        self.long_poll: LongPoll | None = request.environ.get(LONG_POLL)
        is_repeat = self.long_poll and self.long_poll.deadline
        self._admitted = {Limit.GENERAL} if is_repeat else set()
        # An unknown token counts as its address, so inventing tokens earns nothing.
        address = who = searcher = self._group = f"address:{subscriber(request.remote_addr or '')}"
        if caller and caller.application_id:
            self._group = f"application:{caller.application_id}"
            who = searcher = f"{self._group}:{caller.external_id or ''}"
        elif caller and caller.player:  # Anyone can make guests, so they earn no searches.
            who = f"guest:{caller.player.id}"
        self._who = who
        self._keys = {
            Limit.GENERAL: who,
            Limit.GUESTS: f"guests:{address}",
            Limit.SEARCHES: f"searches:{searcher}",
        }

    def admit(self, *limits: Limit) -> None:
        """Count the request, once, against each of the limits, or refuse it."""
        for limit in (each for each in limits if each not in self._admitted):
            self._admitted.add(limit)
            for rate in self._rates(limit):
                if seconds := self._counters.count(rate, self._keys[limit], 1):
                    detail = f"{_USED_UP[limit].format(rate)} Try again in {seconds} s."
                    raise Refusal(Code.RATE_LIMITED, detail, retry_after=seconds)

    def expect(
        self, *, events: int = 0, dailies: int = 0, entries: int = 0, pictures: int = 0
    ) -> None:
        cost = events // EVENTS_A_REQUEST + dailies // DAILIES_A_REQUEST
        cost += entries // ENTRIES_A_REQUEST + pictures * PICTURE_COST
        if cost > HEAVY_COST:
            self.queue_as_heavy()
        self._charge(Limit.GENERAL, cost)

    def games(self, count: int) -> None:
        self._charge(Limit.GENERAL, count // GAMES_A_REQUEST)
        if count // GAMES_A_REQUEST >= HEAVY_COST:  # There is more to come.
            self.queue_as_heavy()
            self.give_way()

    def expect_body(self, size: int) -> None:
        """Before it is read, so that a large one waits on disk."""
        if size // BYTES_SENT_A_REQUEST > HEAVY_COST:
            self.queue_as_heavy()

    def spent(self, *, bytes_sent: int = 0, bytes_kept: int = 0, rows_counted: int = 0) -> None:
        cost = bytes_sent // BYTES_SENT_A_REQUEST + bytes_kept // BYTES_KEPT_A_REQUEST
        self._charge(Limit.GENERAL, cost + rows_counted // ROWS_COUNTED_A_REQUEST)

    def stream(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """Charges for a long answer as it goes out, and makes each piece as heavy work."""
        unpaid = 0
        for piece in pieces:
            self.spent(bytes_sent=unpaid + len(piece))
            unpaid = (unpaid + len(piece)) % BYTES_SENT_A_REQUEST
            yield piece
            self.queue_as_heavy()  # Again, if the front has had to wait for the reader.

    def search(self, run: Callable[[Budget], Found], states: int = DEFAULT_STATES) -> Found:
        # A quick try spares most searches the queue and their limit, if those are still ahead.
        if not (self._heavy and self._heavy.running and Limit.SEARCHES in self._admitted):
            found = self._search(run, quick := Budget(QUICK_STATES))
            if quick.states:
                return found
            self.admit(Limit.SEARCHES)
        self.queue_as_heavy()
        return self._search(run, Budget(states))

    def queue_as_heavy(self) -> None:
        if self._heavy and not self._heavy.running:
            self._heavy.acquire({"caller": self._who, "group": self._group, "all": ""})
            self._reload()  # The token may have ended meanwhile, and the game moved on.

    def give_way(self) -> None:
        if self._heavy and self._heavy.time_is_up:
            self._heavy.release()
            self.queue_as_heavy()

    def wait_for(self, subscription: Subscription | None, seconds: int | None) -> None:
        """Make this request a long poll, if there is something to wait for and time to do so."""
        group = "application" if self._caller and self._caller.application_id else "address"
        holders = {"caller": self._who, group: self._group, "all": ""}
        if self._caller and self._caller.has_key:
            holders = {"key": self._group}
        if self.long_poll and subscription and seconds:
            self.long_poll.hold(subscription, seconds, holders)

    def _search(self, run: Callable[[Budget], Found], budget: Budget) -> Found:
        states, found = budget.states, run(budget)
        used = states - budget.states
        self._charge(
            Limit.SEARCHES if used > QUICK_STATES else Limit.GENERAL, used // STATES_A_REQUEST
        )
        return found

    def _charge(self, limit: Limit, cost: int) -> None:
        for rate in self._rates(limit) if cost else ():
            self._counters.count(rate, self._keys[limit], cost)

    def _rates(self, limit: Limit) -> list[RateLimitItem]:
        setting = self._settings.rate_limit and getattr(self._settings, limit.value)
        return _parse_rates(setting) if setting else []
