"""Choosing what a game starts from. These search, so call them outside any transaction."""

import hashlib
import secrets
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import count

from ..model import DealId, Origin, Start, now
from ..model.refusals import Code, Refusal
from ..rules import Variant, deal
from ..rules.variants import DEFAULT_VARIANT
from ..solver import Budget, Difficulty, Verdict, rate_deal
from ..solver.budgets import DEFAULT_STATES

DRAWN_DEALS = 10**12 - 1
"""Random and daily deals are drawn from 1 to this, which is still short enough to pass on."""

_EARLIEST_TIME_ZONE = timedelta(hours=14)
_LATEST_TIME_ZONE = timedelta(hours=-12)


def dealt(origin: Origin) -> Start:
    return Start(deal(*origin.deal_id), origin)


def rated(deal_id: DealId, budget: Budget | None = None) -> Origin:
    rating = rate_deal(*deal_id, budget=budget)
    winnable = None if rating.verdict is Verdict.UNKNOWN else rating.verdict is Verdict.WINNABLE
    return Origin(deal_id.number, None, winnable, rating.difficulty, deal_id.variant)


def at_random(
    variant: Variant, *, winnable: bool = False, difficulty: Difficulty | None = None
) -> Start:
    budget = Budget()
    while True:
        origin = rated(DealId(secrets.randbelow(DRAWN_DEALS) + 1, variant), budget)
        if (origin.winnable or not winnable) and difficulty in (None, origin.difficulty):
            return dealt(origin)
        if origin.winnable is None:
            raise Refusal(
                Code.UNAVAILABLE,
                "The server tried random deals, but reached its search limit before it found one"
                " of the kind that you asked for. Try again.",
            )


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


def day_of(deal_id: DealId, at: datetime) -> date | None:
    """The date, among those that are current at that time, whose daily deal this is."""
    dailies = (daily_origin(day, deal_id.variant) for day in current_days(at))
    return next((origin.daily for origin in dailies if origin.deal_id == deal_id), None)


def require_begun(day: date) -> None:
    if not has_begun(day):
        raise Refusal(
            Code.NOT_FOUND,
            f"{day} has not begun in any time zone yet, so its daily deal or puzzle is not"
            " available. Ask for an earlier date.",
        )


def daily(day: date, variant: Variant) -> Start:
    require_begun(day)
    return dealt(daily_origin(day, variant))


@lru_cache(maxsize=4096)
def daily_origin(day: date, variant: Variant) -> Origin:
    """The first winnable deal in a series that follows from the date. This must never change."""
    candidates = (
        _rated_for_certain(_daily_candidate(day, variant, attempt)) for attempt in count()
    )
    return next(origin for origin in candidates if origin.winnable)._replace(daily=day)


def _rated_for_certain(deal_id: DealId) -> Origin:
    """To skip a deal for want of budget would let a better solver change a past daily."""
    ratings = (rated(deal_id, Budget(DEFAULT_STATES << doublings)) for doublings in count())
    return next(origin for origin in ratings if origin.winnable is not None)


def _daily_candidate(day: date, variant: Variant, attempt: int) -> DealId:
    series = "daily" if variant is DEFAULT_VARIANT else f"daily {variant}"
    digest = hashlib.sha256(f"seahaven-towers {series} {day} {attempt}".encode()).digest()
    return DealId(int.from_bytes(digest) % DRAWN_DEALS + 1, variant)
