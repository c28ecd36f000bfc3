"""The JSON forms of what the solver finds."""

from collections.abc import Iterable

from ...coaching.advice import Advice
from ...coaching.blunders import Choices
from ...coaching.lessons import LostLine
from ...coaching.reviews import Review
from ...model import DealId, Event, Game
from ...rules import Position, Rules
from ...solver import AnalysedMove, Analysis, Explanation, NextMove, Solution
from ...solver.pars import Finding
from ...solver.solutions import count_card_moves
from . import Json, game, line_move


def deal_par(deal: DealId, value: Finding) -> Json:
    return {"deal": str(deal.number), "variant": deal.variant, **value._asdict()}


def solution(value: Solution, start: Position, played_by: Rules) -> Json:
    verdict, moves, shortest = value
    return {
        "verdict": verdict,
        "solution": None if moves is None else [move.to_dict() for move in moves],
        "card_moves": None if moves is None else count_card_moves(start, moves, played_by),
        "shortest": shortest,
    }


def analysis(value: Analysis) -> Json:
    line = [
        {"number": number, **_outlook(each), "best": each.best and each.best.to_dict()}
        for number, each in enumerate(value.line, start=1)
    ]
    following = list(map(_outlook, value.next))
    return {"verdict": value.verdict, "par": value.par, "line": line, "next": following}


def game_analysis(value: Analysis, events: Iterable[Event], choices: Choices) -> Json:
    shown = analysis(value) | choices._asdict()
    for entry, made_by in zip(shown["line"], events, strict=True):
        entry["version"] = made_by.version
    return shown


def _outlook(value: AnalysedMove | NextMove) -> Json:
    figures = {"to_go": value.to_go, "wasted": value.wasted}
    return {"move": value.move.to_dict(), "verdict": value.verdict, **figures}


def explanation(value: Explanation) -> Json:
    return value._asdict() | {"plan": value.plan and [move.to_dict() for move in value.plan]}


def hint(advice: Advice, hinted: Game) -> Json:
    lost = advice.lost
    return {
        "version": hinted.head.version,
        "verdict": advice.hint.verdict,
        "move": advice.hint.move and advice.hint.move.to_dict(),
        "moves": [
            {"move": each.to_dict(), "verdict": verdict} for each, verdict in advice.hint.moves
        ],
        "undos_to_winnable": lost and hinted.head.moves - lost.losing_move.moves + 1,
        **_lesson(lost),
        "explanation": explanation(advice.explanation),
        "game": game(hinted),
    }


def review(value: Review) -> Json:
    return {
        "start_verdict": value.start_verdict,
        "verdict": value.verdict,
        **_lesson(value.lost),
        "explanation": value.explanation and explanation(value.explanation),
        "better_plan": value.lost and explanation(value.lost.lesson.better_plan),
    }


def _lesson(value: LostLine | None) -> Json:
    return {
        "losing_move": value and line_move(value.losing_move),
        "better_move": value and value.lesson.better_move.to_dict(),
        "lesson": value and value.lesson.text,
    }
