"""The par of a numbered deal, for the views that show one."""

from ..deals import pars
from ..model.refusals import Code, Refusal
from ..solver import Budget
from ..solver.budgets import PAR_STATES
from ..solver.pars import Finding, ample_budget
from .routing import Call


def find_par(call: Call, deal: int, *, daily: bool = False) -> Finding:
    """Standings cannot do without a daily's, so it has the full budget even uncompiled."""
    full = Budget(PAR_STATES) if daily else ample_budget()
    # Looked up again after the wait for a turn, since another request may have found it.
    return call.usage.search(lambda budget: pars.known(deal, full) or pars.find(deal, budget), full)


def par_if_there_is_room(call: Call, deal: int, *, daily: bool = False) -> int | None:
    """For an answer that is worth having without it."""
    try:
        return find_par(call, deal, daily=daily).par
    except Refusal as refusal:
        if refusal.code is not Code.RATE_LIMITED:
            raise
        return None
