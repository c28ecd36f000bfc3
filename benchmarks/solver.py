"""Measures the solver in each variant: verdicts against fc-solve, par, advice, and memory.

Run `python -m benchmarks.solver --help`. Needs fc-solve. Exits with 1 if a limit is missed.
"""

import argparse
import random
import resource
import shutil
import subprocess
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from itertools import islice
from pathlib import Path

import seahaven_towers
from benchmarks import solver_variants
from benchmarks.solver_runs import children_seconds, measured, percentile, spread, timed
from seahaven_towers.rules import (
    Position,
    Variant,
    begin,
    deal,
    legal_moves,
    play,
    read_board,
    write_board,
)
from tests.support.careless import losses

FC_SOLVE = ["fc-solve", "-l", "as", "-g", "seahaven", "-sel", "-mi", "1000000"]
BOARDS = Path(__file__).parents[1] / "tests" / "solver"
ONE_CARD = Position((("KS",), *[()] * 9), (None,) * 4, (13, 13, 13, 12))
"""fc-solve's time on this is the cost of starting it."""
MOST_VERDICT_SHARE, MOST_PAR_SHARE = 1 / 30, 1
MOST_HINT_SECONDS, MOST_ANALYSIS_SECONDS = 0.020, 0.300
MOST_SLOW_EXPLANATION_SHARE = 40
MOST_VERDICT_MEGABYTES, MOST_PAR_MEGABYTES = 100, 150


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    # Deals from 32000 take longer to shuffle, and nearly all deal numbers are among them.
    parser.add_argument("--first", type=int, default=32000, help="the first deal")
    parser.add_argument("--deals", type=int, default=2000, help="how many deals")
    parser.add_argument("--hints", type=int, default=2000, help="how many mid-game positions")
    parser.add_argument("--games", type=int, default=500, help="how many won games to analyse")
    parser.add_argument("--losses", type=int, default=2000, help="how many losses to explain")
    parser.add_argument(
        "--variant-deals", type=int, default=10_000, help="how many deals of each other variant"
    )
    parser.add_argument("--uncompiled", action="store_true", help="run the solver as plain Python")
    options = parser.parse_args()
    counts = options.deals, options.hints, options.games, options.losses, options.variant_deals
    if min(options.first, *counts) < 1:
        parser.error("the numbers must be at least 1")
    if not shutil.which(FC_SOLVE[0]):
        parser.error("fc-solve is not installed; Debian has it in freecell-solver-bin")
    if options.uncompiled:
        folder = str(Path(seahaven_towers.__file__).with_name("solver"))
        sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, [".py"]))

    from seahaven_towers import solver
    from seahaven_towers.solver.budgets import DEFAULT_STATES, PAR_STATES

    print("solver:", "compiled" if solver.COMPILED else "uncompiled")
    # First, and the smaller before the larger, so that each peak is its own.
    small = measure_memory(solver, solver.judge, board_in("hardest.txt"), DEFAULT_STATES)
    general = measure_memory(solver, solver.par, deal(1, Variant.FREECELL), PAR_STATES)
    large = measure_memory(solver, solver.par, board_in("longest_proof.txt"), PAR_STATES)
    verdict_share, par_share, par_seconds = measure_deals(
        solver, range(options.first, options.first + options.deals)
    )
    hint_seconds = measure_hints(solver, options.hints)
    analysis_seconds = measure_analyses(solver, options.first, options.games)
    median, slowest = measure_explanations(solver, options.losses, par_seconds)
    fast = (
        verdict_share <= MOST_VERDICT_SHARE
        and par_share <= MOST_PAR_SHARE
        and median <= 1
        and slowest <= MOST_SLOW_EXPLANATION_SHARE
        and hint_seconds <= MOST_HINT_SECONDS
        and analysis_seconds <= MOST_ANALYSIS_SECONDS
    )
    fast &= solver_variants.measure(solver, options.variant_deals, options.hints, par_seconds)
    lean = small < MOST_VERDICT_MEGABYTES and max(large, general) < MOST_PAR_MEGABYTES
    return 0 if lean and (fast or not solver.COMPILED) else 1


def board_in(name: str) -> Position:
    return read_board((BOARDS / name).read_text())


def measure_memory(solver, search, board: Position, allowed: int) -> float:
    """The tables double as they fill, and these boards take them to a full budget's size."""
    seconds, states, _ = measured(solver.Budget(allowed), search, board)
    assert states > 0.55 * allowed
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
    name = f"{search.__name__} in {board.variant}"
    print(f"{name}: {states} states, {seconds:.2f} s, {megabytes:.0f} MB in all")
    return megabytes


