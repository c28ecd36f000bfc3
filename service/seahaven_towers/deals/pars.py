"""The par of numbered deals, which a process works out once."""

import threading

from cachetools import LRUCache

from ..rules import deal
from ..solver import Budget, Verdict
from ..solver.budgets import PAR_STATES
from ..solver.pars import Finding, judge_with_par

findings: LRUCache[int, tuple[Finding, int]] = LRUCache(10_000)
"""By deal, each with the states that its proof was allowed."""
_lock = threading.Lock()


def known(number: int, budget: Budget) -> Finding | None:
    """What a search with this budget would find, if an earlier search has shown that."""
    with _lock:
        found, given = findings.get(number, (Finding(Verdict.UNKNOWN), 0))
    is_final = found.par is not None or found.verdict is Verdict.UNWINNABLE
    return found if is_final or given >= budget.for_proof().states else None


def find(number: int, budget: Budget) -> Finding:
    given, found = budget.for_proof().states, judge_with_par(deal(number), budget.share(PAR_STATES))
    with _lock:
        if given >= findings.get(number, (found, 0))[1]:
            findings[number] = found, given
    return found
