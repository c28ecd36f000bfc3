"""Turns the acts that the search found into moves."""

from typing import NamedTuple

from ..rules import Card, Move, MoveRequest, Position, Rules, begin, play
from ..rules.cards import BY_SUIT, KING, KINGS, NEXT_LOWER
from ..rules.moves import DEFAULT_RULES
from ..rules.places import FOUNDATION
from . import layouts
from .detours import without_detours
from .verdicts import Budget, Verdict, explore


class Solution(NamedTuple):
    verdict: Verdict
    moves: tuple[Move, ...] | None
    """None unless the start is winnable."""


def solve(
    start: Position, rules: Rules = DEFAULT_RULES, *, budget: Budget | None = None
) -> Solution:
    """A verdict, and the moves that win a game begun with `begin(start, rules)`."""
    verdict, search = explore(layouts.of_position(start), budget or Budget())
    if verdict is not Verdict.WINNABLE:
        return Solution(verdict, None)
    player = _Player(start, rules.sequence_moves)
    for unseated, end, seated in search.path():
        player.act(_kings_at(unseated), layouts.CARD_AT.get(end), _kings_at(seated))

    position = begin(start, rules).position
    moves = []
    for card, _, target, _ in without_detours(start, player.moves):
        if target != FOUNDATION or not rules.autoplay:
            # With detours gone, other cells are empty than before.
            wish = MoveRequest(card, "cell" if target.kind == "cell" else target)
            outcome = play(position, wish, rules)
            assert outcome.move
            moves.append(outcome.move)
            position = outcome.position
    return Solution(verdict, tuple(moves))


def _kings_at(seats: int) -> list[Card]:
    return [suit[-1] for suit in BY_SUIT if seats << 1 >> layouts.BIT_OF[suit[-1]] & 1]


class _Player:
    """Plays acts out, keeping the cells as empty as the search takes them to be."""

    def __init__(self, start: Position, sequence_moves: bool) -> None:
        self.position = start
        self.rules = Rules(sequence_moves=sequence_moves, autoplay=False)
        self.moves: list[Move] = []

    def act(self, unseated: list[Card], deepest: Card | None, seated: list[Card]) -> None:
        for king in unseated:
            column = self.position.place_of(king).number
            while self.position.columns[column]:
                self._move(self.position.columns[column][-1], "cell")
        if deepest:
            column = self.position.place_of(deepest).number
            while deepest in self.position.columns[column]:
                self._lift(self.position.columns[column], seated)
        while found := self._easy_move(seated):
            self._move(*found)

    def _lift(self, column: tuple[Card, ...], seated: list[Card]) -> None:
        """Move the run that ends a column: to another column if one takes it, else to cells."""
        count = 1
        while count < len(column) and NEXT_LOWER.get(column[-count - 1]) == column[-count]:
            count += 1
        head, *tail = column[-count:]
        lands = () in self.position.columns if head in KINGS else head in self._wanted()
        if lands and self.rules.sequence_moves:
            self._move(head, "column")
            return
        for card in reversed(tail):
            self._move(card, "cell")
        self._move(head, "column" if lands else "cell")
        for card in tail if lands else ():
            self._move(card, "column")

    def _easy_move(self, seated: list[Card]) -> tuple[Card, str] | None:
        """A card that can go home, or from a cell to a column."""
        cells = self.position.cells
        ends = [column[-1] for column in self.position.columns if column]
        for top, suit in sorted(zip(self.position.foundations, BY_SUIT, strict=True)):
            if top < KING and (suit[top] in ends or suit[top] in cells):
                return suit[top], FOUNDATION
        wanted = self._wanted() + (seated if () in self.position.columns else [])
        return next(((card, "column") for card in wanted if card and card in cells), None)

    def _wanted(self) -> list[Card | None]:
        return [NEXT_LOWER.get(column[-1]) for column in self.position.columns if column]

    def _move(self, card: Card, target: str) -> None:
        outcome = play(self.position, MoveRequest(card, target), self.rules)
        assert outcome.move
        self.moves.append(outcome.move)
        self.position = outcome.position