def measure_deals(solver, deals: range) -> tuple[float, float, float]:
    """The shares of fc-solve's time that a verdict and a par take, and a par's mean seconds."""
    from seahaven_towers.solver.budgets import PAR_STATES
    from seahaven_towers.solver.surveys import examine
    from seahaven_towers.solver.verdicts import judge_deal

    judging = proving = theirs = starting = 0.0
    verdicts, pars, undecided = [], {}, 0
    # Turn about, so that all meet the same load on the machine.
    for offset in range(0, len(deals), 50):
        batch = deals[offset : offset + 50]
        judging += timed(examine, batch, False)[0]
        proving += timed(examine, batch, True)[0]
        verdicts += [measured(solver.Budget(), judge_deal, number) for number in batch]
        for number, (_, _, verdict) in zip(batch, verdicts[offset:], strict=True):
            if verdict == "winnable":
                pars[number] = measured(solver.Budget(PAR_STATES), solver.par, deal(number))
                if pars[number].found is None:
                    sys.exit(f"Deal {number} has no par within the budget.")
        for number, (_, _, verdict) in zip(batch, verdicts[offset:], strict=True):
            seconds, their_verdict = run_fc_solve(deal(number))
            theirs += seconds
            starting += run_fc_solve(ONE_CARD)[0]
            undecided += their_verdict == "unknown"
            if their_verdict not in (verdict, "unknown"):
                sys.exit(f"Deal {number} is {verdict} for us and {their_verdict} for fc-solve.")

    print(f"deals {deals[0]} to {deals[-1]}, CPU a deal:")
    print(f"  fc-solve  {theirs / len(deals) * 1e3:.3f} ms, with {undecided} left undecided")
    print(
        f"    of which {starting / len(deals) * 1e3:.3f} ms, or {starting / theirs:.0%}, starts it"
    )
    for name, ours, each in ("verdict", judging, verdicts), ("par", proving, list(pars.values())):
        print(f"  {name:<9} {ours / len(deals) * 1e3:.3f} ms; {spread(each)}")
        whole, searching = theirs / ours, (theirs - starting) / ours
        print(f"    {whole:.3g} times as fast as fc-solve, and {searching:.3g} without its start")
    print(f"  the longest proof is deal {max(pars, key=lambda number: pars[number].states)}'s")
    return judging / theirs, proving / theirs, proving / len(deals)


def run_fc_solve(position: Position) -> tuple[float, str]:
    before = children_seconds()
    said = subprocess.run(FC_SOLVE, input=write_board(position), capture_output=True, text=True)
    seconds = children_seconds() - before
    if "This game is solveable" in said.stdout:
        return seconds, "winnable"
    if "Iterations count exceeded" in said.stdout:
        return seconds, "unknown"
    if "I could not solve this game" in said.stdout:
        return seconds, "unwinnable"
    sys.exit(f"fc-solve failed: {said.stdout}{said.stderr}")


def measure_hints(solver, count: int) -> float:
    """Positions part of the way through a solution, some with a few random moves after that."""
    chance = random.Random(1)
    hints, number = [], 0
    while len(hints) < count:
        number += 1
        if not (moves := solver.solve(deal(number)).moves):
            continue
        position = begin(deal(number)).position
        for move in moves[: chance.randrange(len(moves))]:
            position = play(position, move).position
        for _ in range(chance.randrange(3)):
            if legal := legal_moves(position):
                position = play(position, chance.choice(legal)).position
        hints.append(measured(solver.Budget(), solver.hint, position))
    print(f"hints on {count} mid-game positions: {spread(hints)}")
    return percentile([each.seconds for each in hints], 99)


def measure_analyses(solver, first: int, count: int) -> float:
    """Games won by ordinary solutions."""
    from seahaven_towers.solver.budgets import PAR_STATES

    analyses, number = [], first
    while len(analyses) < count:
        if moves := solver.solve(deal(number)).moves:
            analyses.append(
                measured(solver.Budget(PAR_STATES), solver.analyse, deal(number), moves)
            )
        number += 1
    lines = [each.found.line for each in analyses]
    moves = sum(map(len, lines)) / count
    wasted = sum(entry.wasted for line in lines for entry in line) / count
    print(f"analyses of {count} wins ({moves:.0f} moves, {wasted:.0f} wasted): {spread(analyses)}")
    return percentile([each.seconds for each in analyses], 50)


def measure_explanations(solver, count: int, par_seconds: float) -> tuple[float, float]:
    """Positions that a careless player has just lost: the median and 99th percentile, over par."""
    from seahaven_towers.solver.budgets import PAR_STATES

    lost = [after for _, after in islice(losses(solver.judge), count)]
    runs = [measured(solver.Budget(PAR_STATES), solver.explain, position) for position in lost]
    if any(run.found.frozen is None for run in runs):
        sys.exit("A loss was left without its figures.")
    median, slowest = (percentile([it.seconds for it in runs], at) / par_seconds for at in (50, 99))
    print(f"explanations of {count} losses: {spread(runs)}")
    print(f"  over the mean proof of par: median {median:.2f}, 99th percentile {slowest:.1f}")
    return median, slowest


if __name__ == "__main__":
    sys.exit(main())
