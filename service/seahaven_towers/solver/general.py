"""The search for every variant. Compiled with general.pxd; it also runs as it is.

It expands a board's states best first. The estimate that orders them decides what it finds: any
win, a short one or a shortest one. If there is no win, it has seen every state.
"""

from array import array

from . import native
from .arrays import widened
from .board import Board
from .estimates import Estimate

GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15

PRIORITIES = 4096
NEVER = PRIORITIES
FIRST_ROOM = 1024


class GeneralSearch:
    """One search from the position that an estimate's board holds. Not for sharing."""

    def __init__(self, estimate: Estimate) -> None:
        self.estimate = estimate
        self.is_proof = self.estimate.is_lower_bound  # It looks for a shortest win.
        self.board: Board = self.estimate.board
        self.never_home = self.board.left  # The cards that no state so far has at home.
        self.fewest_left = 52

        # States are numbered from 1 as they are found. A proof stores each shorter way anew.
        self.room = FIRST_ROOM
        self.first = array("Q", [0]) * FIRST_ROOM  # The three words of `Board.pack`.
        self.second = array("Q", [0]) * FIRST_ROOM
        self.third = array("Q", [0]) * FIRST_ROOM
        self.cost = array("H", [0]) * FIRST_ROOM  # The moves that reach it, those home aside.
        self.parent = array("I", [0]) * FIRST_ROOM
        self.behind = array("I", [0]) * FIRST_ROOM  # The next state in its queue.
        self.seen = array("I", [0]) * (2 * FIRST_ROOM)
        self.queue = array("I", [0]) * PRIORITIES  # For each priority, the newest state.
        self.best = self.winners_priority = NEVER
        self.states = self.current = self.winner = 0

        self.board.settle()
        self.opening = self._trail()
        slot = self._slot(self.board.first, self.board.second, self.board.third)
        self._add(slot, self.board.cost, self.estimate.priority(self.board.cost))

    def run(self, limit: int) -> bool | None:
        """Whether there is a win, or None if `limit` states do not settle it."""
        is_settled = self._explore(min(limit, self.room - 1))
        while not is_settled and self.states < limit:
            self._make_room()
            # Not before now: a short search takes less time than getting the lock back can.
            thread = native.release_gil()
            is_settled = self._explore(min(limit, self.room - 1))
            native.acquire_gil(thread)
        return self.winner != 0 if is_settled else None

    def moves(self) -> int:
        """How many card moves the win takes, apart from those home."""
        return self.cost[self.winner]

    def path(self) -> list[tuple[int, int]]:
        """The win's moves, each as a target and a card."""
        moves: list[tuple[int, int]] = []
        state = self.winner
        while self.parent[state]:
            # Finding the act again costs little, and storing it would cost memory for every state.
            self._take_up(self.parent[state])
            for act in range(self.board.acts):
                self.board.make(act)
                if self._is_at(state) and self._cost_so_far() == self.cost[state]:
                    break
            moves[:0] = self._trail()
            state = self.current
        return self.opening + moves if self.winner else []

    def _trail(self) -> list[tuple[int, int]]:
        return [divmod(self.board.trail[index], 64) for index in range(self.board.trail_length)]

    def _explore(self, limit: int) -> bool:
        """Whether there is an answer. If not, it stops at `limit` states, and can go on later."""
        while self.best < self.winners_priority:
            state = self.queue[self.best]
            if not state:
                self.best += 1
            elif self.states >= limit:
                return False
            else:
                self.queue[self.best] = self.behind[state]
                if not self.is_proof or self._is_newest(state):
                    self._expand(state, self.best, limit)
        return True

    def _expand(self, state: int, priority: int, limit: int) -> None:
        """Stop early at a child that is clearly better. The others are made if that one fails."""
        self._take_up(state)
        for act in range(self.board.acts):
            if self.best < priority - self.estimate.margin or self.states >= limit:
                self._enqueue(state, priority)
                return
            self.board.make(act)
            cost = self._cost_so_far()
            slot = self._slot(self.board.first, self.board.second, self.board.third)
            if not self.seen[slot] or (self.is_proof and cost < self.cost[self.seen[slot]]):
                # A bound on the parent's wins holds for the child's too.
                least = priority if self.is_proof else 0
                self._add(slot, cost, max(self.estimate.priority(cost), least))

    def _cost_so_far(self) -> int:
        """A search that does not count moves can go deeper than a cost is stored."""
        return min(self.cost[self.current] + self.board.cost, 0xFFFF)

    def _take_up(self, state: int) -> None:
        self.current = state
        self.board.load(self.first[state], self.second[state], self.third[state])
        self.board.find_acts()

    def _add(self, slot: int, cost: int, priority: int) -> None:
        """Store the board's position as a child of the current state."""
        state = self.seen[slot] = self.states = self.states + 1
        self.first[state], self.second[state] = self.board.first, self.board.second
        self.third[state] = self.board.third
        self.cost[state], self.parent[state] = cost, self.current
        self.never_home &= self.board.left
        self.fewest_left = min(self.fewest_left, native.count(self.board.left))
        if self.board.left:
            self._enqueue(state, min(priority, PRIORITIES - 1))
        else:
            # Only a proof has to go on, until nothing that is queued could be shorter.
            self.winner = state
            self.winners_priority = priority if self.is_proof else 0

    def _enqueue(self, state: int, priority: int) -> None:
        self.behind[state] = self.queue[priority]
        self.queue[priority] = state
        self.best = min(self.best, priority)

    def _is_newest(self, state: int) -> bool:
        slot = self._slot(self.first[state], self.second[state], self.third[state])
        return self.seen[slot] == state

    def _is_at(self, state: int) -> bool:
        return (
            self.first[state] == self.board.first
            and self.second[state] == self.board.second
            and self.third[state] == self.board.third
        )

    def _slot(self, first: int, second: int, third: int) -> int:
        """Where a state is in the open hash table, or would go."""
        mixed = ((first ^ first >> 29) * GOLDEN_RATIO + second) * GOLDEN_RATIO + third
        last = 2 * self.room - 1
        slot = (mixed ^ mixed >> 31) * GOLDEN_RATIO >> 32 & last
        while state := self.seen[slot]:
            if (
                self.first[state] == first
                and self.second[state] == second
                and self.third[state] == third
            ):
                break
            slot = slot + 1 & last
        return slot

    def _make_room(self) -> None:
        """Flat arrays hold a state in 42 bytes, whether or not this file is compiled."""
        room = self.room = 2 * self.room
        self.seen = array("I", [0])  # Frees the old table before the larger arrays are made.
        self.first = widened(self.first, "Q", room)
        self.second = widened(self.second, "Q", room)
        self.third = widened(self.third, "Q", room)
        self.cost = widened(self.cost, "H", room)
        self.parent = widened(self.parent, "I", room)
        self.behind = widened(self.behind, "I", room)
        self.seen = array("I", [0]) * (2 * room)
        for state in range(1, self.states + 1):
            self.seen[self._slot(self.first[state], self.second[state], self.third[state])] = state
