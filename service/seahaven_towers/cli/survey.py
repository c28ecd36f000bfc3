"""The `survey` command."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from math import sqrt

import click

from ..rules import InvalidValue
from ..rules.deals import deal_number
from ..solver import Verdict
from ..solver.surveys import tallies

Z_95 = 1.959964


@click.command()
@click.argument("first")
@click.argument("last")
@click.option("--jobs", type=int, metavar="N", help="How many processes. Default: one a core.")
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def survey(first: str, last: str, jobs: int | None, as_json: bool) -> None:
    """Count the winnable deals from FIRST to LAST."""
    try:
        low, high = deal_number(first), deal_number(last)
    except InvalidValue as error:
        raise click.ClickException(str(error)) from None
    if low > high:
        raise click.ClickException(f"The first deal, {low}, comes after the last, {high}.")
    if jobs is not None and jobs < 1:
        raise click.ClickException("--jobs must be at least 1.")

    deals = high - low + 1
    batches = tallies(low, high, min(jobs or _cores(), _cores()))
    try:
        counts = sum(_with_progress(batches, deals) if sys.stderr.isatty() else batches, Counter())
    except BrokenExecutor:
        raise click.ClickException("A worker process was ended from outside.") from None

    if as_json:
        click.echo(json.dumps({"deals": deals} | {verdict: counts[verdict] for verdict in Verdict}))
        return
    for name, count in ("deals", deals), *((verdict, counts[verdict]) for verdict in Verdict):
        click.echo(f"{name:<11}{count:>{len(f'{deals:,}')},}")
    won = counts[Verdict.WINNABLE]
    least, most = wilson_interval(won, deals)
    click.echo(f"\n{won / deals:.2%} winnable (95% confidence interval {least:.2%} to {most:.2%})")


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Unlike the usual plus or minus, this makes sense for a few deals too."""
    centre = successes + Z_95**2 / 2
    spread = Z_95 * sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    return max(centre - spread, 0) / (trials + Z_95**2), (centre + spread) / (trials + Z_95**2)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _with_progress(batches: Iterator[Counter[Verdict]], deals: int) -> Iterator[Counter[Verdict]]:
    # Imported here because rich takes as long to load as a thousand deals take to judge.
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Solving", total=deals)
        for batch in batches:
            progress.advance(task, batch.total())
            yield batch
