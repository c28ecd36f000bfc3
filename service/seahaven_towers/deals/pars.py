"""The par of numbered deals, which a process works out once."""

import threading

from cachetools import LRUCache

from ..model import DealId
from ..rules import deal
from ..solver import Budget, Verdict
from ..solver.budgets import PAR_STATES
from ..solver.pars import Finding, judge_with_par

findings: LRUCache[DealId, tuple[Finding, int]] = LRUCache(10_000)
"""By deal, each with the states that its proof was allowed."""
_lock = threading.Lock()


def known(deal_id: DealId, budget: Budget) -> Finding | None:
    """What a search with this budget would find, if an earlier search has shown that."""
    with _lock:
        found, given = findings.get(deal_id, (Finding(Verdict.UNKNOWN), 0))
    is_final = found.par is not None or found.verdict is Verdict.UNWINNABLE
    return found if is_final or given >= budget.for_proof().states else None


def find(deal_id: DealId, budget: Budget) -> Finding:
    given = budget.for_proof().states
    found = judge_with_par(deal(*deal_id), budget.share(PAR_STATES))
    with _lock:
        if given >= findings.get(deal_id, (found, 0))[1]:
            findings[deal_id] = found, given
    return found
