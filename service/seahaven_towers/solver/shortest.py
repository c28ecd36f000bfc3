"""The search for the fewest card moves: A*. Compiled with shortest.pxd; it also runs as it is.

Each card goes home once, as soon as it can, so only the other moves count here. A head is a card
that does not lie on the next higher one, or on its seat. A state is two card sets:

    ends   the last head of each column that still has one
    cells  the cards in the cells

The ends, and all that is beneath them, are placed. Any other card is home if no lower one of its
suit is placed, and else in a cell, or else it hangs from the next higher card or from its seat.

docs/architecture.md says why the acts tried here are enough, and why no bound is too high.
"""

from array import array

from . import card_sets, native
from .arrays import widened
from .card_sets import CARDS, KINGS

GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15

COLUMNS = 10
NEVER = 1024
"""More moves than any way takes."""
FIRST_ROOM = 1024
MOST_CHILDREN = 128
MOST_CONFLICTS = 64


class ParSearch:
    """Searches from any positions of one game, each with what the earlier ones have learned.

    It is made with the game's first layout and so many cells. Not for sharing between threads.
    """

    def __init__(self, layout: bytes, cells: int) -> None:
        self.capacity = cells
        # By the bit number of a head:
        self.under = [0] * 64  # All the cards beneath it.
        self.beneath = [0] * 64  # The next head down, or 0.
        self.bares = [0] * 64  # The cards between the two.
        self.heads = 0
        self.blockers = 0  # The heads that lie above a lower card of their suit.
        self.conflict = [0] * 64  # Pairs of heads, each above a lower card of the other's suit.
        self.conflicts = 0
        self._read(layout)
        self._find_conflicts()

        # By the number of a state, from 1:
        self.ends, self.cells = array("Q", [0]), array("Q", [0])
        self.bound = array("H", [0])  # It takes at least this many moves to win from there,
        self.proved = array("B", [0])  # and no more, if this is set.
        self.cost = array("H", [0])  # The fewest moves that have reached it in this run,
        self.parent, self.act = array("I", [0]), array("H", [0])  # and the last act among them.
        self.onward: dict[int, tuple[int, int]] = {}  # If proved: the best act, and its state.
        self.known = 0

        # A state gets an entry in the queue each time that a shorter way reaches it.
        self.queued, self.behind = array("I", [0]), array("I", [0])
        self.cover = [0] * 64  # While a state is expanded: what lies on each card within reach.
        self.room = 0

    def run(self, layout: bytes, limit: int) -> int | None:
        """The fewest moves that win, those home aside. None unless `limit` states prove it."""
        self.queue = [0] * 1024  # For each sum of cost and bound, the newest entry.
        self.level = 0  # No win takes fewer moves than this,
        self.shortest = NEVER  # and one takes this many, by way of `self.joins`.
        self.states = self.current = self.joins = 0
        self._read(layout)
        self._make_room()
        self._offer(self.placed_now, self.ends_now, self.cells_now, 0, 0)
        self.start = self.queued[1]

        # A short search takes less time than getting the lock back can.
        self._explore(min(limit, FIRST_ROOM))
        while self.level < self.shortest and self.states < limit:
            self._make_room()
            thread = native.release_gil()
            self._explore(limit)
            native.acquire_gil(thread)
        self._learn()
        return self.shortest if self.level == self.shortest < NEVER else None

    def path(self) -> list[tuple[int, int]]:
        """The acts that win, after a run that gave a figure.

        An act parks what is on one card, and lands another on it. For a King to land, the first is
        parked too. The cards are bit numbers, 0 for none.
        """
        acts = []
        state = self.start
        while state in self.onward:
            act, state = self.onward[state]
            acts.append(divmod(act, 64))
        return acts

    def _read(self, layout: bytes) -> None:
        """Make a layout the state at hand. Its heads are the same in every position of the game."""
        self.placed_now = self.ends_now = laid = 0
        column = run = end = last = 0
        for card in layout:
            if not card:
                self.ends_now |= end
                laid |= column
                column = run = end = last = 0
                continue
            if card == last + 1 if last else native.bit(card) & KINGS:
                run |= native.bit(card)
            else:
                self.under[card], self.beneath[card], self.bares[card] = column, end, run
                run, end = 0, native.bit(card)
                self.heads |= end
                self.blockers |= end & card_sets.and_higher(column)
                self.placed_now |= end | column
            column |= native.bit(card)
            last = card
        self.cells_now = CARDS & ~laid

    def _find_conflicts(self) -> None:
        """Those with the fewest rivals come first, which lets the bound count more of them."""
        pairs, rivals = [], [0] * 64
        heads = self.heads & ~self.blockers
        for head in range(64):
            others = heads & card_sets.and_higher(self.under[head]) if heads >> head & 1 else 0
            while others:
                other = native.lowest(others)
                if card_sets.and_higher(self.under[other]) >> head & 1:
                    rivals[head] += 1
                    if other < head:
                        pairs.append((head, other))
                others &= others - 1
        ranked = sorted([(rivals[head] + rivals[other], head, other) for head, other in pairs])
        for _, head, other in ranked[:MOST_CONFLICTS]:
            self.conflict[self.conflicts] = native.bit(head) | native.bit(other)
            self.conflicts += 1

    def _explore(self, limit: int) -> None:
        """Expand states, level by level, until there is an answer or no room for more."""
        while self.level < self.shortest:
            entry = self.queue[self.level]
            if not entry:
                self.level += 1
                continue
            if self.states >= limit or self._is_full():
                return
            self.queue[self.level] = self.behind[entry]
            state = self.queued[entry]
            if self.cost[state] + self.bound[state] == self.level:  # Else a newer entry did it.
                self._expand(state)

    def _expand(self, state: int) -> None:
        self.current = state
        ends = placed = rest = self.ends_now = self.ends[state]
        while rest:
            placed |= self.under[native.lowest(rest)]
            rest &= rest - 1
        self.placed_now, self.cells_now = placed, self.cells[state]
        not_home = card_sets.and_higher(placed)
        hanging = not_home & CARDS & ~(placed | self.cells_now)
        self.due = not_home & ~(not_home >> 1)
        self.free = self.capacity - native.count(self.cells_now)

        self.targets = self.sources = self.feet = 0
        rest = ends | hanging & KINGS
        room_for_a_king = native.count(rest) < COLUMNS
        while rest:
            end = rest & ~(rest - 1)
            self._dig(end | card_sets.hanging(hanging, end))
            rest ^= end

        rest = self.targets & (self.sources | self.cells_now) >> 1
        while rest:
            target = native.lowest(rest)
            self._land(target + 1, target, self.cover[target])
            rest &= rest - 1
        rest = KINGS & (self.sources | self.cells_now)
        while rest:
            self._seat(native.lowest(rest), room_for_a_king)
            rest &= rest - 1

    def _dig(self, block: int) -> None:
        """Note what the cells can bare in the column that ends in this run of cards."""
        cover = 0
        while True:
            last = block & ~(block >> 1)
            if last & self.due:
                self._act(cover, 0, native.lowest(last))
                return
            self.targets |= last
            self.cover[native.lowest(last)] = cover

            head = native.lowest(block)
            cover |= block
            spare = self.free - native.count(cover)
            if spare < -1:
                return
            self.cover[head] = cover ^ native.bit(head)
            self.sources |= native.bit(head) & self.heads & self.placed_now
            if spare < 0:
                return
            block = self.beneath[head] | self.bares[head]
            if not block or not native.bit(head) & self.placed_now:
                self.feet |= native.bit(head)
                return

    def _seat(self, king: int, room_for_it: bool) -> None:
        if room_for_it:
            self._land(king, 0, 0)
            return
        rest = self.feet
        while rest:
            foot = native.lowest(rest)
            self._land(king, foot, self.cover[foot] | native.bit(foot))
            rest &= rest - 1

    def _land(self, card: int, target: int, parked: int) -> None:
        """Bring a card to a place that is ready once `parked` have gone, if the cells allow."""
        if not native.bit(card) & (self.cells_now | parked):
            if not native.bit(card) & KINGS and self.cover[card] & native.bit(target):
                return
            parked |= self.cover[card]
            if native.count(parked) > self.free:
                return
        self._act(parked, card, target)

    def _act(self, parked: int, lands: int, target: int) -> None:
        landing = native.bit(lands) & CARDS
        cells = (self.cells_now | parked) & ~landing
        cost = self.cost[self.current] + native.count(parked) + (lands > 0)
        placed, ends = self.placed_now, self.ends_now
        lifted = (parked | landing) & placed & self.heads
        while lifted:
            head = native.lowest(lifted)
            placed ^= native.bit(head) | self.bares[head]
            ends ^= native.bit(head) | self.beneath[head]
            lifted &= lifted - 1
        self._offer(placed, ends, cells, cost, 64 * target + lands)

    def _offer(self, placed: int, ends: int, cells: int, cost: int, act: int) -> None:
        """Send home what can go, and queue the state unless it has been reached as cheaply."""
        not_home = card_sets.and_higher(placed)
        while due := not_home & ~(not_home >> 1) & ends:
            head = native.lowest(due)
            placed ^= native.bit(head) | self.bares[head]
            ends ^= native.bit(head) | self.beneath[head]
            not_home = card_sets.and_higher(placed)
        cells &= not_home

        slot = self._slot(ends, cells)
        state = self.seen[slot]
        if not state:
            state = self.seen[slot] = self.known = self.known + 1
            self.ends[state], self.cells[state], self.cost[state] = ends, cells, NEVER
            self.bound[state] = self._bound(placed, not_home & CARDS & ~cells)
            self.proved[state] = not placed
        if cost >= self.cost[state]:
            return
        level = min(max(cost + self.bound[state], self.level), NEVER - 1)
        self.cost[state], self.bound[state] = cost, level - cost
        self.parent[state], self.act[state] = self.current, act
        entry = self.states = self.states + 1
        self.queued[entry], self.behind[entry] = state, self.queue[level]
        self.queue[level] = entry
        if self.proved[state] and level < self.shortest:
            self.shortest, self.joins = level, state

    def _bound(self, placed: int, in_columns: int) -> int:
        """Each blocker must move with all its run, and so must one head of each conflict."""
        heads = placed & self.heads
        followers = in_columns ^ heads
        blockers = heads & self.blockers
        moves = native.count(blockers | card_sets.hanging(followers, blockers))
        # A head can be charged for one conflict, or for two if a follower has to move with it.
        once = heads ^ blockers
        twice = once & followers >> 1
        for index in range(self.conflicts):
            pair = self.conflict[index]
            if once & pair == pair:
                moves += 1
                once ^= pair & ~twice
                twice &= ~pair
        return moves

    def _learn(self) -> None:
        """No state can be nearer to a win than the start is, less the moves that reach it."""
        for entry in range(1, self.states + 1):
            state = self.queued[entry]
            self.bound[state] = max(self.bound[state], self.level - self.cost[state])
            self.cost[state] = NEVER
        state = self.joins if self.level == self.shortest else 0
        while parent := self.parent[state]:
            self.proved[parent] = True
            self.onward[parent] = self.act[state], state
            state = parent

    def _slot(self, ends: int, cells: int) -> int:
        """Where a state is in the open hash table, or would go."""
        mixed = ends + (cells << 1)
        last = 2 * self.room - 1
        slot = (mixed ^ mixed >> 29) * GOLDEN_RATIO >> 32 & last
        while state := self.seen[slot]:
            if self.ends[state] == ends and self.cells[state] == cells:
                break
            slot = slot + 1 & last
        return slot

    def _is_full(self) -> bool:
        return max(self.states, self.known) + MOST_CHILDREN >= self.room

    def _make_room(self) -> None:
        """Flat arrays hold a state in 43 bytes, whether or not this file is compiled."""
        if not self._is_full():
            return
        room = self.room = max(2 * self.room, FIRST_ROOM)
        self.ends = widened(self.ends, "Q", room)
        self.cells = widened(self.cells, "Q", room)
        self.bound = widened(self.bound, "H", room)
        self.proved = widened(self.proved, "B", room)
        self.cost = widened(self.cost, "H", room)
        self.parent = widened(self.parent, "I", room)
        self.act = widened(self.act, "H", room)
        self.queued = widened(self.queued, "I", room)
        self.behind = widened(self.behind, "I", room)
        self.seen = array("I", [0]) * (2 * room)
        for state in range(1, self.known + 1):
            self.seen[self._slot(self.ends[state], self.cells[state])] = state
