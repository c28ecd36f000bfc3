"""The search. Cython compiles this file with the types in search.pxd; it also runs as it is.

Each column is cut into blocks, its longest same-suit runs. The one act that cannot be taken back
is lifting a block off what it lay on, so a state is two sets of cards, each a 64-bit word:

    placed  the cards of the blocks that have not been lifted
    ends    the last placed card of each column, and the seat of each King that has a column

A suit has a lane of 16 bits: its seat, then King down to Ace. A seat thus acts as the card above
the King, and `card << 1` is the card that can go on `card`. A card that is not placed is home if
no lower one of its suit is placed. Otherwise it is loose: it hangs from an end if an unbroken run
of loose cards leads down to it from there, and is parked in a cell if not.

docs/solver.md says why the moves tried here are enough.
"""

from array import array

from . import native

SEATS = 0x0001_0001_0001_0001
KINGS = 0x0002_0002_0002_0002
CARDS = 0x3FFE_3FFE_3FFE_3FFE
LOW_12 = 0x0FFF_0FFF_0FFF_0FFF
LOW_8 = 0x00FF_00FF_00FF_00FF
GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15

OCCUPIED = 0x8000

PLACED, ENDS, ACT, LINKS, NODE = range(5)
MOST_STATES = 2**30
COLUMNS = 10
SCORES = 1024
FIRST_ROOM = 1024
MOST_CHILDREN = 128


def _not_home(placed: int) -> int:
    """Each lane filled from its seat down to its lowest placed card."""
    placed |= placed >> 1
    placed = (placed | placed >> 2) & (CARDS | SEATS)
    placed |= placed >> 4 & LOW_12
    return placed | placed >> 8 & LOW_8


def _hanging(loose: int, ends: int) -> int:
    """The loose cards that hang from `ends`. Adding one below an end carries along its run."""
    return loose & ~(loose + (ends << 1))


