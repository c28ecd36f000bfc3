"""The par of numbered deals, which a process works out once."""

import threading
from functools import partial

from cachetools import LRUCache, cached

from ..refusals import Code, Refusal
from ..rules import deal
from ..solver.pars import Finding, judge_with_par
from .work import PROOF_STATES, Work


@cached(LRUCache(10_000), key=lambda number, _work: number, lock=threading.Lock())
def of_deal(number: int, work: Work) -> Finding:
    return work.search(partial(judge_with_par, deal(number)), PROOF_STATES)


def if_there_is_room(number: int, work: Work) -> int | None:
    """For an answer that is worth having without it."""
    try:
        return of_deal(number, work).par
    except Refusal as refusal:
        if refusal.code is not Code.RATE_LIMITED:
            raise
        return None
