"""The par of numbered deals, which a process works out once."""

import threading

from cachetools import LRUCache

from ..model.refusals import Code, Refusal
from ..rules import deal
from ..solver import Budget, Verdict
from ..solver.pars import PAR_STATES, Finding, judge_with_par
from ..work import PROOF_STATES, Work

findings: LRUCache[int, tuple[Finding, int]] = LRUCache(10_000)
"""By deal, each with the budget that it was found within."""
_lock = threading.Lock()


def of_deal(number: int, work: Work, *, daily: bool = False) -> Finding:
    """Standings cannot do without a daily's, so it has the full budget even uncompiled."""
    states = PAR_STATES if daily else PROOF_STATES

    def search(budget: Budget) -> Finding:
        if known := _known(number, states):  # It was found while this request waited its turn.
            return known
        given, found = budget.states, judge_with_par(deal(number), budget)
        with _lock:
            if given >= findings.get(number, (found, 0))[1]:
                findings[number] = found, given
        return found

    return _known(number, states) or work.search(search, states)


def if_there_is_room(number: int, work: Work, *, daily: bool = False) -> int | None:
    """For an answer that is worth having without it."""
    try:
        return of_deal(number, work, daily=daily).par
    except Refusal as refusal:
        if refusal.code is not Code.RATE_LIMITED:
            raise
        return None


def _known(number: int, states: int) -> Finding | None:
    with _lock:
        found, given = findings.get(number, (Finding(Verdict.UNKNOWN), 0))
    is_final = found.par is not None or found.verdict is Verdict.UNWINNABLE
    return found if is_final or given >= states else None
