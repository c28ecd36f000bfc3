"""Times calls of the solver by their processor time, and sums many up."""

import resource
import time
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    states: int
    found: object


def measured(budget, search, *arguments) -> Run:
    seconds, found = timed(search, *arguments, budget=budget)
    return Run(seconds, budget.spent, found)


def timed(function, *arguments, **keywords):
    before = time.process_time()
    result = function(*arguments, **keywords)
    return time.process_time() - before, result


def percentile(times: list[float], share: int) -> float:
    return sorted(times)[min(len(times) * share // 100, len(times) - 1)]


def spread(runs: list[Run]) -> str:
    seconds, states, _ = zip(*runs, strict=True)
    shares = {"median": 50, "99th percentile": 99, "worst": 100}
    return f"{sum(states) / len(runs):.0f} states on average; " + ", ".join(
        f"{name} {percentile(seconds, at) * 1e3:.3f} ms and {percentile(states, at)} states"
        for name, at in shares.items()
    )


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
