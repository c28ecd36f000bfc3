"""Which moves a position offers."""

from collections.abc import Iterator
from functools import cache

from .cards import BY_SUIT, KING, KINGS, NEXT_LOWER, Card
from .moves import DEFAULT_RULES, Move, Rules
from .places import CELLS, COLUMNS, FOUNDATION, Place
from .positions import Position

# Every reply lists the legal moves, and there are only a few thousand different ones.
_move = cache(Move)


def legal_moves(position: Position, rules: Rules = DEFAULT_RULES) -> list[Move]:
    """Every legal move, with each empty cell and each empty column as a move of its own."""
    empty_cells = [CELLS[number] for number, card in enumerate(position.cells) if card is None]
    empty_columns = []
    waiting: dict[Card | None, Place] = {}
    for place, column in zip(COLUMNS, position.columns, strict=True):
        if column:
            waiting[NEXT_LOWER.get(column[-1])] = place
        else:
            empty_columns.append(place)
    due = [suit[top] for suit, top in zip(BY_SUIT, position.foundations, strict=True) if top < KING]

    moves = []
    for card, source, count in _movable(position, longest_run(position, rules)):
        if count == 1 and card in due:
            moves.append(_move(card, source, FOUNDATION, 1))
        if card in waiting:
            moves.append(_move(card, source, waiting[card], count))
        elif card in KINGS:
            for column_place in empty_columns:
                moves.append(_move(card, source, column_place, count))
        if count == 1:
            for cell in empty_cells:
                moves.append(_move(card, source, cell, 1))
    return moves


def longest_run(position: Position, rules: Rules) -> int:
    """How many cards can move at once. Empty columns never raise this."""
    return position.cells.count(None) + 1 if rules.sequence_moves else 1


def is_useless(position: Position, move: Move) -> bool:
    """Whether a legal move only swaps one cell, or one otherwise empty column, for another."""
    if move.source.kind != move.target.kind:
        return False
    if move.source.kind == "cell":
        return True
    return move.card in KINGS and position.columns[move.source.number][0] == move.card


def is_stuck(position: Position, rules: Rules = DEFAULT_RULES) -> bool:
    """Whether the game is not won and has no legal move but useless ones."""
    if None in position.cells and any(position.columns):
        return False  # Any column's last card can go to that cell.
    return not position.won and all(
        is_useless(position, move) for move in legal_moves(position, rules)
    )


def _movable(position: Position, longest: int) -> Iterator[tuple[Card, Place, int]]:
    """Each card that can be picked up, where it lies, and how many cards it brings along."""
    for place, column in zip(COLUMNS, position.columns, strict=True):
        if not column:
            continue
        yield column[-1], place, 1
        count = 1
        while count < longest and count < len(column):
            if NEXT_LOWER.get(column[-count - 1]) != column[-count]:
                break
            count += 1
            yield column[-count], place, count
    for place, card in zip(CELLS, position.cells, strict=True):
        if card is not None:
            yield card, place, 1
