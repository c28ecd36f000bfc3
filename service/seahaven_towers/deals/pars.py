"""The par of numbered deals, which a process works out once."""

import threading

from cachetools import LRUCache

from ..model.refusals import Code, Refusal
from ..rules import deal
from ..solver import Budget, Verdict
from ..solver.budgets import PAR_STATES
from ..solver.pars import Finding, judge_with_par
from ..work import Work, proving_budget

findings: LRUCache[int, tuple[Finding, int]] = LRUCache(10_000)
"""By deal, each with the states that its proof was allowed."""
_lock = threading.Lock()


def of_deal(number: int, work: Work, *, daily: bool = False) -> Finding:
    """Standings cannot do without a daily's, so it has the full budget even uncompiled."""
    full = Budget(PAR_STATES) if daily else proving_budget()
    states = full.for_proof().states

    def search(budget: Budget) -> Finding:
        if known := _known(number, states):  # It was found while this request waited its turn.
            return known
        given, found = budget.for_proof().states, judge_with_par(deal(number), budget)
        with _lock:
            if given >= findings.get(number, (found, 0))[1]:
                findings[number] = found, given
        return found

    return _known(number, states) or work.search(search, full)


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
