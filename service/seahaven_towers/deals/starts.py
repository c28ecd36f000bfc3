"""Choosing what a game starts from. These search, so call them outside any transaction."""

import hashlib
import secrets
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import count

from ..model import Origin, Start, now
from ..model.refusals import Code, Refusal
from ..rules import deal
from ..solver import Budget, Difficulty, Verdict, rate_deal

DRAWN_DEALS = 10**12 - 1
"""Random and daily deals are drawn from 1 to this, which is still short enough to pass on."""

_EARLIEST_TIME_ZONE = timedelta(hours=14)
_LATEST_TIME_ZONE = timedelta(hours=-12)


def numbered(number: int, daily: date | None = None) -> Start:
    return Start(deal(number), rated(number)._replace(daily=daily))


def rated(number: int, budget: Budget | None = None) -> Origin:
    rating = rate_deal(number, budget=budget)
    winnable = None if rating.verdict is Verdict.UNKNOWN else rating.verdict is Verdict.WINNABLE
    return Origin(deal=number, daily=None, winnable=winnable, difficulty=rating.difficulty)


def at_random(*, winnable: bool = False, difficulty: Difficulty | None = None) -> Start:
    budget = Budget()
    while True:
        origin = rated(secrets.randbelow(DRAWN_DEALS) + 1, budget)
        if (origin.winnable or not winnable) and difficulty in (None, origin.difficulty):
            return Start(deal(origin.deal), origin)
        if origin.winnable is None:
            raise Refusal(Code.UNAVAILABLE, "No such deal was found in time. Try again.")


def has_begun(day: date) -> bool:
    """Whether it is, or has been, that day anywhere on Earth."""
    return day <= (now() + _EARLIEST_TIME_ZONE).date()


def when_current(day: date) -> tuple[datetime, datetime] | None:
    """The first and last moments of that day anywhere on Earth. None if it has not begun."""
    if day == date.min or not has_begun(day):  # No time can be written before the first date.
        return None
    first, last = (datetime.combine(day, moment, UTC) for moment in (time.min, time.max))
    return first - _EARLIEST_TIME_ZONE, last - _LATEST_TIME_ZONE


def current_days(at: datetime) -> list[date]:
    """The two or three dates that it is somewhere on Earth, earliest first."""
    first, last = ((at + zone).date() for zone in (_LATEST_TIME_ZONE, _EARLIEST_TIME_ZONE))
    return [first + timedelta(days=passed) for passed in range((last - first).days + 1)]


def day_of(number: int, at: datetime) -> date | None:
    """The date, among those that are current at that time, whose daily deal has this number."""
    return next((day for day in current_days(at) if daily_origin(day).deal == number), None)


def require_begun(day: date) -> None:
    if not has_begun(day):
        raise Refusal(Code.NOT_FOUND, f"{day} has not begun anywhere yet, so it has no deal.")


def daily(day: date) -> Start:
    require_begun(day)
    origin = daily_origin(day)
    return Start(deal(origin.deal), origin)


@lru_cache(maxsize=1024)
def daily_origin(day: date) -> Origin:
    """The first winnable deal in a series that follows from the date. This must never change."""
    candidates = (rated(_daily_candidate(day, attempt)) for attempt in count())
    return next(origin for origin in candidates if origin.winnable)._replace(daily=day)


def _daily_candidate(day: date, attempt: int) -> int:
    digest = hashlib.sha256(f"seahaven-towers daily {day.isoformat()} {attempt}".encode()).digest()
    return int.from_bytes(digest) % DRAWN_DEALS + 1
