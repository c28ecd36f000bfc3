"""The fewest card moves that win."""

from typing import NamedTuple

from ..rules import Position, Variant
from ..rules.variants import Building
from .budgets import PAR_STATES, Budget
from .provers import prover_for
from .verdicts import COMPILED, Verdict, judge

UNCOMPILED_PROOF_STATES = 50_000
PROOF_STATES = PAR_STATES if COMPILED else UNCOMPILED_PROOF_STATES
"""What one proof may use when someone is waiting for it. Either takes a few seconds at most."""


def ample_budget() -> Budget:
    """Enough for the several searches of one answer, each of which takes its own share."""
    return Budget(4 * PAR_STATES, proof_states=PROOF_STATES)


def has_quick_par(variant: Variant) -> bool:
    """Whether par is tried unasked. With two cards to build on, a proof is slow and may fail."""
    return variant.traits.building is Building.SAME_SUIT


class Finding(NamedTuple):
    verdict: Verdict
    par: int | None = None


def par(position: Position, *, budget: Budget | None = None) -> int | None:
    """The fewest card moves that win. None if none do, or if the budget ran out before a proof."""
    return judge_with_par(position, budget or Budget(PAR_STATES)).par


def judge_with_par(position: Position, budget: Budget) -> Finding:
    verdict = judge(position, budget=budget)
    if verdict is not Verdict.WINNABLE:
        return Finding(verdict)
    return Finding(verdict, prover_for(position, budget).to_go(position))
