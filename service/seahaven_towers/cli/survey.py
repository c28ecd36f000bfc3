"""The `survey` command."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from math import sqrt
from statistics import fmean, pstdev
from typing import Any

import click

from ..rules import InvalidValue, Variant
from ..rules.deals import deal_number
from ..rules.variants import DEFAULT_VARIANT
from ..solver import Verdict
from ..solver.pars import Finding
from ..solver.surveys import findings
from .options import variant_option
from .progress import progress_bar

Z_95 = 1.959964


@click.command()
@click.argument("first")
@click.argument("last")
@click.option(
    "--jobs",
    type=int,
    metavar="N",
    help="The number of processes to use. The default, and the maximum, is one per CPU core.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
@click.option(
    "--par",
    "with_par",
    is_flag=True,
    help="Also find each winnable deal's par, which is the fewest card moves that win it. Each"
    " card that moves is one card move, even if it moves as part of a run or goes to a foundation"
    " automatically.",
)
@click.option(
    "--each", is_flag=True, help="Print one line of JSON for each deal, instead of the summary."
)
@variant_option
def survey(
    first: str,
    last: str,
    jobs: int | None,
    as_json: bool,
    with_par: bool,
    each: bool,
    variant: Variant | None,
) -> None:
    """Count how many deals in a range can be won.

    FIRST and LAST are deal numbers, and the range includes both. A deal is counted as "unknown" if
    the solver reaches its search limit before it has an answer.
    """
    variant = variant or DEFAULT_VARIANT
    try:
        low, high = deal_number(first, variant), deal_number(last, variant)
    except InvalidValue as error:
        raise click.ClickException(str(error)) from None
    if low > high:
        raise click.ClickException(f"The first deal, {low}, comes after the last, {high}.")
    if jobs is not None and jobs < 1:
        raise click.ClickException("--jobs must be at least 1.")

    batches = findings(low, high, with_par, min(jobs or _cores(), _cores()), variant)
    found = _with_progress(batches, high - low + 1, shown=not (each and sys.stdout.isatty()))
    try:
        if each:
            _print_each(enumerate(found, low), with_par)
        elif as_json:
            click.echo(json.dumps(_summary(Counter(found), with_par)))
        else:
            _print_summary(_summary(Counter(found), with_par))
    except BrokenExecutor:
        raise click.ClickException(
            "A worker process was ended from outside, so the survey is incomplete. If the system"
            " ran out of memory, run the survey again with fewer --jobs."
        ) from None


def _print_each(found: Iterable[tuple[int, Finding]], with_par: bool) -> None:
    for number, (verdict, par) in found:
        line = {"deal": str(number), "verdict": verdict}
        click.echo(json.dumps({**line, "par": par} if with_par else line))


def _summary(found: Counter[Finding], with_par: bool) -> dict[str, Any]:
    summary: dict[str, Any] = {"deals": found.total()} | dict.fromkeys(Verdict, 0)
    for (verdict, _), count in found.items():
        summary[verdict] += count
    if with_par:
        pars = [par for _, par in found.elements() if par is not None]
        summary["par"] = {
            "mean": round(fmean(pars), 2) if pars else None,
            "standard_deviation": round(pstdev(pars), 2) if pars else None,
            "least": min(pars, default=None),
            "most": max(pars, default=None),
            "unproved": found[Finding(Verdict.WINNABLE)],
        }
    return summary


def _print_summary(summary: dict[str, Any]) -> None:
    deals, won = summary["deals"], summary[Verdict.WINNABLE]
    for name in "deals", *Verdict:
        click.echo(f"{name:<11}{summary[name]:>{len(f'{deals:,}')},}")
    least, most = wilson_interval(won, deals)
    click.echo(f"\n{won / deals:.2%} winnable (95% confidence interval {least:.2%} to {most:.2%})")
    if par := summary.get("par"):
        if par["mean"] is not None:
            # The deals whose proofs fail are not typical, so the figures do not stand for them.
            name = "par, of the proved deals only" if par["unproved"] else "par"
            words = "mean {mean}, standard deviation {standard_deviation}, {least} to {most}"
            click.echo(f"{name}: {words.format_map(par)}")
        click.echo(f"winnable deals without a proved par: {par['unproved']:,}")


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Unlike the usual plus or minus, this makes sense for a few deals too."""
    centre = successes + Z_95**2 / 2
    spread = Z_95 * sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    return max(centre - spread, 0) / (trials + Z_95**2), (centre + spread) / (trials + Z_95**2)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _with_progress(batches: Iterator[list[Finding]], deals: int, shown: bool) -> Iterator[Finding]:
    with progress_bar("Solving", deals, wanted=shown) as advance:
        for batch in batches:
            advance(len(batch))
            yield from batch
