"""The rules of Seahaven Towers and its family: pure, immutable, and on the standard library alone.

>>> position = begin(deal(1)).position
>>> play(position, "6D").move
Move(card='6D', source='column:0', target='cell:2', count=1)
"""

from .cards import Card
from .deals import deal
from .errors import IllegalMove, InvalidPosition, InvalidValue, Reason
from .legal import is_stuck, legal_moves
from .moves import Move, MoveRequest, Outcome, Rules, Step
from .places import Place
from .playing import begin, play
from .positions import Position
from .text import read_board, write_board
from .variants import Variant

__all__ = [
    "Card",
    "IllegalMove",
    "InvalidPosition",
    "InvalidValue",
    "Move",
    "MoveRequest",
    "Outcome",
    "Place",
    "Position",
    "Reason",
    "Rules",
    "Step",
    "Variant",
    "begin",
    "deal",
    "is_stuck",
    "legal_moves",
    "play",
    "read_board",
    "write_board",
]
