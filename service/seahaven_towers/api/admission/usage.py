"""What one request uses of the server. Its working time is measured, and nothing is declared."""

from collections.abc import Callable, Iterator, Sequence
from wsgiref.types import WSGIEnvironment

from ...model import InParts, Result
from ...solver import COMPILED, Budget
from ...solver.pars import ample_budget
from ...store.working_time import working_time
from .heavy_work import HEAVY_WORK, ClientGone, HeavyWork
from .limits import Limit, RateLimiter
from .long_polling import LONG_POLL
from .shares import CLAIM, Claim, Demand

WARM_UP_SECONDS = 0.5
"""A route's first run in a process fills caches for everyone, so this much of it is free."""
HEAVY_SECONDS = 0.05
"""A job in parts that has worked for longer goes on in the queue for heavy work."""
HEAVY_BODY_BYTES = 160 * 1024
QUICK_STATES, QUICK_PROOF_STATES = (50_000, 50_000) if COMPILED else (20_000, 2000)
"""A search that needs more is heavy. Even uncompiled, a coached move's verdict hardly ever does."""


class Usage:
    """`check_caller` runs after each wait in the queue, since a token may have ended."""

    def __init__(
        self,
        limiter: RateLimiter,
        environ: WSGIEnvironment,
        check_caller: Callable[[], None],
        began: float,
    ) -> None:
        self.limiter, self._check_caller, self._began = limiter, check_caller, began
        self._heavy: HeavyWork | None = environ.get(HEAVY_WORK)
        self._claim: Claim | None = environ.get(CLAIM)
        self._is_repeat = LONG_POLL in environ and environ[LONG_POLL].deadline is not None
        self._before_queueing: float | None = None
        self._holds_large_body = False

    @property
    def has_queued(self) -> bool:
        return self._before_queueing is not None

    def admit(self, demand: Demand, limits: Sequence[Limit]) -> None:
        """Delay or refuse the request, if its caller has had too much."""
        if self._is_repeat:  # A long poll runs again for what other people do.
            self.limiter.admitted.update(limits)
        elif self._claim and limits:
            self._claim.make(demand)
            if self._heavy and self._heavy.is_abandoned:
                raise ClientGone
        self.limiter.admit(*limits)

    def settle(self, *, is_warm: bool) -> None:
        """Charge the caller, once the view has ended."""
        if self._is_repeat:
            return
        worked, free = working_time() - self._began, 0 if is_warm else WARM_UP_SECONDS
        self.limiter.charge_time(max(worked - free, 0))
        if self._claim:  # The queue rests for its own work, which is not held against a share.
            self._claim.settle(max((self._before_queueing or worked) - free, 0))

    def queue(self, *, has_begun: bool = False) -> None:
        """Wait for a turn at heavy work. The caller must hold no database connection."""
        if self._heavy and not self._heavy.running:
            worked = working_time() - self._began
            if self._heavy.acquire(self.limiter.requester, has_begun=has_begun):
                self._before_queueing = self._before_queueing or worked
                self._check_caller()

    def expect_body(self, size: int) -> None:
        """Before it is read, so that a large one waits on disk."""
        if size > HEAVY_BODY_BYTES:
            self._holds_large_body = True
            self.queue()

    def search(self, run: Callable[[Budget], Result], budget: Budget | None = None) -> Result:
        """Run with a small budget, and if that runs out, again as heavy work with a large one."""
        found = run(quick := Budget(QUICK_STATES, proof_states=QUICK_PROOF_STATES))
        if not quick.ran_out:
            return found
        self.limiter.admit(Limit.SEARCHES)
        self.queue()
        return run(budget or ample_budget())

    def finish(self, job: InParts[Result]) -> Result:
        """Run a job to its end, and let others go first between its parts."""
        while True:
            try:
                next(job)
            except StopIteration as end:
                result: Result = end.value
                return result
            self.give_way()

    def give_way(self) -> None:
        if self._heavy is None:
            return
        if self._heavy.time_is_up and self._holds_large_body:
            self._heavy.rest()  # Large bodies that took turns would all be in memory at once.
        elif self._heavy.time_is_up:
            self._heavy.release()
        if self.has_queued or working_time() - self._began > HEAVY_SECONDS:
            self.queue(has_begun=True)

    def stream(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        """Make each piece of a long answer as heavy work, and charge for it as it goes out."""
        self._began = working_time()
        for piece in pieces:
            self.limiter.charge_time(working_time() - self._began)
            yield piece
            self._began = working_time()  # This may be another thread, with another clock.
            self.queue()  # Again, if the front has had to wait for the reader.
