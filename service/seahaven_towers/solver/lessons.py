"""What a player can learn from a move that lost a winnable position."""

from typing import NamedTuple

from ..rules import Card, Move, Position, Rules, play
from . import facts, lesson_sentences, mistakes
from .budgets import PAR_STATES, Budget
from .explanations import Explanation, explanation_from, explanation_of_proof, prove_loss
from .plans import find_plan
from .provers import on_top_of


class Lesson(NamedTuple):
    text: str
    better_move: Move
    explanation: Explanation
    """Of the position after the move. `text` names its `needed` and its `blocker`."""
    better_plan: Explanation
    """Of the position before the move."""


def teach(position: Position, move: Move, rules: Rules, budget: Budget) -> Lesson | None:
    """None if the budget runs out before a better move is found, which comes before the proof."""
    plan = find_plan(position, rules, planning := budget.share(PAR_STATES))
    if not plan.moves:
        return None
    better_move, better_plan = plan.moves[0], explanation_from(plan, position, rules, planning)
    aim = better_plan.needed
    assert aim
    about = [*_shut_in(position, move), aim]
    proof = prove_loss(play(position, move, rules).position, budget.share(PAR_STATES), about)
    text = lesson_sentences.of_lesson(
        mistakes.of_move(position, move, rules, plan.solution),
        proof.loss if proof else None,
        facts.of_move(position, better_move),
        aim if on_top_of(position, aim) else None,
    )
    return Lesson(text, better_move, explanation_of_proof(proof), better_plan)


def _shut_in(position: Position, move: Move) -> list[Card]:
    """The cards that the move covers, lowest first, or else the card that it puts away."""
    covered = position.columns[move.target.number] if move.target.kind == "column" else ()
    return sorted(covered, key=lambda card: card.rank) or [move.card]
