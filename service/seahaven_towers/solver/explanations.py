"""Why a position is won or lost: the plan up to the next card home, or the proof that none wins."""

from collections.abc import Sequence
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


class Proof(NamedTuple):
    frozen: tuple[Card, ...]
    most_home: int
    loss: facts.Loss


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
        return explanation_of_proof(prove_loss(position, budget))
    return Explanation(plan.verdict, sentences.WON if position.won else sentences.UNKNOWN)


def prove_loss(position: Position, budget: Budget, about: Sequence[Card] = ()) -> Proof | None:
    """Try every line of a lost position. None if the budget runs out first.

    The loss is explained by a card that has to do with those of `about`, if there is one.
    """
    search = searches.for_every_state(position)
    if searches.run(search, budget.for_proof()) is None:
        return None
    frozen, never_home = (
        tuple(card for card in DECK if cards >> layouts.BIT_OF[card] & 1)
        for cards in (layouts.in_play(position) & ~search.board.moved, search.never_home)
    )
    loss = facts.of_loss(position, frozen, never_home, about)
    return Proof(frozen, len(DECK) - search.fewest_left, loss)


def explanation_of_proof(proof: Proof | None) -> Explanation:
    if proof is None:
        return Explanation(Verdict.UNWINNABLE, sentences.LOST)
    frozen, most_home, loss = proof
    text, blocker = sentences.of_loss(loss), loss.blocker and loss.blocker.card
    return Explanation(Verdict.UNWINNABLE, text, None, frozen, most_home, loss.needed, blocker)
