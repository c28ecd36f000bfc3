"""The rating and the par of a numbered deal. Either may need a long search."""

from functools import partial

from ..deals import pars, starts
from ..model import DealId, Origin
from ..model.refusals import Code, Refusal
from ..solver import Budget
from ..solver.budgets import PAR_STATES
from ..solver.pars import Finding, ample_budget, has_quick_par
from .routing import Call


def find_rating(call: Call, deal: DealId) -> Origin:
    """For a number that the caller chose, which may be one of the hardest."""
    return call.usage.search(partial(starts.rated, deal), Budget())


def find_par(call: Call, deal: DealId, *, daily: bool = False) -> Finding:
    """Standings by par cannot do without a daily's, so it has the full budget even uncompiled."""
    full = Budget(PAR_STATES) if daily and deal.variant.traits.is_graded else ample_budget()
    # Looked up again after the wait for a turn, since another request may have found it.
    return call.usage.search(lambda budget: pars.known(deal, full) or pars.find(deal, budget), full)


def par_if_quick(call: Call, deal: DealId, *, daily: bool = False) -> int | None:
    """For an answer that shows par without having been asked for it."""
    return find_par(call, deal, daily=daily).par if has_quick_par(deal.variant) else None


def par_if_there_is_room(call: Call, deal: DealId, *, daily: bool = False) -> int | None:
    """For an answer that is worth having without it."""
    try:
        return par_if_quick(call, deal, daily=daily)
    except Refusal as refusal:
        if refusal.code is not Code.RATE_LIMITED:
            raise
        return None
