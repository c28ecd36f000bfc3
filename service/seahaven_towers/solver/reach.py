"""Covers every position that play can reach. Cython compiles it with the types in reach.pxd.

The search for a win prunes, so it cannot say which cards never move. Here a state is two of the
sets of card_sets.py:

    placed  the cards that lie where they began, on anything but their natural place
    parked  the cards in cells

A card that is neither is home if no lower one of its suit is placed. Otherwise it lies in its
natural place: on the next higher card, or as a King at the foot of a column.

A move between a cell and the next higher card can be taken back. So only the state with every such
card built is kept, and a step from it parks a card's whole run and then moves the card.
"""

from array import array

from . import card_sets, native
from .card_sets import CARDS, KINGS

GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15

COLUMNS = 10
FIRST_ROOM = 1024
MOST_CHILDREN = 64


class ReachSearch:
    """One breadth-first search from a layout, with so many cells."""

    def __init__(self, layout: bytes, cells: int) -> None:
        self.cells = cells
        self.beneath = [0] * 64  # By a card's bit number, the card that it began on.
        self.feet = 0  # The cards that began at the foot of a column.
        self.natural = 0  # Those that began in their natural place.
        self.moved = 0  # Those that some line moves, or gets home.
        self.home = 0  # Those that some line gets home.
        self.fewest_left = 52
        self.states = self.expanded = self.room = 0
        self._make_room(FIRST_ROOM)
        self._read(layout)

    def run(self, limit: int) -> bool:
        """Whether `limit` states were enough to visit them all."""
        self._explore(limit)
        while self.expanded < self.states < limit:
            self._make_room(2 * self.room)
            thread = native.release_gil()  # As in search.py, only once the search is long.
            self._explore(limit)
            native.acquire_gil(thread)
        return self.expanded == self.states

    def _explore(self, limit: int) -> None:
        while self.expanded < self.states < min(limit, self.room - MOST_CHILDREN):
            self.expanded += 1
            self._expand(self.words[2 * self.expanded], self.words[2 * self.expanded + 1])

    def _read(self, layout: bytes) -> None:
        placed = under = 0
        for index in range(len(layout)):
            card = native.bit(layout[index]) & CARDS
            self.beneath[layout[index]] = under
            if not under:
                self.feet |= card
            if card == under << 1 or (card & KINGS and not under):
                self.natural |= card
            placed |= card
            under = card
        self._offer(placed, CARDS & ~placed)

    def _ends(self, placed: int) -> int:
        """The placed cards that no placed card lies on."""
        covered, rest = 0, placed & ~self.feet
        while rest:
            covered |= self.beneath[native.lowest(rest)]
            rest &= rest - 1
        return placed & ~covered

    def _expand(self, placed: int, parked: int) -> None:
        lying = card_sets.and_higher(placed) & CARDS & ~(placed | parked)
        ends, free = self._ends(placed), self.cells - native.count(parked)
        wanted = (ends | lying) << 1
        if native.count(placed & self.feet) + native.count(lying & KINGS) < COLUMNS:
            wanted |= KINGS
        cards = ends | lying & KINGS | parked & wanted
        while cards:
            card = native.bit(native.lowest(cards))
            cards ^= card
            run = 0 if card & parked else card_sets.hanging(lying, card)
            parking = run | card & ~parked
            while native.count(parking) > free:
                parking &= parking - 1
            self.moved |= parking
            if card & parking:
                self._offer(placed & ~card, parked | parking)
            elif card & wanted & ~lying and parking == run:
                self.moved |= card
                self._offer(placed & ~card, parked & ~card | run)

    def _offer(self, placed: int, parked: int) -> None:
        """Send home what can go, build what can be built, and queue the state if it is new."""
        while True:
            left = card_sets.and_higher(placed)
            settled = self._ends(placed) & (self.natural | left & ~(left >> 1))
            if not settled:
                break
            placed ^= settled
        self.home |= CARDS & ~left
        self.moved |= self.home
        self.fewest_left = min(self.fewest_left, native.count(left & CARDS))
        parked &= left
        bases = self._ends(placed) | left & KINGS & ~(placed | parked)
        built = card_sets.hanging(left & CARDS & ~placed, bases)
        self.moved |= parked & built
        parked &= ~built
        slot = self._slot(placed, parked)
        if not self.seen[slot]:
            self.states += 1
            self.seen[slot] = self.states
            self.words[2 * self.states] = placed
            self.words[2 * self.states + 1] = parked

    def _slot(self, placed: int, parked: int) -> int:
        """Where a state's number is in an open hash table, or would go."""
        key = (placed ^ placed >> 29) * GOLDEN_RATIO + parked
        last = 2 * self.room - 1
        slot = (key ^ key >> 31) * GOLDEN_RATIO >> 32 & last
        while state := self.seen[slot]:
            if self.words[2 * state] == placed and self.words[2 * state + 1] == parked:
                break
            slot = slot + 1 & last
        return slot

    def _make_room(self, room: int) -> None:
        words = array("Q", [0]) * (2 * room)
        if self.room:
            memoryview(words)[: 2 * self.room] = self.words
        self.words: array[int] = words
        self.seen = array("I", [0]) * (2 * room)
        self.room = room
        for state in range(1, self.states + 1):
            self.seen[self._slot(self.words[2 * state], self.words[2 * state + 1])] = state
