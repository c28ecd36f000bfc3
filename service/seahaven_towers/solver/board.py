"""A position of any variant as card sets, and the acts that lead on from it.

Cython compiles this with the types in board.pxd; it also runs as it is. A card that is not home
is in exactly one of these sets of card_sets.py, so the order of columns and cells does not matter:

    placed  it lies where it began, on a card that does not take it
    built   it lies on a card that takes it; if it is also `crossed`, on the second of two such
    feet    it lies at the foot of a column
    parked  it is in a cell

An act makes one move that is not to a cell, after parking the cards that are in that move's way.
docs/architecture.md says why acts are enough.
"""

from array import array

from ..rules import Variant
from ..rules.variants import Building
from . import native
from .card_sets import CARDS, KINGS
from .layouts import TO_CELL, TO_EMPTY_COLUMN, TO_HOME

CELLS = 4
MOST_ACTS = 1024
"""Each of 52 cards has at most 13 places to go to, or far fewer and five ways to lift its run."""

_EVEN_LANES = 0x0000_FFFF_0000_FFFF
_LOW_LANES = 0x0000_0000_FFFF_FFFF


def _in_next_lane(cards: int) -> int:
    """The same ranks, with clubs and diamonds swapped, and hearts and spades."""
    return (cards & _EVEN_LANES) << 16 | cards >> 16 & _EVEN_LANES


def _in_far_lane(cards: int) -> int:
    """The same ranks, with clubs and hearts swapped, and diamonds and spades."""
    return (cards & _LOW_LANES) << 32 | cards >> 32


