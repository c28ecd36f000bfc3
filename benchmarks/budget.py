"""How much of its budget par needs, over deals 1 to 100,000. It counts states, and times nothing.

Usage: python -m benchmarks.budget
"""

from concurrent.futures import ProcessPoolExecutor

from benchmarks.solver_runs import measured
from seahaven_towers import solver
from seahaven_towers.rules import deal
from seahaven_towers.solver.budgets import PAR_STATES
from seahaven_towers.solver.pars import UNCOMPILED_PROOF_STATES, judge_with_par

DEALS = range(1, 100_001)
LONGEST, ORDINARY = 30, 2000


def states_for_par(number: int) -> int | None:
    """None for a deal that cannot be won."""
    _, states, finding = measured(solver.Budget(PAR_STATES), judge_with_par, deal(number))
    if finding.verdict is solver.Verdict.UNWINNABLE:
        return None
    assert finding.par
    return states


def states_for_analysis(number: int) -> int:
    start = deal(number)
    moves = solver.solve(start).moves
    return measured(solver.Budget(PAR_STATES), solver.analyse, start, moves).states


def main() -> None:
    with ProcessPoolExecutor() as pool:
        counts = zip(DEALS, pool.map(states_for_par, DEALS, chunksize=500), strict=True)
        pars = {number: states for number, states in counts if states is not None}
        longest = sorted(pars, key=pars.get)[-LONGEST:]
        most = max(pool.map(states_for_analysis, longest))
        analyses = list(pool.map(states_for_analysis, list(pars)[:ORDINARY], chunksize=50))
    print(f"{len(pars):,} winnable; deal {longest[-1]} takes {pars[longest[-1]]:,} states for par")
    print(f"analyses of the {LONGEST} longest take up to {most:,}")
    for name, needs in (("pars", pars.values()), ("analyses", analyses)):
        share = sum(states <= UNCOMPILED_PROOF_STATES for states in needs) / len(needs)
        print(f"{share:.1%} of {len(needs):,} {name} take at most {UNCOMPILED_PROOF_STATES:,}")


if __name__ == "__main__":
    main()
