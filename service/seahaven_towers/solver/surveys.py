"""Verdicts on a range of deals, and their pars, found on several cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from ..rules import Variant, deal
from ..rules.variants import DEFAULT_VARIANT
from .budgets import PAR_STATES, Budget
from .pars import Finding, has_quick_par, judge_with_par
from .verdicts import COMPILED, judge_deal

# A fraction of a second's work, so that progress shows and an interrupt is prompt.
BATCH = 2000 if COMPILED else 25
BATCH_WITH_PAR = 50 if COMPILED else 1


def examine(deals: range, with_par: bool, variant: Variant = DEFAULT_VARIANT) -> list[Finding]:
    if with_par:
        return [judge_with_par(deal(number, variant), Budget(PAR_STATES)) for number in deals]
    return [Finding(judge_deal(number, variant)) for number in deals]


def findings(
    first: int, last: int, with_par: bool, jobs: int, variant: Variant = DEFAULT_VARIANT
) -> Iterator[list[Finding]]:
    """The deals from `first` to `last`, inclusive, in order and in batches."""
    size = (BATCH_WITH_PAR if has_quick_par(variant) else 1) if with_par else BATCH
    batches = (range(low, min(low + size, last + 1)) for low in range(first, last + 1, size))
    jobs = min(jobs, (last - first) // size + 1)
    if jobs == 1:
        yield from (examine(batch, with_par, variant) for batch in batches)
        return
    # Forking is unsafe once a thread runs, and a progress bar has one.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    pending: deque[Future[list[Finding]]] = deque()
    try:
        # `pool.map` would queue every batch at once, and there may be 10^16 of them.
        for batch in batches:
            pending.append(pool.submit(examine, batch, with_par, variant))
            if len(pending) > 4 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
