"""The part of `benchmarks.solver` that measures the general search, in the other three variants."""

import random
import re
import subprocess
import sys
from itertools import islice
from statistics import median

from benchmarks.solver_runs import children_seconds, measured, percentile, spread, timed
from seahaven_towers.rules import Variant, begin, deal, play
from tests.support.careless import useful_moves

FC_SOLVE_OPTIONS = {
    Variant.FREECELL: ["-l", "lg"],
    Variant.BAKERS_GAME: ["-g", "bakers_game", "-to", "01ABCDE"],
}
MOST_SHARE_OF_FC_SOLVE = {Variant.FREECELL: 2, Variant.BAKERS_GAME: 0.5}
MOST_RELAXED_VERDICTS, MOST_PARS, MOST_OVER_PAR = 5, 50, 1.4
LEAST_PROVED = {Variant.FREECELL: 0.75, Variant.BAKERS_GAME: 0.998, Variant.RELAXED_SEAHAVEN: 0.998}
ROUNDS = 10


def measure(solver, deals: int, hints: int, par_seconds: float) -> bool:
    """Whether every limit is met. `par_seconds` is the mean time of par in Seahaven Towers."""
    met = [against_fc_solve(variant, deals) for variant in FC_SOLVE_OPTIONS]
    met.append(relaxed_verdicts(deals))
    for variant in Variant.BAKERS_GAME, Variant.RELAXED_SEAHAVEN:
        seconds, share, _ = pars(solver, variant, max(deals // 5, 1))
        print(f"  {seconds / par_seconds:.1f} times par in seahaven")
        met += [seconds <= MOST_PARS * par_seconds, share >= LEAST_PROVED[variant]]
    _, share, proved = pars(solver, Variant.FREECELL, max(deals // 50, 2))
    met += [share >= LEAST_PROVED[Variant.FREECELL], hinted_games(solver, proved)]
    return all([*met, careless_play(solver, hints, par_seconds)])


def batches(deals: int) -> list[range]:
    """Two solvers take turns at these, so that both meet the same load on the machine."""
    size = -(-deals // ROUNDS)
    return [range(first, min(first + size, deals + 1)) for first in range(1, deals + 1, size)]


def against_fc_solve(variant: Variant, deals: int) -> bool:
    from seahaven_towers.solver.surveys import examine

    ours = theirs = 0.0
    for batch in batches(deals):
        seconds, findings = timed(examine, batch, False, variant)
        ours += seconds
        command = ["freecell-solver-range-parallel-solve", *map(str, (batch[0], batch[-1], deals))]
        before = children_seconds()
        said = subprocess.check_output([*command, *FC_SOLVE_OPTIONS[variant]], text=True)
        theirs += children_seconds() - before
        their_losses = set(map(int, re.findall(r"Unsolved Board No\. (\d+)", said)))
        for number, (verdict, _) in zip(batch, findings, strict=True):
            if verdict != ("unwinnable" if number in their_losses else "winnable"):
                sys.exit(f"Deal {number} of {variant} is {verdict} for us, but not for fc-solve.")
    print(f"{variant}, deals 1 to {deals}: a verdict takes {ours / deals * 1e3:.3f} ms")
    print(f"  {ours / theirs:.2f} times fc-solve's {theirs / deals * 1e3:.3f} ms")
    return ours <= MOST_SHARE_OF_FC_SOLVE[variant] * theirs


def relaxed_verdicts(deals: int) -> bool:
    from seahaven_towers.solver.surveys import examine

    relaxed = strict = 0.0
    for batch in batches(deals):
        relaxed += timed(examine, batch, False, Variant.RELAXED_SEAHAVEN)[0]
        strict += timed(examine, batch, False, Variant.SEAHAVEN)[0]
    print(f"relaxed_seahaven, deals 1 to {deals}: a verdict takes {relaxed / deals * 1e3:.3f} ms")
    print(f"  {relaxed / strict:.2f} times the {strict / deals * 1e3:.3f} ms in seahaven")
    return relaxed <= MOST_RELAXED_VERDICTS * strict


def pars(solver, variant: Variant, deals: int) -> tuple[float, float, dict[int, int]]:
    """The mean seconds of a winnable deal, the share that was proved, and those deals' pars."""
    from seahaven_towers.solver.budgets import PAR_STATES

    starts = {number: deal(number, variant) for number in range(1, deals + 1)}
    runs = {
        number: measured(solver.Budget(PAR_STATES), solver.par, start)
        for number, start in starts.items()
        if solver.judge(start) == "winnable"
    }
    proved = {number: run.found for number, run in runs.items() if run.found}
    seconds = sum(run.seconds for run in runs.values()) / len(runs)
    print(f"{variant}: par of {len(proved)} of {len(runs)} winnable deals, {seconds * 1e3:.1f} ms")
    print(f"  {spread(list(runs.values()))}")
    return seconds, len(proved) / len(runs), proved


def hinted_games(solver, par_of: dict[int, int]) -> bool:
    over_par = []
    for number, par in par_of.items():
        outcome, rest = begin(deal(number, Variant.FREECELL)), ()
        card_moves = len(outcome.steps)
        while not outcome.position.won:
            hint = solver.hint(outcome.position, rest=rest)
            outcome, rest = play(outcome.position, hint.move), hint.rest
            card_moves += len(outcome.steps)
        over_par.append(card_moves / par)
    print(f"freecell: following hints takes a median of {median(over_par):.3f} times par")
    return median(over_par) <= MOST_OVER_PAR


def careless_play(solver, count: int, par_seconds: float) -> bool:
    """Each hint is a first one, which has no solution to keep to."""
    from seahaven_towers.solver.budgets import PAR_STATES

    positions = list(islice(after_careless_moves(solver), count))
    slowest = []
    for name, search in ("hints", solver.hint), ("verdicts", solver.judge):
        runs = [measured(solver.Budget(PAR_STATES), search, each) for each in positions]
        slowest.append(percentile([run.seconds for run in runs], 99) / par_seconds)
        print(f"freecell: {name} after {count} careless moves: {spread(runs)}")
        print(f"  the 99th percentile is {slowest[-1]:.1f} times par in seahaven")
    return max(slowest) <= MOST_PARS


def after_careless_moves(solver):
    """Positions part of the way through a solution, with one to three random moves after that."""
    chance, number = random.Random(1), 0
    while number := number + 1:
        start = deal(number, Variant.FREECELL)
        position, moves = begin(start).position, solver.solve(start).moves or ()
        for move in moves[: int(chance.random() * len(moves))]:
            position = play(position, move).position
        for _ in range(chance.randint(1, 3)):
            if useful := useful_moves(position):
                position = play(position, chance.choice(useful)).position
        yield position
