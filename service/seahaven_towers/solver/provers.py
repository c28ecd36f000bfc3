"""Proofs of the fewest card moves that win, and the moves of such a win."""

from collections.abc import Iterator
from typing import Protocol

from ..rules import Card, Move, MoveRequest, Position, Rules, Step, begin, play
from ..rules.cards import DECK, KINGS
from ..rules.places import CELLS
from . import layouts, paths, searches, shortest
from .budgets import Budget


class Prover(Protocol):
    """Proves figures for any winnable positions that moves lead to from one start."""

    def to_go(self, position: Position) -> int | None:
        """None if the budget runs out first."""

    def moves(self, rules: Rules) -> Iterator[Move]:
        """A shortest win from the position whose figure was just given.

        With autoplay, that position must be one that autoplay has been through.
        """


def prover_for(start: Position, budget: Budget) -> Prover:
    return TunedProver(start, budget) if searches.is_tuned(start.variant) else GeneralProver(budget)


class GeneralProver:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget.for_proof()
        self._proved: dict[object, tuple[int, list[tuple[int, int]]]] = {}

    def to_go(self, position: Position) -> int | None:
        self._position = position
        # Many of a position's moves differ only in which cell or empty column they go to.
        self._key = frozenset(position.columns), position.foundations
        if self._key not in self._proved:
            search = searches.for_shortest_win(position)
            if not searches.run(search, self._budget):
                return None
            self._proved[self._key] = search.moves(), search.path()
        return self._proved[self._key][0] + len(DECK) - sum(position.foundations)

    def moves(self, rules: Rules) -> Iterator[Move]:
        return paths.moves_of(self._proved[self._key][1], self._position, rules)


class TunedProver:
    def __init__(self, start: Position, budget: Budget) -> None:
        self._search = shortest.ParSearch(layouts.of_position(start), len(CELLS))
        self._budget = budget.for_proof()

    def to_go(self, position: Position) -> int | None:
        self._position = position
        moves = self._search.run(layouts.of_position(position), self._budget.allows())
        self._budget.spend(self._search.states, cut_short=moves is None)
        return None if moves is None else moves + len(DECK) - sum(position.foundations)

    def moves(self, rules: Rules) -> Iterator[Move]:
        return (step.as_move() for step in self._steps() if not (step.auto and rules.autoplay))

    def _steps(self) -> Iterator[Step]:
        outcome = begin(self._position)
        yield from outcome.steps
        for bares, lands in self._search.path():
            target, card = layouts.CARD_AT.get(bares), layouts.CARD_AT.get(lands)
            for request in _act(outcome.position, target, card):
                outcome = play(outcome.position, request)
                yield from outcome.steps


def _act(position: Position, target: Card | None, lands: Card | None) -> list[MoveRequest]:
    parks = list(reversed(on_top_of(position, target)))
    if target and lands in KINGS:
        parks.append(target)
    if lands not in parks:
        parks += reversed(on_top_of(position, lands))
    moves = [MoveRequest(card, "cell") for card in parks]
    return [*moves, MoveRequest(lands, "column")] if lands else moves


def on_top_of(position: Position, card: Card | None) -> tuple[Card, ...]:
    """The nearest card comes first."""
    return next((pile[pile.index(card) + 1 :] for pile in position.columns if card in pile), ())
