"""Turns the acts that the tuned search found into moves."""

from ..rules import Card, Move, MoveRequest, Position, Rules, begin, play
from ..rules.cards import BY_SUIT, KING, NEXT_LOWER
from ..rules.places import FOUNDATION
from . import layouts
from .detours import without_detours


def played_out(start: Position, rules: Rules, acts: list[tuple[int, int, int]]) -> tuple[Move, ...]:
    player = _Player(start, rules.moves_runs_in(start.variant))
    for parks, lifts, seats in acts:
        player.act(layouts.CARD_AT.get(parks), layouts.CARD_AT.get(lifts), _kings_at(seats))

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
    return tuple(moves)


def _kings_at(seats: int) -> list[Card]:
    return [suit[-1] for suit in BY_SUIT if seats << 1 >> layouts.BIT_OF[suit[-1]] & 1]


class _Player:
    """Plays acts out, keeping the cells as empty as the search takes them to be."""

    def __init__(self, start: Position, sequence_moves: bool) -> None:
        self.position = start
        self.rules = Rules(sequence_moves=sequence_moves, autoplay=False)
        self.moves: list[Move] = []

    def act(self, parks: Card | None, lifts: Card | None, seated: list[Card]) -> None:
        if parks:
            self._park(self._pile(parks))
        if lifts:
            self._land(self._pile(lifts))
        while found := self._easy_move(seated):
            self._move(*found)

    def _pile(self, card: Card) -> tuple[Card, ...]:
        column = self.position.columns[self.position.place_of(card).number]
        return column[column.index(card) :]

    def _park(self, cards: tuple[Card, ...]) -> None:
        for card in reversed(cards):
            self._move(card, "cell")

    def _land(self, pile: tuple[Card, ...]) -> None:
        """Move the first card to a column. Any others follow from the cells, as easy moves."""
        count = 1
        if self.rules.sequence_moves:
            while count < len(pile) and NEXT_LOWER.get(pile[count - 1]) == pile[count]:
                count += 1
        self._park(pile[count:])
        self._move(pile[0], "column")

    def _easy_move(self, seated: list[Card]) -> tuple[Card, str] | None:
        """A card that can go home, or from a cell to a column."""
        cells = self.position.cells
        ends = [column[-1] for column in self.position.columns if column]
        for top, suit in sorted(zip(self.position.foundations, BY_SUIT, strict=True)):
            if top < KING and (suit[top] in ends or suit[top] in cells):
                return suit[top], FOUNDATION
        wanted = [NEXT_LOWER[card] for card in ends if card in NEXT_LOWER]
        if () in self.position.columns:
            wanted += seated
        return next(((card, "column") for card in wanted if card in cells), None)

    def _move(self, card: Card, target: str) -> None:
        outcome = play(self.position, MoveRequest(card, target), self.rules)
        assert outcome.move
        self.moves.append(outcome.move)
        self.position = outcome.position
