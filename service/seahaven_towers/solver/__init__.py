"""An exact solver: verdicts, solutions, hints and the difficulty of deals.

>>> from seahaven_towers.rules import deal
>>> judge(deal(1)), judge(deal(21))
(<Verdict.WINNABLE: 'winnable'>, <Verdict.UNWINNABLE: 'unwinnable'>)
"""

from .hints import Hint, hint
from .solutions import Solution, solve
from .verdicts import COMPILED, Budget, Difficulty, Rating, Verdict, judge, rate_deal

__all__ = [
    "COMPILED",
    "Budget",
    "Difficulty",
    "Hint",
    "Rating",
    "Solution",
    "Verdict",
    "hint",
    "judge",
    "rate_deal",
    "solve",
]
