"""Making moves."""

from .cards import BY_SUIT, KING, SUITS, Card
from .moves import DEFAULT_RULES, Move, MoveRequest, Outcome, Rules, Step
from .places import CELLS, COLUMNS, FOUNDATION, Place
from .positions import Position, trusted_position
from .referee import resolve
from .runs import steps_of_run


def begin(start: Position, rules: Rules = DEFAULT_RULES) -> Outcome:
    """Begin a game from a layout: its opening autoplay, if the rules have one."""
    rules.moves_runs_in(start.variant)  # Refuses an option that the variant does not have.
    return _Table(start).settle(rules)


def play(
    position: Position, move: Move | MoveRequest | str, rules: Rules = DEFAULT_RULES
) -> Outcome:
    """Make a move, and the automatic ones after it. A bare card is a tap.

    Raises `IllegalMove` with the reason if the rules forbid it.
    """
    legal = resolve(position, MoveRequest(move) if isinstance(move, str) else move, rules)
    table = _Table(position)
    if legal.count == 1:
        table.carry(legal.card, legal.source, legal.target)
    else:
        table.carry_run(legal, steps_of_run(position, legal))
    return table.settle(rules, legal)


class _Table:
    """A scratch copy of a position that notes each card's trip."""

    def __init__(self, position: Position) -> None:
        self.variant = position.variant
        self.columns = list(position.columns)
        self.cells = list(position.cells)
        self.foundations = list(position.foundations)
        self.steps: list[Step] = []

    def carry_run(self, move: Move, steps: list[Step]) -> None:
        column = self.columns[move.source.number]
        self.columns[move.source.number] = column[: -move.count]
        self.columns[move.target.number] += column[-move.count :]
        self.steps += steps

    def settle(self, rules: Rules, move: Move | None = None) -> Outcome:
        while rules.autoplay and (found := self._lowest_due()):
            self.carry(*found, FOUNDATION, auto=True)
        parts = tuple(self.columns), tuple(self.cells), tuple(self.foundations)
        return Outcome(trusted_position(*parts, self.variant), tuple(self.steps), move)

    def _lowest_due(self) -> tuple[Card, Place] | None:
        """The lowest playable card that can safely go home, so that the four rise evenly."""
        ends = [column[-1] if column else None for column in self.columns]
        for top, suit in sorted(zip(self.foundations, BY_SUIT, strict=True)):
            if top == KING:
                break
            card = suit[top]
            if card in ends and self.variant.is_safe_to_send_home(card, self.foundations):
                return card, COLUMNS[ends.index(card)]
            if card in self.cells and self.variant.is_safe_to_send_home(card, self.foundations):
                return card, CELLS[self.cells.index(card)]
        return None

    def carry(self, card: Card, source: Place, target: Place, *, auto: bool = False) -> None:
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
