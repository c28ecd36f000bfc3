"""Which moves a position offers."""

from functools import cache

from .cards import BY_SUIT, KING, KINGS, NEXT_LOWER, Card
from .moves import DEFAULT_RULES, Move, Rules
from .places import CELLS, COLUMNS, FOUNDATION, Place
from .positions import Position


def legal_moves(position: Position, rules: Rules = DEFAULT_RULES) -> list[Move]:
    """Every legal move, with each empty cell and each empty column as a move of its own."""
    longest = longest_run(position, rules)
    movable: list[tuple[Card, Place, int]] = []
    waiting: dict[Card | None, Place] = {}
    empty_columns, empty_cells = [], []
    for place, column in zip(COLUMNS, position.columns, strict=True):
        if column:
            movable.append((column[-1], place, 1))
            if longest > 1:
                movable += _runs(column, place, longest)
            waiting[NEXT_LOWER.get(column[-1])] = place
        else:
            empty_columns.append(place)
    for place, occupant in zip(CELLS, position.cells, strict=True):
        if occupant:
            movable.append((occupant, place, 1))
        else:
            empty_cells.append(place)

    moves, due = [], _due(position.foundations)
    for card, source, count in movable:
        if card in due and count == 1:
            moves.append(Move(card, source, FOUNDATION))
        if card in waiting:
            moves.append(Move(card, source, waiting[card], count))
        elif card in KINGS:
            moves += [Move(card, source, target, count) for target in empty_columns]
        if empty_cells and count == 1:
            moves += _moves_to_cells(card, source, *empty_cells)
    return moves


def longest_run(position: Position, rules: Rules) -> int:
    """How many cards can move at once. Empty columns never raise this."""
    return position.cells.count(None) + 1 if rules.sequence_moves else 1


def is_useless(position: Position, move: Move) -> bool:
    """Whether a legal move only swaps one cell, or one otherwise empty column, for another."""
    if move.source in CELLS:
        return move.target in CELLS
    between_columns = move.card in KINGS and move.target in COLUMNS
    return between_columns and position.columns[move.source.number][0] == move.card


def is_stuck(position: Position, rules: Rules = DEFAULT_RULES) -> bool:
    """Whether the game is not won and has no legal move but useless ones."""
    if None in position.cells and any(position.columns):
        return False  # Any column's last card can go to that cell.
    return has_no_use_for(position, legal_moves(position, rules)) and not position.won


def has_no_use_for(position: Position, moves: list[Move]) -> bool:
    return all(is_useless(position, move) for move in moves)


def _runs(column: tuple[Card, ...], place: Place, longest: int) -> list[tuple[Card, Place, int]]:
    """The head and length of each run of two or more that can be picked up."""
    runs = []
    for count in range(2, min(longest, len(column)) + 1):
        if NEXT_LOWER.get(column[-count]) != column[1 - count]:
            break
        runs.append((column[-count], place, count))
    return runs


def _due(foundations: tuple[int, ...]) -> list[Card]:
    return [suit[top] for suit, top in zip(BY_SUIT, foundations, strict=True) if top < KING]


@cache  # Most moves are of this kind, and every reply lists them.
def _moves_to_cells(card: Card, source: Place, *cells: Place) -> tuple[Move, ...]:
    return tuple(Move(card, source, cell) for cell in cells)
