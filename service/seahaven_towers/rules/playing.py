"""Making moves."""

from .cards import BY_SUIT, KING, SUITS, Card
from .moves import DEFAULT_RULES, Move, MoveRequest, Outcome, Rules, Step
from .places import CELLS, COLUMNS, FOUNDATION, Place
from .positions import Position, trusted_position
from .referee import resolve


def begin(start: Position, rules: Rules = DEFAULT_RULES) -> Outcome:
    """Begin a game from a layout: its opening autoplay, if the rules have one."""
    return _Table(start).settle(rules)


def play(
    position: Position, move: Move | MoveRequest | str, rules: Rules = DEFAULT_RULES
) -> Outcome:
    """Make a move, and the automatic ones after it. A bare card is a tap.

    Raises `IllegalMove` with the reason if the rules forbid it.
    """
    legal = resolve(position, MoveRequest(move) if isinstance(move, str) else move, rules)
    table = _Table(position)
    table.move(legal)
    return table.settle(rules, legal)


class _Table:
    """A scratch copy of a position that notes each card's trip."""

    def __init__(self, position: Position) -> None:
        self.columns = list(position.columns)
        self.cells = list(position.cells)
        self.foundations = list(position.foundations)
        self.steps: list[Step] = []

    def move(self, move: Move) -> None:
        """A run travels as it would by hand: all but its head wait in cells."""
        waiting = []
        for _ in range(move.count - 1):
            card, cell = self.columns[move.source.number][-1], CELLS[self.cells.index(None)]
            self._carry(card, move.source, cell)
            waiting.append((card, cell))
        self._carry(move.card, move.source, move.target)
        for card, cell in reversed(waiting):
            self._carry(card, cell, move.target)

    def settle(self, rules: Rules, move: Move | None = None) -> Outcome:
        while rules.autoplay and (found := self._lowest_due()):
            self._carry(*found, FOUNDATION, auto=True)
        position = trusted_position(tuple(self.columns), tuple(self.cells), tuple(self.foundations))
        return Outcome(position, tuple(self.steps), move)

    def _lowest_due(self) -> tuple[Card, Place] | None:
        """The lowest playable card that a foundation takes, so that the four rise evenly."""
        ends = [column[-1] if column else None for column in self.columns]
        for top, suit in sorted(zip(self.foundations, BY_SUIT, strict=True)):
            if top == KING:
                break
            if (card := suit[top]) in ends:
                return card, COLUMNS[ends.index(card)]
            if card in self.cells:
                return card, CELLS[self.cells.index(card)]
        return None

    def _carry(self, card: Card, source: Place, target: Place, *, auto: bool = False) -> None:
        if source.kind == "cell":
            self.cells[source.number] = None
        else:
            self.columns[source.number] = self.columns[source.number][:-1]
        if target == FOUNDATION:
            self.foundations[SUITS.index(card.suit)] += 1
        elif target.kind == "cell":
            self.cells[target.number] = card
        else:
            self.columns[target.number] += (card,)
        self.steps.append(Step(card, source, target, auto))
