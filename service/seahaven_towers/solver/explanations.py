"""Why a position is won or lost: the plan up to the next card home, or the proof that none wins."""

from typing import NamedTuple

from ..rules import Card, Move, Position, Rules
from ..rules.cards import DECK
from ..rules.moves import DEFAULT_RULES
from . import facts, layouts, searches, sentences
from .budgets import PAR_STATES, Budget
from .plans import Plan, find_plan
from .verdicts import Verdict


class Explanation(NamedTuple):
    verdict: Verdict
    text: str
    plan: tuple[Move, ...] | None = None
    """For a winnable position that is not won: a shortest win, until more cards are home."""
    frozen: tuple[Card, ...] | None = None
    """For a lost one: the cards that no line of play ever moves."""
    most_home: int | None = None
    """For a lost one: the most cards that any line gets home. Both need the budget to last."""
    needed: Card | None = None
    """The card that the text is about, which the plan digs for or which can never go home."""
    blocker: Card | None = None
    """For a lost one: the frozen card that keeps `needed` in."""


def explain(
    position: Position, rules: Rules = DEFAULT_RULES, *, budget: Budget | None = None
) -> Explanation:
    budget = budget or Budget(PAR_STATES)
    return explanation_from(find_plan(position, rules, budget), position, rules, budget)


def explanation_from(plan: Plan, position: Position, rules: Rules, budget: Budget) -> Explanation:
    if plan.moves:
        digging = facts.of_plan(position, rules, plan.moves)
        text = sentences.of_digging(digging)
        return Explanation(plan.verdict, text, plan.moves, needed=digging.needed)
    if plan.verdict is Verdict.UNWINNABLE:
        return _explain_loss(position, budget.for_proof())
    return Explanation(plan.verdict, sentences.WON if position.won else sentences.UNKNOWN)


def _explain_loss(position: Position, budget: Budget) -> Explanation:
    search = searches.for_every_state(position)
    if searches.run(search, budget) is None:
        return Explanation(Verdict.UNWINNABLE, sentences.LOST)
    frozen, never_home = (
        tuple(card for card in DECK if cards >> layouts.BIT_OF[card] & 1)
        for cards in (layouts.in_play(position) & ~search.board.moved, search.never_home)
    )
    most_home = len(DECK) - search.fewest_left
    loss = facts.of_loss(position, frozen, never_home, most_home)
    text, blocker = sentences.of_loss(loss), loss.blocker and loss.blocker.card
    return Explanation(Verdict.UNWINNABLE, text, None, frozen, most_home, loss.needed, blocker)
