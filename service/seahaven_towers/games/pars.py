"""The par of numbered deals, which a process works out once."""

from functools import lru_cache, partial

from ..refusals import Code, Refusal
from ..rules import deal
from ..solver.pars import Finding, judge_with_par
from .work import PROOF_STATES, Work


def of_deal(number: int, work: Work) -> Finding:
    found = _found(number)
    if not found:
        found.append(work.search(partial(judge_with_par, deal(number)), PROOF_STATES))
    return found[0]


def if_there_is_room(number: int, work: Work) -> int | None:
    """For an answer that is worth having without it."""
    try:
        return of_deal(number, work).par
    except Refusal as refusal:
        if refusal.code is not Code.RATE_LIMITED:
            raise
        return None


@lru_cache(maxsize=10_000)
def _found(number: int) -> list[Finding]:
    """Where a deal's result is kept. The search itself cannot be cached, as it is some caller's."""
    return []
