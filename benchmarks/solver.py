"""Measures the solver: its CPU time against fc-solve's on the same deals, hints, and memory.

Run `python benchmarks/solver.py --help`. Exits with 1 if the compiled solver misses a requirement.
"""

import argparse
import random
import resource
import shutil
import subprocess
import sys
import time
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path

import seahaven_towers
from seahaven_towers.rules import Position, begin, deal, legal_moves, play, read_board, write_board

FC_SOLVE = ["fc-solve", "-l", "as", "-g", "seahaven", "-sel", "-mi", "1000000"]
HARD_BOARD = Path(__file__).parents[1] / "tests" / "solver" / "hardest.txt"
LEAST_RATIO = 30
MOST_HINT_SECONDS = 0.020
MOST_MEGABYTES = 100


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    # Deals from 32000 take longer to shuffle, and nearly all deal numbers are among them.
    parser.add_argument("--first", type=int, default=32000, help="the first deal")
    parser.add_argument("--deals", type=int, default=2000, help="how many deals")
    parser.add_argument("--hints", type=int, default=2000, help="how many mid-game positions")
    parser.add_argument("--uncompiled", action="store_true", help="run the solver as plain Python")
    options = parser.parse_args()
    if min(options.first, options.deals, options.hints) < 1:
        parser.error("the numbers must be at least 1")
    if not shutil.which(FC_SOLVE[0]):
        parser.error("fc-solve is not installed; Debian has it in freecell-solver-bin")
    if options.uncompiled:
        folder = str(Path(seahaven_towers.__file__).with_name("solver"))
        sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, [".py"]))

    from seahaven_towers import solver

    print("solver:", "compiled" if solver.COMPILED else "uncompiled")
    megabytes = measure_memory(solver)  # First, while the peak is its own.
    ratio = measure_deals(solver, range(options.first, options.first + options.deals))
    hint_seconds = measure_hints(solver, options.hints)
    fast = ratio >= LEAST_RATIO and hint_seconds <= MOST_HINT_SECONDS
    return 0 if megabytes < MOST_MEGABYTES and (fast or not solver.COMPILED) else 1


def measure_memory(solver) -> float:
    """The tables double as they fill, and this board takes them to a full budget's size."""
    budget = solver.Budget()
    seconds, _ = timed(solver.judge, read_board(HARD_BOARD.read_text()), budget=budget)
    states = solver.Budget().states - budget.states
    assert states > 2**19
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
    print(f"the hardest board: {states} states, {seconds:.2f} s, {megabytes:.0f} MB in all")
    return megabytes


def measure_deals(solver, deals: range) -> float:
    from seahaven_towers.solver.surveys import tally
    from seahaven_towers.solver.verdicts import judge_deal

    ours = theirs = 0.0
    times, states, undecided = [], [], 0
    # Turn about, so that both meet the same load on the machine.
    for offset in range(0, len(deals), 200):
        batch = deals[offset : offset + 200]
        ours += timed(tally, batch)[0]
        verdicts = []
        for number in batch:
            budget = solver.Budget()
            seconds, verdict = timed(judge_deal, number, budget=budget)
            times.append(seconds)
            states.append(solver.Budget().states - budget.states)
            verdicts.append(verdict)
        for number, verdict in zip(batch, verdicts, strict=True):
            seconds, their_verdict = run_fc_solve(deal(number))
            theirs += seconds
            undecided += their_verdict == "unknown"
            if their_verdict not in (verdict, "unknown"):
                sys.exit(f"Deal {number} is {verdict} for us and {their_verdict} for fc-solve.")

    print(f"deals {deals[0]} to {deals[-1]}, CPU a deal:")
    print(f"  fc-solve  {theirs / len(deals) * 1e3:.3f} ms, with {undecided} left undecided")
    print(f"  ours      {ours / len(deals) * 1e3:.3f} ms; {spread(times)}")
    print(f"  ratio     1/{theirs / ours:.1f}")
    print(f"  states    {sum(states) / len(deals):.0f} a deal, {max(states)} at most")
    return theirs / ours


def run_fc_solve(position: Position) -> tuple[float, str]:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = cpu()
    said = subprocess.run(FC_SOLVE, input=write_board(position), capture_output=True, text=True)
    seconds = cpu() - before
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
    times, number = [], 0
    while len(times) < count:
        number += 1
        if not (moves := solver.solve(deal(number)).moves):
            continue
        position = begin(deal(number)).position
        for move in moves[: chance.randrange(len(moves))]:
            position = play(position, move).position
        for _ in range(chance.randrange(3)):
            if legal := legal_moves(position):
                position = play(position, chance.choice(legal)).position
        times.append(timed(solver.hint, position)[0])
    print(f"hints on {count} mid-game positions: {spread(times)}")
    return percentile(times, 99)


def timed(function, *arguments, **keywords):
    before = time.process_time()
    result = function(*arguments, **keywords)
    return time.process_time() - before, result


def percentile(times: list[float], share: int) -> float:
    return sorted(times)[min(len(times) * share // 100, len(times) - 1)]


def spread(times: list[float]) -> str:
    shares = {"median": 50, "99th percentile": 99, "worst": 100}
    return ", ".join(f"{name} {percentile(times, at) * 1e3:.3f} ms" for name, at in shares.items())


if __name__ == "__main__":
    sys.exit(main())
