"""Fair shares: a request counts against its caller's limits, and so does the work that it does.

Work is charged on credit. It can use a limit up for later requests, but never refuses its own.
"""

from collections.abc import Callable, Generator
from enum import Enum
from functools import cache
from typing import Protocol

from flask import request
from limits import RateLimitItem, parse_many

from ..games.work import Found
from ..players.callers import Caller
from ..refusals import Code, Refusal
from ..settings import Settings
from ..solver import COMPILED, Budget
from ..solver.verdicts import DEFAULT_STATES
from .addresses import subscriber
from .counters import Counters

# How much of each kind of work counts as one more request.
EVENTS_A_REQUEST = 20
GAMES_A_REQUEST = 100
DAILIES_A_REQUEST = 4
ENTRIES_A_REQUEST = 1000
STATES_A_REQUEST = 10_000
BYTES_SENT_A_REQUEST = 16 * 1024
BYTES_KEPT_A_REQUEST = 2 * 1024
PICTURE_COST = 5

HEAVY_COST = 10
"""Work that counts as more requests than this has to wait its turn."""
QUICK_STATES = 50_000 if COMPILED else 2000
"""A search that needs more is heavy too."""

TURN = "seahaven.turn"
"""Where `serve` puts a `Turn` in the WSGI environment. Other servers do heavy work at once."""

_parse_rates = cache(parse_many)


class Turn(Protocol):
    held: bool

    def wait(self, caller: str, group: str) -> None:
        """Abandon the request, to start it afresh in its turn. Returns only if there is no room."""

    def share(self) -> None:
        """Do the same if the turn has lasted long, so that others get theirs."""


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


def kept_between_runs(name: str, first: Found) -> Found:
    """A value as it was in a request's first run, when the request is started afresh."""
    kept: Found = request.environ.setdefault(f"seahaven.kept.{name}", first)
    return kept


class Meter:
    """Holds one request to its caller's share."""

    def __init__(self, settings: Settings, counters: Counters, caller: Caller | None) -> None:
        self._settings, self._counters = settings, counters
        self._turn: Turn | None = request.environ.get(TURN)
        self._admitted: set[Limit] = kept_between_runs("admitted", set())
        # An unknown token counts as its address, so inventing tokens earns nothing.
        address = who = searcher = self.group = f"address:{subscriber(request.remote_addr or '')}"
        if caller and caller.application_id:
            self.group = f"application:{caller.application_id}"
            who = searcher = f"{self.group}:{caller.external_id or ''}"
        elif caller and caller.player:  # Anyone can make guests, so they earn no searches.
            who = f"guest:{caller.player.id}"
        self.who = who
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

    def events(self, count: int) -> None:
        self._expect(count // EVENTS_A_REQUEST)

    def dailies(self, count: int) -> None:
        self._expect(count // DAILIES_A_REQUEST)

    def entries(self, count: int) -> None:
        self._expect(count // ENTRIES_A_REQUEST)

    def picture(self) -> None:
        self._expect(PICTURE_COST)

    def body(self, size: int) -> None:
        self._expect(size // BYTES_SENT_A_REQUEST)

    def spent(self, *, bytes_sent: int = 0, bytes_kept: int = 0) -> None:
        cost = bytes_sent // BYTES_SENT_A_REQUEST + bytes_kept // BYTES_KEPT_A_REQUEST
        self._charge(Limit.GENERAL, cost)

    def search(self, run: Callable[[Budget], Found], states: int = DEFAULT_STATES) -> Found:
        if not (self._turn and self._turn.held and Limit.SEARCHES in self._admitted):
            found = self._search(run, quick := Budget(QUICK_STATES), Limit.GENERAL)
            if quick.states:
                return found
            self.admit(Limit.SEARCHES)
            self.take_turn()
        return self._search(run, Budget(states), Limit.SEARCHES)

    def in_parts(self, parts: Generator[int, None, Found]) -> Found:
        parts = kept_between_runs("parts", parts)
        while True:
            try:
                cost = next(parts) // GAMES_A_REQUEST
            except StopIteration as end:
                found: Found = end.value
                return found
            self._charge(Limit.GENERAL, cost)
            if cost >= HEAVY_COST:  # There is more to come.
                self.take_turn()
                self.share_turn()

    def take_turn(self) -> None:
        if self._turn and not self._turn.held:
            self._turn.wait(self.who, self.group)
            detail = "Too many heavy requests are waiting. Try again in a second."
            raise Refusal(Code.RATE_LIMITED, detail)

    def share_turn(self) -> None:
        if self._turn:
            self._turn.share()

    def _expect(self, cost: int) -> None:
        if cost > HEAVY_COST:
            self.take_turn()
        self._charge(Limit.GENERAL, cost)

    def _search(self, run: Callable[[Budget], Found], budget: Budget, limit: Limit) -> Found:
        states, found = budget.states, run(budget)
        self._charge(limit, (states - budget.states) // STATES_A_REQUEST)
        return found

    def _charge(self, limit: Limit, cost: int) -> None:
        for rate in self._rates(limit) if cost else ():
            self._counters.count(rate, self._keys[limit], cost)

    def _rates(self, limit: Limit) -> list[RateLimitItem]:
        setting = self._settings.rate_limit and getattr(self._settings, limit.value)
        return _parse_rates(setting) if setting else []
