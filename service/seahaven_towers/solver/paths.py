"""Turns the path that the general search found into moves."""

from collections.abc import Iterable, Iterator

from ..rules import Move, MoveRequest, Outcome, Position, Rules, legal_moves, play
from ..rules.places import COLUMNS, FOUNDATION
from ..rules.runs import is_run
from ..rules.typed_moves import EMPTY_COLUMN
from . import layouts

_TARGETS: dict[int, str] = {
    **layouts.CARD_AT,
    layouts.TO_HOME: FOUNDATION,
    layouts.TO_CELL: "cell",
    layouts.TO_EMPTY_COLUMN: EMPTY_COLUMN,
}


def moves_of(path: Iterable[tuple[int, int]], start: Position, rules: Rules) -> Iterator[Move]:
    """The moves never return to a position, and they use runs where the rules allow them."""
    # Only the last move from each position is kept, which leaves out any circle.
    onward: dict[Position, Outcome] = {}
    position = start
    for target, bit in path:
        card = layouts.CARD_AT[bit]
        if position.place_of(card) != FOUNDATION:  # Else autoplay has moved it.
            outcome = onward[position] = play(position, MoveRequest(card, _TARGETS[target]), rules)
            position = outcome.position

    position = start
    while not position.won:
        outcome = _as_a_run(position, onward, rules) or onward[position]
        assert outcome.move
        yield outcome.move
        position = outcome.position


def _as_a_run(start: Position, onward: dict[Position, Outcome], rules: Rules) -> Outcome | None:
    """A sequence move that does what the next several moves do, in as many card moves."""
    first = onward[start].move
    if not first or first.source not in COLUMNS or first.target == FOUNDATION:
        return None
    end = start.columns[first.source.number][-2:]
    if len(end) < 2 or not is_run(end, start.variant):
        return None
    for move in reversed(legal_moves(start, rules)):
        if move.source == first.source and move.count > first.count:
            outcome, position, steps = play(start, move, rules), start, 0
            while steps < len(outcome.steps) and not position.won:
                steps += len(onward[position].steps)
                position = onward[position].position
            if position == outcome.position and steps >= len(outcome.steps):
                return outcome
    return None