class Board:
    """Holds one position at a time, which play can reach from `layout`.

    With `builds`, a parked card goes onto a column as soon as one takes it. That move can be taken
    back, so it changes no verdict, but it may be a wasted move.
    """

    def __init__(self, layout: bytes, left: int, variant: Variant, builds: bool) -> None:
        traits = variant.traits
        self.columns = traits.dealing.columns
        self.fills_empty_column = KINGS if traits.kings_only else CARDS
        self.lifts_runs = traits.lifts_runs
        self.by_colour = traits.building is Building.OTHER_COLOUR
        self.builds = builds
        self.left = left  # The cards that are not home.
        # By the bit number of a card, as it lay in the layout:
        self.beneath = [0] * 64  # The card that it lay on, or 0.
        self.under = [0] * 64  # All the cards beneath it.
        self.moved = 0  # The cards that the acts found so far could move.

        self.acts = 0
        self.act_move = array("I", [0]) * MOST_ACTS  # Each as 64 * target + card.
        self.act_parks = array("Q", [0]) * MOST_ACTS
        # By the bit number of a card that the cells can dig down to:
        self.cover = [0] * 64  # All that lies on it.
        self.run = [0] * 64  # The part of that which could be lifted with it.

        self.trail = [0] * 64  # The moves of the last act, each as 64 * target + card.
        self._read(layout)

    def _read(self, layout: bytes) -> None:
        self.placed = self.built = self.crossed = self.feet = self.ends = 0
        column = last = 0
        for card in layout:
            if not card:
                column = last = 0
                continue
            self.beneath[card], self.under[card] = last, column
            if not last:
                self._put(card, TO_EMPTY_COLUMN)
            elif native.bit(card) & self.taken_by(native.bit(last)):
                self._put(card, last)
            else:
                self.placed |= native.bit(card)
                self.ends ^= native.bit(card) | native.bit(last)
            column |= native.bit(card)
            last = card
        self.parked = self.left ^ (self.placed | self.built | self.feet)
        self.trail_length = self.cost = 0

    def load(self, first: int, second: int, third: int) -> None:
        """Take up the position that `pack` made these words from."""
        self.built = third
        self.crossed = first & third
        self.feet = first & second
        self.placed = second ^ self.feet
        self.parked = first & ~(second | third)
        self.left = first | second | third
        covered = self._beneath_built(self.built)
        rest = self.placed
        while rest:
            covered |= native.bit(self.beneath[native.lowest(rest)])
            rest &= rest - 1
        self.ends = self.left & ~(self.parked | covered)

    def pack(self) -> None:
        self.first = self.parked | self.feet | self.crossed
        self.second = self.placed | self.feet
        self.third = self.built

    def taken_by(self, cards: int) -> int:
        """The cards that may lie on any of these."""
        if self.by_colour:
            cards = _in_next_lane(cards) | _in_far_lane(cards)
        return cards << 1

    def lies_on(self, card: int) -> int:
        """The card under one in a column, or 0."""
        if self.built >> card & 1:
            return self._parent(card, self.crossed >> card & 1)
        return self.beneath[card] if self.placed >> card & 1 else 0

    def _parent(self, card: int, crossed: int) -> int:
        return (card ^ 16 << crossed if self.by_colour else card) - 1

    def _beneath_built(self, cards: int) -> int:
        if self.by_colour:
            cards = _in_next_lane(cards & ~self.crossed) | _in_far_lane(cards & self.crossed)
        return cards >> 1

    def _safe(self) -> int:
        """The cards that can go home next, and that no shortest win needs in a column.

        A card may be needed while a lower one that could lie on it is in play. But that one can go
        home instead if it is due, and if whatever could lie on it in turn is due or home.
        """
        left = self.left
        due = left & ~(left >> 1)
        if not self.by_colour:
            return due
        others = _in_next_lane(left) | _in_far_lane(left)
        twins = _in_next_lane(_in_far_lane(left))
        return due & ~(others >> 1 & (others >> 2 | twins >> 3))

    def find_acts(self) -> None:
        """List the acts from the position at hand, and keep that position for `make`."""
        self.was_placed, self.was_built, self.was_crossed = self.placed, self.built, self.crossed
        self.was_feet, self.was_parked = self.feet, self.parked
        self.was_ends, self.was_left = self.ends, self.left
        self.free = CELLS - native.count(self.parked)
        self.acts = self.targets = self.sources = self.removable_feet = 0
        safe, rest = self._safe(), self.ends
        while rest:
            self._dig(native.lowest(rest), safe)
            rest &= rest - 1

        rest = self.parked
        while rest:
            self.cover[native.lowest(rest)] = self.run[native.lowest(rest)] = 0
            rest &= rest - 1
        self.sources |= self.parked

        # The likelier kinds come first, since a search may stop at the first good act.
        rest = self.sources & self.taken_by(self.targets)
        while rest:
            self._list_builds(native.lowest(rest))
            rest &= rest - 1
        rest = self.left & ~(self.left >> 1) & (self.targets | self.parked)
        while rest:
            self._list(native.lowest(rest), TO_HOME, self.cover[native.lowest(rest)])
            rest &= rest - 1
        has_empty_column = native.count(self.feet) < self.columns
        rest = self.sources & self.fills_empty_column & ~self.feet
        while rest and (has_empty_column or self.removable_feet):
            self._list_fills(native.lowest(rest), has_empty_column)
            rest &= rest - 1

    def _dig(self, card: int, safe: int) -> None:
        """Note what the cells can bare in the column that ends in this card."""
        cover = run = depth = lifted = 0
        while card and depth - lifted <= self.free:
            if safe >> card & 1:
                if depth <= self.free:
                    self._list(card, TO_HOME, cover)
                return
            self.cover[card], self.run[card] = cover, run
            self.sources |= native.bit(card)
            if depth <= self.free:
                self.targets |= native.bit(card)
            if depth < self.free:
                self.moved |= native.bit(card)
                self.removable_feet |= native.bit(card) & self.feet
            cover |= native.bit(card)
            depth += 1
            if self.lifts_runs and self.built >> card & 1:
                run, lifted = run | native.bit(card), lifted + 1
            else:
                run = lifted = 0
            card = self.lies_on(card)

    def _list_builds(self, card: int) -> None:
        for crossed in range(1 + self.by_colour):
            target = self._parent(card, crossed)
            in_the_way = self.cover[card] | native.bit(self.lies_on(card))
            if (self.targets & ~in_the_way) >> target & 1:
                self._list_landings(card, target, self.cover[target])

    def _list_fills(self, card: int, has_empty_column: bool) -> None:
        if has_empty_column:
            self._list_landings(card, TO_EMPTY_COLUMN, 0)
            return
        rest = self.removable_feet
        while rest:
            foot = native.lowest(rest)
            rest &= rest - 1
            self._list_landings(card, TO_EMPTY_COLUMN, self.cover[foot] | native.bit(foot))

    def _list_landings(self, card: int, target: int, parks: int) -> None:
        """If a run can be lifted, parking its last cards first may save them a move."""
        run = 0 if parks >> card & 1 else self.run[card]
        parks |= self.cover[card] ^ run
        while native.count(parks) <= self.free:
            self._list(card, target, parks)
            if not run or self.builds:
                return
            parks |= run & ~self._beneath_built(run)
            run &= ~parks

    def _list(self, card: int, target: int, parks: int) -> None:
        self.act_move[self.acts] = 64 * target + card
        self.act_parks[self.acts] = parks
        self.acts += 1

    def make(self, act: int) -> None:
        """Make one of the listed acts. `cost` is then its card moves, apart from those home."""
        self.placed, self.built, self.crossed = self.was_placed, self.was_built, self.was_crossed
        self.feet, self.parked = self.was_feet, self.was_parked
        self.ends, self.left = self.was_ends, self.was_left
        card, target, parks = self.act_move[act] % 64, self.act_move[act] // 64, self.act_parks[act]
        carried = self.run[card] & ~parks if target != TO_HOME else 0
        self.cost = native.count(parks | carried) + (target != TO_HOME)
        self.moved |= carried
        self.trail_length = 0
        while parks:
            ready = parks & self.ends
            # The card's own cover goes last, so that a run's moves stay together.
            end = native.lowest(ready & ~self.cover[card] or ready)
            self._move(end, TO_CELL)
            parks ^= native.bit(end)
        self._move(card, target)
        if carried:
            self.ends ^= native.bit(card)
        self.settle()

    def settle(self) -> None:
        """Make the moves that need no thought."""
        while going := self._safe() & (self.ends | self.parked):
            self._move(native.lowest(going), TO_HOME)
        while self.builds and (going := self.parked & self.taken_by(self.ends)):
            card = native.lowest(going)
            self._move(card, self._parent(card, ~self.ends >> self._parent(card, 0) & 1))
            self.cost += 1
        self.pack()

    def _move(self, card: int, target: int) -> None:
        self.trail[self.trail_length] = 64 * target + card
        self.trail_length += 1
        self.moved |= native.bit(card)
        self._take(card)
        if target == TO_HOME:
            self.left ^= native.bit(card)
        elif target == TO_CELL:
            self.parked |= native.bit(card)
        else:
            self._put(card, target)

    def _take(self, card: int) -> None:
        others = CARDS ^ native.bit(card)
        self.ends = (self.ends | native.bit(self.lies_on(card))) & others
        self.placed &= others
        self.built &= others
        self.crossed &= others
        self.feet &= others
        self.parked &= others

    def _put(self, card: int, target: int) -> None:
        self.ends |= native.bit(card)
        if target == TO_EMPTY_COLUMN:
            self.feet |= native.bit(card)
            return
        self.ends ^= native.bit(target)
        self.built |= native.bit(card)
        if target != self._parent(card, 0):
            self.crossed |= native.bit(card)