class Search:
    """One best-first search from a layout, with so many cells. Not for sharing between threads."""

    def __init__(self, layout: bytes, cells: int) -> None:
        self.cells = cells
        # Of each block, by the bit number of its end:
        self.size = [0] * 64
        self.target = [0] * 64  # The card or seat that it can land on.
        self.unplaces = [0] * 64  # The cards that stop being placed when it is lifted.
        self.beneath = [0] * 64  # The end that takes over, or 0 at the foot of a column.
        # Of each placed card: itself and the cards on top of it.
        self.pile = [0] * 64

        # States are numbered from 1 as they are found, so that 0 can mean none.
        self.states = self.current = self.winner = 0
        self.queue = [0] * 1024  # For each score, the newest state still to be expanded.
        self.best = SCORES
        self.room = 0
        self.nodes = array("Q")
        self._make_room(FIRST_ROOM)

        self.dealt = self.dealt_ends = start = 0
        for stop in range(len(layout)):
            if not layout[stop]:
                self._read_column(layout, start, stop)
                start = stop + 1
        self._offer(self.dealt, self.dealt_ends, 0)

    def run(self, limit: int) -> bool | None:
        """Whether the layout can be won, or None if `limit` states do not settle it."""
        self._explore(limit)
        while not self.winner and self.best < SCORES:
            if self.states >= limit:
                return None
            self._make_room(2 * self.room)
            # Not before now: a short search takes less time than getting the lock back can.
            thread = native.release_gil()
            self._explore(limit)
            native.acquire_gil(thread)
        return self.winner != 0

    def path(self) -> list[tuple[int, int, int]]:
        """The acts that win, beginning with one that only settles the start.

        An act gives up a set of seats, lifts a column's blocks down to the one whose end has a
        given bit number (0 for none), and leaves a set of seats taken.
        """
        acts = []
        node = self.winner
        while node:
            act = self.nodes[NODE * node + ACT]
            unseated = native.bit(act >> 8) >> 1 & SEATS
            acts.append((unseated, act & 0xFF, self.nodes[NODE * node + ENDS] & SEATS))
            node = self.nodes[NODE * node + LINKS] >> 32
        acts.reverse()
        return acts

    def _read_column(self, layout: bytes, start: int, stop: int) -> None:
        beneath = foot = pile = 0
        for index in range(stop - 1, start - 1, -1):
            pile |= native.bit(layout[index])
            self.pile[layout[index]] = pile
        head = start
        for index in range(start, stop):
            end = layout[index]
            if layout[index + 1] == end + 1:
                continue
            block = (native.bit(end) << 1) - native.bit(layout[head])
            if head == start and block & KINGS:
                # A King's run at the foot can leave and come back, so once bare it is not placed.
                foot, beneath = block, (block & KINGS) >> 1
            else:
                self.size[end] = index + 1 - head
                self.target[end] = native.bit(layout[head] - 1)
                self.unplaces[end] = block | foot
                self.beneath[end] = beneath
                self.dealt |= block | foot
                foot, beneath = 0, native.bit(end)
            head = index + 1
        self.dealt_ends |= beneath

    def _explore(self, limit: int) -> None:
        """Expand the most promising states until there is an answer, or no room for more."""
        limit = min(limit, self.room - MOST_CHILDREN)
        while not self.winner:
            while self.best < SCORES and not self.queue[self.best]:
                self.best += 1
            if self.best == SCORES or self.states >= limit:
                return
            node = self.current = self.queue[self.best]
            self.queue[self.best] = self.nodes[NODE * node + LINKS] & 0x7FFF_FFFF
            self._expand(self.nodes[NODE * node + PLACED], self.nodes[NODE * node + ENDS])

    def _expand(self, placed: int, ends: int) -> None:
        loose = _not_home(placed) & CARDS & ~placed
        hanging = _hanging(loose, ends)
        free = self.cells - native.count(loose ^ hanging)
        targets = ends & CARDS | hanging
        if native.count(ends) < COLUMNS:
            targets |= SEATS
        rest = ends & CARDS
        while rest:
            self._dig(placed, ends, loose, targets, free, native.lowest(rest))
            rest &= rest - 1
        if not targets & SEATS:
            rest = ends & SEATS
            while rest:
                self._unseat(placed, ends, loose, free, native.lowest(rest))
                rest &= rest - 1

    def _dig(self, placed: int, ends: int, loose: int, targets: int, free: int, end: int) -> None:
        """Lift one column's blocks, from `end` down, until that has gained something."""
        hanging = _hanging(loose, native.bit(end))
        targets &= ~(hanging | native.bit(end))
        free -= native.count(hanging)
        while self.size[end] <= free + 1:
            lands = self.target[end] & targets
            free -= self.size[end]
            if free < 0 and not lands:
                return
            beneath = self.beneath[end]
            placed ^= self.unplaces[end]
            ends ^= native.bit(end) | beneath
            wanted = beneath << 1 & placed
            if lands or not wanted:
                self._offer(placed, ends, end)
                return
            # The bared card is of no use yet, unless the one that goes on it is within reach.
            pile = self.pile[native.lowest(wanted)] & placed
            pile |= _hanging(loose, pile & ends)
            if native.count(pile) <= free + 1 and not pile & beneath:
                self._offer(placed, ends, end)
            end = native.lowest(beneath)

    def _unseat(self, placed: int, ends: int, loose: int, free: int, seat: int) -> None:
        """Park the run of the King at `seat`, to give its column to another King."""
        free -= native.count(_hanging(loose, native.bit(seat)))
        if free < 0:
            return
        act = seat + 1 << 8
        rest = (loose & KINGS) >> 1 & ~ends
        ends ^= native.bit(seat)
        while rest:
            self._offer(placed, ends | native.bit(native.lowest(rest)), act)
            rest &= rest - 1
        rest = placed & KINGS
        while rest:
            king = native.lowest(rest)
            rest &= rest - 1
            pile = self.pile[king] & placed
            if native.count(pile | _hanging(loose, pile & ends)) > free + 1:
                continue
            end = native.lowest(pile & ends)
            while self.target[end] != native.bit(king - 1) and self.beneath[end] & CARDS:
                end = native.lowest(self.beneath[end])
            if self.target[end] == native.bit(king - 1):
                after = ends & ~pile | self.beneath[end] | native.bit(king - 1)
                self._offer(placed & ~(pile | self.unplaces[end]), after, act | end)

    def _offer(self, placed: int, ends: int, act: int) -> None:
        """Make the moves that need no thought, and queue the state if it is new."""
        while True:
            not_home = _not_home(placed)
            due = not_home & ~(not_home >> 1)
            if not due & ends:
                break
            end = native.lowest(due & ends)
            placed ^= self.unplaces[end]
            ends ^= native.bit(end) | self.beneath[end]
        ends &= not_home
        loose = not_home & CARDS & ~placed
        waiting = (loose & KINGS) >> 1 & ~ends
        while waiting and native.count(ends) < COLUMNS:
            ends |= native.bit(native.lowest(waiting))
            waiting &= waiting - 1

        if not self._remember(ends):
            return
        node = self.states = self.states + 1
        if not placed:
            self.winner = node
        score = self._score(placed, ends, loose, due)
        self.nodes[NODE * node + PLACED] = placed
        self.nodes[NODE * node + ENDS] = ends
        self.nodes[NODE * node + ACT] = act
        self.nodes[NODE * node + LINKS] = self.current << 32 | self.queue[score]
        self.queue[score] = node
        self.best = min(self.best, score)

    def _score(self, placed: int, ends: int, loose: int, due: int) -> int:
        """Lower is more promising. This orders the search and never changes a verdict."""
        hanging = _hanging(loose, ends & CARDS)
        parked = loose & ~_hanging(loose, ends)
        covering = 0
        while due:
            covering |= self.pile[native.lowest(due)]
            due &= due - 1
        return (
            2 * native.count(placed)
            + 3 * native.count(parked)
            + native.count(hanging)
            + 2 * native.count(ends & CARDS)
            + native.count(covering & placed)
        )

    def _remember(self, ends: int) -> bool:
        """Note a state, which its ends identify, in an open hash table. False if it was there."""
        key = ends | OCCUPIED
        slot = (key ^ key >> 29) * GOLDEN_RATIO >> 32 & self.last_slot
        while self.seen[slot]:
            if self.seen[slot] == key:
                return False
            slot = slot + 1 & self.last_slot
        self.seen[slot] = key
        return True

    def _make_room(self, room: int) -> None:
        nodes = array("Q", [0]) * (NODE * room)
        memoryview(nodes)[: NODE * self.room] = self.nodes
        self.nodes, self.room = nodes, room
        self.seen = array("Q", [0]) * (2 * room)
        self.last_slot = 2 * room - 1
        for node in range(1, self.states + 1):
            self._remember(self.nodes[NODE * node + ENDS])
