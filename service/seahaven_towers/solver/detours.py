"""Shortens a solution by leaving out the stops that a card need not make."""

from ..rules import Move, Position
from ..rules.places import CELLS


def without_detours(start: Position, moves: list[Move]) -> list[Move]:
    """Tidy a solution played without autoplay. Its cells must be numbered afresh afterwards."""
    moves = list(moves)
    before = len(moves) + 1
    while len(moves) < before:
        before = len(moves)
        free = _free_cells(start, moves)
        # Backwards, since the last card to join a run must be dealt with before the one under it.
        for first in reversed(range(len(moves))):
            if (second := _can_wait_until(moves, free, first)) is None:
                continue
            direct = moves[second]._replace(source=moves[first].source)
            stays = direct.source == direct.target or {direct.source, direct.target} <= set(CELLS)
            moves[first : second + 1] = moves[first + 1 : second] + ([] if stays else [direct])
            free = _free_cells(start, moves)
    return moves


def _can_wait_until(moves: list[Move], free: list[int], first: int) -> int | None:
    """The next move of the same cards, if until then they could stay where they were."""
    card, source, target, count = moves[first]
    columns = {source, target}.difference(CELLS)
    for index in range(first + 1, len(moves)):
        later = moves[index]
        if later.card == card:
            return index if later.count == count else None
        if later.source in columns or later.target in columns:
            return None
        needed = later.count - 1 + (later.target in CELLS)
        if source in CELLS and free[index] <= needed:
            return None
    return None


def _free_cells(start: Position, moves: list[Move]) -> list[int]:
    """How many cells are empty before each move."""
    free = [start.cells.count(None)]
    for move in moves:
        free.append(free[-1] + (move.source in CELLS) - (move.target in CELLS))
    return free
