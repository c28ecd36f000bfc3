"""What a request's work costs its caller, and when it is heavy and has to queue."""

from collections.abc import Callable, Iterable, Iterator

from ...solver import COMPILED, Budget
from ...work import Found
from .heavy_work import HeavyWork
from .limits import Limit, RateLimiter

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


class Workload:
    """The `Work` of one request. `check_caller` runs after each wait, as a token may have ended."""

    def __init__(
        self, limiter: RateLimiter, heavy: HeavyWork | None, check_caller: Callable[[], None]
    ) -> None:
        self._limiter, self._heavy, self._check_caller = limiter, heavy, check_caller
        self.has_queued = False

    def expect(
        self, *, events: int = 0, dailies: int = 0, entries: int = 0, pictures: int = 0
    ) -> None:
        cost = events // EVENTS_A_REQUEST + dailies // DAILIES_A_REQUEST
        cost += entries // ENTRIES_A_REQUEST + pictures * PICTURE_COST
        if cost > HEAVY_COST:
            self.queue_as_heavy()
        self._limiter.charge(Limit.GENERAL, cost)

    def games(self, count: int) -> None:
        self._limiter.charge(Limit.GENERAL, count // GAMES_A_REQUEST)
        if count // GAMES_A_REQUEST >= HEAVY_COST:  # There is more to come.
            self.queue_as_heavy()
            self.give_way()

    def expect_body(self, size: int) -> None:
        """Before it is read, so that a large one waits on disk."""
        if size // BYTES_SENT_A_REQUEST > HEAVY_COST:
            self.queue_as_heavy()

    def spent(self, *, bytes_sent: int = 0, bytes_kept: int = 0, rows_counted: int = 0) -> None:
        cost = bytes_sent // BYTES_SENT_A_REQUEST + bytes_kept // BYTES_KEPT_A_REQUEST
        self._limiter.charge(Limit.GENERAL, cost + rows_counted // ROWS_COUNTED_A_REQUEST)

    def stream(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """Charges for a long answer as it goes out, and makes each piece as heavy work."""
        unpaid = 0
        for piece in pieces:
            self.spent(bytes_sent=unpaid + len(piece))
            unpaid = (unpaid + len(piece)) % BYTES_SENT_A_REQUEST
            yield piece
            self.queue_as_heavy()  # Again, if the front has had to wait for the reader.

    def search(self, run: Callable[[Budget], Found], budget: Budget | None = None) -> Found:
        # A quick try spares most searches the queue and their limit, if those are still ahead.
        if not (self._heavy and self._heavy.running and Limit.SEARCHES in self._limiter.admitted):
            found = self._search(run, quick := Budget(QUICK_STATES))
            if not quick.ran_out:
                return found
            self._limiter.admit(Limit.SEARCHES)
        self.queue_as_heavy()
        return self._search(run, budget or Budget())

    def queue_as_heavy(self) -> None:
        if self._heavy and not self._heavy.running:
            requester = self._limiter.requester
            self._heavy.acquire({"caller": requester.who, "group": requester.group, "all": ""})
            self.has_queued = True
            self._check_caller()

    def give_way(self) -> None:
        if self._heavy and self._heavy.time_is_up:
            self._heavy.release()
            self.queue_as_heavy()

    def _search(self, run: Callable[[Budget], Found], budget: Budget) -> Found:
        found = run(budget)
        limit = Limit.SEARCHES if budget.spent > QUICK_STATES else Limit.GENERAL
        self._limiter.charge(limit, budget.spent // STATES_A_REQUEST)
        return found
