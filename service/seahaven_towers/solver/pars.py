"""The fewest card moves that win, and the steps of such a win."""

from collections.abc import Iterator
from typing import NamedTuple

from ..rules import Card, MoveRequest, Position, Step, Variant, begin, play
from ..rules.cards import DECK, KINGS
from ..rules.places import CELLS
from ..rules.variants import Building
from . import layouts, shortest
from .budgets import PAR_STATES, Budget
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
    return Finding(verdict, Prover(position, budget).to_go(position))


class Prover:
    """Proves figures for any winnable positions that moves lead to from `start`."""

    def __init__(self, start: Position, budget: Budget) -> None:
        self._search = shortest.ParSearch(layouts.of_position(start), len(CELLS))
        self._budget = budget.for_proof()

    def to_go(self, position: Position) -> int | None:
        self._position = position
        moves = self._search.run(layouts.of_position(position), self._budget.allows())
        self._budget.spend(self._search.states, cut_short=moves is None)
        return None if moves is None else moves + len(DECK) - sum(position.foundations)

    def steps(self) -> Iterator[Step]:
        """A shortest win from the position whose figure was just given."""
        outcome = begin(self._position)
        yield from outcome.steps
        for bares, lands in self._search.path():
            target, card = layouts.CARD_AT.get(bares), layouts.CARD_AT.get(lands)
            for request in _act(outcome.position, target, card):
                outcome = play(outcome.position, request)
                yield from outcome.steps


def _act(position: Position, target: Card | None, lands: Card | None) -> list[MoveRequest]:
    parks = list(reversed(on_top_of(position, target)))
    if target and lands in KINGS:
        parks.append(target)
    if lands not in parks:
        parks += reversed(on_top_of(position, lands))
    moves = [MoveRequest(card, "cell") for card in parks]
    return [*moves, MoveRequest(lands, "column")] if lands else moves


def on_top_of(position: Position, card: Card | None) -> tuple[Card, ...]:
    """The nearest card comes first."""
    return next((pile[pile.index(card) + 1 :] for pile in position.columns if card in pile), ())
