"""The search for any win. Cython compiles it with the types in search.pxd; it also runs as it is.

Each column is cut into blocks, its longest same-suit runs. The one act that cannot be taken back
is lifting a block off what it lay on, so a state is two of the sets of card_sets.py:

    placed  the cards of the blocks that have not been lifted
    ends    the last placed card of each column, and the seat of each King that has a column

A card that is not placed is home if no lower one of its suit is placed. Otherwise it is loose: it
hangs from an end if an unbroken run of loose cards leads down to it from there, and is parked in a
cell if not.

docs/architecture.md says why the acts tried here are enough.
"""

from array import array

from . import card_sets, native
from .card_sets import CARDS, KINGS, SEATS

SPARE_BIT = 0x8000
GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15

COLUMNS = 10
SCORES = 1024
FIRST_ROOM = 1024
MOST_CHILDREN = 128


def _waiting_seats(placed: int, ends: int) -> int:
    """The seats of the Kings that are parked."""
    return (card_sets.and_higher(placed) & ~placed & KINGS) >> 1 & ~ends


class VerdictSearch:
    """One best-first search from a layout, with so many cells. Not for sharing between threads."""

    def __init__(self, layout: bytes, cells: int) -> None:
        self.cells = cells
        # By the bit number of a placed card:
        self.head = [0] * 64  # The highest card of its block.
        self.size = [0] * 64  # How many cards its block has.
        self.beneath = [0] * 64  # The end that lifting its block bares, or 0 for an empty column.
        self.unplaces = [0] * 64  # The cards that are then no longer placed.
        self.pile = [0] * 64  # The card and all that lay on top of it.
        self.heads = 0
        self.tails = 0  # The other cards of the blocks.
        self.blockers = 0  # The heads that lie above a lower card of their suit.

        # States are numbered from 1 as they are found, so that 0 can mean none.
        self.states = self.current = self.winner = self.room = 0
        self.queue = [0] * 1024  # For each score, the newest state that is still to be expanded.
        self.best = SCORES
        self.loose = 0  # The loose cards of the current state.
        self._make_room(FIRST_ROOM)
        self._read(layout)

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

        An act parks a column down to one card, lifts another card with all that is on it, and
        leaves a set of seats taken. The cards are bit numbers, 0 for none.
        """
        acts = []
        state = self.winner
        while state:
            parks, lifts = divmod(self.links[3 * state + 2], 64)
            acts.append((parks, lifts, self.words[2 * state + 1] & SEATS))
            state = self.links[3 * state + 1]
        acts.reverse()
        return acts

    def _read(self, layout: bytes) -> None:
        placed = ends = start = 0
        for stop in range(len(layout)):
            if not layout[stop]:
                ends |= self._read_column(layout, start, stop)
                start = stop + 1
        for card in range(64):
            placed |= self.unplaces[card]
        self._offer(placed, ends, 0, 0)

    def _read_column(self, layout: bytes, start: int, stop: int) -> int:
        """Fill in the tables for one column, and return its end."""
        pile = beneath = foot = 0
        for index in range(stop - 1, start - 1, -1):
            pile |= native.bit(layout[index])
            self.pile[layout[index]] = pile
        head = layout[start]
        for index in range(start, stop):
            end = layout[index]
            if layout[index + 1] == end + 1:
                continue
            block = native.bit(end + 1) - native.bit(head)
            if not beneath and block & KINGS:
                # A King's run at the foot can leave and come back, so once bare it is not placed.
                foot, beneath = block, native.bit(head - 1)
            else:
                for card in range(head, end + 1):
                    self.head[card], self.size[card] = head, end + 1 - head
                    self.beneath[card], self.unplaces[card] = beneath, block | foot
                self.heads |= native.bit(head)
                self.tails |= block ^ native.bit(head)
                self.blockers |= native.bit(head) & card_sets.and_higher(pile & ~self.pile[head])
                foot, beneath = 0, native.bit(end)
            head = layout[index + 1]
        return beneath

    def _explore(self, limit: int) -> None:
        """Expand the most promising states until there is an answer, or no room for more."""
        limit = min(limit, self.room - MOST_CHILDREN)
        while not self.winner:
            while self.best < SCORES and not self.queue[self.best]:
                self.best += 1
            if self.best == SCORES or self.states >= limit:
                return
            state = self.current = self.queue[self.best]
            self.queue[self.best] = self.links[3 * state]
            self._expand(self.words[2 * state], self.words[2 * state + 1])

    def _expand(self, placed: int, ends: int) -> None:
        loose = self.loose = card_sets.and_higher(placed) & CARDS & ~placed
        hanging = card_sets.hanging(loose, ends)
        free = self.cells - native.count(loose ^ hanging)
        targets = ends & CARDS | hanging
        if native.count(ends) < COLUMNS:
            targets |= SEATS
        rest = ends if not targets & SEATS else ends & CARDS
        while rest:
            end = native.lowest(rest)
            rest &= rest - 1
            hanging = card_sets.hanging(loose, native.bit(end))
            others = targets & ~(hanging | native.bit(end))
            if native.bit(end) & SEATS:
                self._unseat(placed, ends, others, free - native.count(hanging), end)
            else:
                self._dig(placed, ends, others, free - native.count(hanging), end)

    def _dig(self, placed: int, ends: int, targets: int, free: int, end: int) -> None:
        """Park one column's blocks, from `end` down, until one lands or its parking gains."""
        while self.size[end] <= free + 1:
            head, beneath = self.head[end], self.beneath[end]
            free -= self.size[end]
            placed ^= self.unplaces[end]
            ends ^= native.bit(end) | beneath
            if native.bit(head - 1) & targets:
                self._offer(placed, ends, 0, head)
            elif free < 0:
                pass
            elif beneath << 1 & placed:
                # The bared card is of no use until the card that goes on it is brought.
                end = native.lowest(beneath)
                if not self.pile[end + 1] & beneath:
                    self._fetch(placed, ends, targets, free, head, beneath << 1)
                continue
            elif beneath or _waiting_seats(placed, ends):
                self._offer(placed, ends, head, 0)
            elif not targets & SEATS:
                self._fetch(placed, ends, targets | SEATS, free, head, KINGS)
            return

    def _unseat(self, placed: int, ends: int, targets: int, free: int, seat: int) -> None:
        """Park the run of the King at `seat`, to give its column to another King."""
        if free < 0:
            return
        waiting = _waiting_seats(placed, ends)
        ends ^= native.bit(seat)
        while waiting:
            self._offer(placed, ends | native.bit(native.lowest(waiting)), seat + 1, 0)
            waiting &= waiting - 1
        self._fetch(placed, ends, targets | SEATS, free, seat + 1, KINGS)

    def _fetch(
        self, placed: int, ends: int, targets: int, free: int, parked: int, wanted: int
    ) -> None:
        """Land each of the `wanted` cards that is within reach, on the place just made for it."""
        wanted &= placed & self.heads
        while wanted:
            head = native.lowest(wanted)
            wanted &= wanted - 1
            pile = self.pile[head] & placed
            moving = pile | card_sets.hanging(self.loose, pile & ends)
            if native.count(moving) > free + 1:
                continue
            # If a block on the way can land, or bares a card of use, that is an act of its own.
            if (targets & ~moving) << 1 & pile & ~native.bit(head) or (pile & ~ends) << 1 & ~placed:
                continue
            bared = ends & ~pile | self.beneath[head] | native.bit(head - 1) & SEATS
            self._offer(placed & ~(pile | self.unplaces[head]), bared, parked, head)

    def _offer(self, placed: int, ends: int, parks: int, lifts: int) -> None:
        """Make the moves that need no thought, and queue the state if it is new and not lost."""
        not_home = card_sets.and_higher(placed)
        while due := not_home & ~(not_home >> 1) & ends:
            end = native.lowest(due)
            placed ^= self.unplaces[end]
            ends ^= native.bit(end) | self.beneath[end]
            not_home = card_sets.and_higher(placed)
        ends &= not_home
        loose = not_home & CARDS & ~placed
        waiting = (loose & KINGS) >> 1 & ~ends
        while waiting and native.count(ends) < COLUMNS:
            ends |= native.bit(native.lowest(waiting))
            waiting &= waiting - 1

        score = self._score(placed, ends, loose)
        if score == SCORES or not self._remember(ends):
            return
        state = self.states = self.states + 1
        self.words[2 * state] = placed
        self.words[2 * state + 1] = ends
        self.links[3 * state] = self.queue[score]
        self.links[3 * state + 1] = self.current
        self.links[3 * state + 2] = 64 * parks + lifts
        self.queue[score] = state
        self.best = min(self.best, score)
        if not placed:
            self.winner = state

    def _score(self, placed: int, ends: int, loose: int) -> int:
        """Lower is more promising, and `SCORES` is lost. The weights only affect the speed."""
        seated = card_sets.hanging(loose, ends & SEATS)
        score = 4 * native.count(placed) + 3 * native.count(loose ^ seated)
        if native.count(loose ^ card_sets.hanging(loose, ends)) == self.cells:
            score += 16
        # A blocker has to be lifted, and the cards that follow it down must all be in cells then.
        followers = loose | self.tails
        burdened = self.blockers & placed & followers >> 1 & followers >> 2
        length = 2
        while burdened:
            if length > self.cells:
                return SCORES
            score += 10 * native.count(burdened)
            length += 1
            burdened &= followers >> length
        return score

    def _remember(self, ends: int) -> bool:
        """Note a state, which its ends identify, in an open hash table. False if it was there."""
        key = ends | SPARE_BIT
        last = 2 * self.room - 1
        slot = (key ^ key >> 29) * GOLDEN_RATIO >> 32 & last
        while self.seen[slot]:
            if self.seen[slot] == key:
                return False
            slot = slot + 1 & last
        self.seen[slot] = key
        return True

    def _make_room(self, room: int) -> None:
        """Flat arrays hold a state in 44 bytes, whether or not this file is compiled."""
        words = array("Q", [0]) * (2 * room)  # For each state: placed, ends.
        links = array("I", [0]) * (3 * room)  # The next in its queue, its parent, its act.
        if self.room:
            memoryview(words)[: 2 * self.room] = self.words
            memoryview(links)[: 3 * self.room] = self.links
        self.words: array[int] = words
        self.links: array[int] = links
        self.seen = array("Q", [0]) * (2 * room)
        self.room = room
        for state in range(1, self.states + 1):
            self._remember(self.words[2 * state + 1])
