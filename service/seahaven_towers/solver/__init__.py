"""An exact solver: verdicts, solutions, hints, explanations, par and the difficulty of deals.

>>> from seahaven_towers.rules import deal
>>> judge(deal(1)), judge(deal(21))
(<Verdict.WINNABLE: 'winnable'>, <Verdict.UNWINNABLE: 'unwinnable'>)
>>> par(deal(1)), par(deal(21))
(75, None)
"""

from .analyses import AnalysedMove, Analysis, NextMove, analyse
from .budgets import Budget
from .explanations import Explanation, explain
from .hints import Hint, hint
from .pars import par
from .solutions import Solution, solve
from .verdicts import COMPILED, Difficulty, Rating, Verdict, judge, rate_deal

__all__ = [
    "COMPILED",
    "AnalysedMove",
    "Analysis",
    "Budget",
    "Difficulty",
    "Explanation",
    "Hint",
    "NextMove",
    "Rating",
    "Solution",
    "Verdict",
    "analyse",
    "explain",
    "hint",
    "judge",
    "par",
    "rate_deal",
    "solve",
]
