"""Verdicts on a range of deals, counted on several cores."""

import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from .verdicts import COMPILED, Verdict, judge_deal

# A fraction of a second's work, so that progress shows and an interrupt is prompt.
BATCH = 2000 if COMPILED else 25


def tally(deals: range) -> Counter[Verdict]:
    return Counter(map(judge_deal, deals))


def tallies(first: int, last: int, jobs: int) -> Iterator[Counter[Verdict]]:
    """The tally of each batch of the deals from `first` to `last`, inclusive."""
    batches = (range(low, min(low + BATCH, last + 1)) for low in range(first, last + 1, BATCH))
    jobs = min(jobs, (last - first) // BATCH + 1)
    if jobs == 1:
        yield from map(tally, batches)
        return
    # Forking is unsafe once a thread runs, and a progress bar has one.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    pending: deque[Future[Counter[Verdict]]] = deque()
    try:
        # `pool.map` would queue every batch at once, and there may be 10^16 of them.
        for batch in batches:
            pending.append(pool.submit(tally, batch))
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
