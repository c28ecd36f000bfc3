"""Which moves a position offers."""

from functools import lru_cache

from .cards import BY_SUIT, KING, Card
from .moves import DEFAULT_RULES, Move, Rules
from .places import CELLS, COLUMNS, FOUNDATION, Place
from .positions import Position
from .runs import longest_run
from .variants import Variant


def legal_moves(position: Position, rules: Rules = DEFAULT_RULES) -> list[Move]:
    """Every legal move, with each empty cell and each empty column as a move of its own."""
    variant = position.variant
    takes, fills_empty_column = variant.takes, variant.fills_empty_column
    longest = longest_to_empty = 1
    if rules.moves_runs_in(variant):
        longest = longest_run(position)
        longest_to_empty = longest_run(position, to_empty_column=True)
    movable: list[tuple[Card, Place, int]] = []
    waiting: dict[Card, tuple[Place, ...]] = {}
    empty_columns, empty_cells = [], []
    for place, column in zip(variant.columns, position.columns, strict=True):
        if column:
            movable.append((column[-1], place, 1))
            if longest > 1:
                movable += _runs(column, place, longest, variant)
            for card in takes[column[-1]]:
                waiting[card] = (*waiting[card], place) if card in waiting else (place,)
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
            moves += _moves_to(card, source, count, *waiting[card])
        if empty_columns and card in fills_empty_column and count <= longest_to_empty:
            moves += _moves_to(card, source, count, *empty_columns)
        if empty_cells and count == 1:
            moves += _moves_to(card, source, 1, *empty_cells)
    return moves


def is_useless(position: Position, move: Move) -> bool:
    """Whether a legal move only swaps one cell, or one otherwise empty column, for another."""
    if move.source in CELLS:
        return move.target in CELLS
    to_empty_column = move.target in COLUMNS and not position.columns[move.target.number]
    return to_empty_column and position.columns[move.source.number][0] == move.card


def is_stuck(position: Position, rules: Rules = DEFAULT_RULES) -> bool:
    """Whether the game is not won and has no legal move but useless ones."""
    if None in position.cells and any(position.columns):
        return False  # Any column's last card can go to that cell.
    return has_no_use_for(position, legal_moves(position, rules)) and not position.won


def has_no_use_for(position: Position, moves: list[Move]) -> bool:
    return all(is_useless(position, move) for move in moves)


def _runs(
    column: tuple[Card, ...], place: Place, longest: int, variant: Variant
) -> list[tuple[Card, Place, int]]:
    """The head and length of each run of two or more that can be picked up."""
    runs = []
    for count in range(2, min(longest, len(column)) + 1):
        if column[1 - count] not in variant.takes[column[-count]]:
            break
        runs.append((column[-count], place, count))
    return runs


def _due(foundations: tuple[int, ...]) -> list[Card]:
    return [suit[top] for suit, top in zip(BY_SUIT, foundations, strict=True) if top < KING]


@lru_cache(maxsize=20_000)  # Every reply lists dozens of moves, and most have been listed before.
def _moves_to(card: Card, source: Place, count: int, *targets: Place) -> tuple[Move, ...]:
    return tuple(Move(card, source, target, count) for target in targets)
