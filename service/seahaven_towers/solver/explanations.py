"""Why a position is won or lost: the plan up to the next card home, or the proof that none wins."""

from typing import NamedTuple

from ..rules import Card, Move, Position, Rules
from ..rules.cards import DECK
from ..rules.moves import DEFAULT_RULES
from ..rules.places import CELLS
from . import layouts, reach, sentences
from .hints import hinted_plan, shortest_plan, take_share_for_proof
from .pars import PAR_STATES
from .verdicts import Budget, Verdict, judge


class Explanation(NamedTuple):
    verdict: Verdict
    text: str
    plan: tuple[Move, ...] | None = None
    """For a winnable position that is not won: a shortest win, until more cards are home."""
    frozen: tuple[Card, ...] | None = None
    """For a lost one: the cards that no line of play ever moves."""
    most_home: int | None = None
    """For a lost one: the most cards that any line gets home. Both need the budget to last."""


def explain(
    position: Position, rules: Rules = DEFAULT_RULES, *, budget: Budget | None = None
) -> Explanation:
    budget = budget or Budget(PAR_STATES)
    if position.won:
        return Explanation(Verdict.WINNABLE, sentences.WON)
    for_proof = take_share_for_proof(budget)  # As `hint` does, so that both give the same move.
    verdict = judge(position, budget=budget)
    plan = None
    if verdict is Verdict.WINNABLE:
        plan = shortest_plan(position, rules, for_proof) or hinted_plan(position, rules, budget)
    # A proof that ran out must leave the budget spent, so that a caller can try a larger one.
    budget.states = budget.states + for_proof.states if for_proof.states else 0
    if plan:
        return Explanation(verdict, sentences.of_plan(position, rules, plan), plan)
    if verdict is Verdict.UNWINNABLE:
        return _explain_loss(position, budget)
    return Explanation(Verdict.UNKNOWN, sentences.UNKNOWN)


def _explain_loss(position: Position, budget: Budget) -> Explanation:
    search = reach.Search(layouts.of_position(position), len(CELLS))
    is_whole = search.run(budget.allows())
    budget.spend(search.states)
    if not is_whole:
        return Explanation(Verdict.UNWINNABLE, sentences.LOST)
    frozen, never_home = (
        tuple(card for card in DECK if not cards >> layouts.BIT_OF[card] & 1)
        for cards in (search.moved, search.home)
    )
    most_home = len(DECK) - search.fewest_left
    text = sentences.of_loss(position, frozen, never_home, most_home)
    return Explanation(Verdict.UNWINNABLE, text, None, frozen, most_home)
