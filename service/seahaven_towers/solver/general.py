"""The search for every variant. Compiled with general.pxd; it also runs as it is.

It expands a board's states best first. The estimate that orders them decides what it finds: any
win, a short one or a shortest one. If there is no win, it has seen every state.
"""

from array import array

from . import native
from .board import Board
from .estimates import Estimate

GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15

PRIORITIES = 2048
NEVER = PRIORITIES
FIRST_ROOM = 2048


def _widened(old: "array[int]", kind: str, size: int) -> "array[int]":
    new = array(kind, [0]) * size
    memoryview(new)[: len(old)] = old
    return new


class GeneralSearch:
    """One search from the position that an estimate's board holds. Not for sharing."""

    def __init__(self, estimate: Estimate) -> None:
        self.estimate = estimate
        self.board: Board = self.estimate.board
        self.never_home = self.board.left  # The cards that no state so far has at home.
        self.fewest_left = 52

        # States are numbered from 1 as they are found. A shorter way to one gives it a new number.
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
        self.states = self.current = self.winner = self.next_act = 0

        self.board.settle()
        self.opening = self._trail()
        self._offer(self.board.cost)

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
                cost = self.cost[self.current] + self.board.cost
                if self._is_at(state) and cost == self.cost[state]:
                    break
            moves[:0] = self._trail()
            state = self.current
        return self.opening + moves if self.winner else []

    def _trail(self) -> list[tuple[int, int]]:
        return [divmod(self.board.trail[index], 64) for index in range(self.board.trail_length)]

    def _explore(self, limit: int) -> bool:
        """Whether there is an answer. If not, it stops at `limit` states, and can go on later."""
        while self.winners_priority > self.best or self.next_act < self.board.acts:
            if self.next_act < self.board.acts:
                if self.states >= limit:
                    return False
                self.board.make(self.next_act)
                self.next_act += 1
                self._offer(self.cost[self.current] + self.board.cost)
            elif state := self.queue[self.best]:
                self.queue[self.best] = self.behind[state]
                if not self.estimate.is_exact or self._is_newest(state):
                    self._take_up(state)
            else:
                self.best += 1
        return True

    def _take_up(self, state: int) -> None:
        self.current, self.next_act = state, 0
        self.board.load(self.first[state], self.second[state], self.third[state])
        self.board.find_acts()

    def _offer(self, cost: int) -> None:
        """Queue the board's state, unless it is known and no shorter way to it is wanted."""
        slot = self._slot(self.board.first, self.board.second, self.board.third)
        state = self.seen[slot]
        if state and (cost >= self.cost[state] or not self.estimate.is_exact):
            return
        state = self.seen[slot] = self.states = self.states + 1
        self.first[state], self.second[state] = self.board.first, self.board.second
        self.third[state] = self.board.third
        self.cost[state], self.parent[state] = cost, self.current

        priority = min(self.estimate.priority(cost), PRIORITIES - 1)
        self.never_home &= self.board.left
        self.fewest_left = min(self.fewest_left, native.count(self.board.left))
        if not self.board.left:
            # Only a proof has to go on, until nothing that is queued could be shorter.
            self.winner = state
            self.winners_priority = priority if self.estimate.is_exact else 0
            return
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
        self.first = _widened(self.first, "Q", room)
        self.second = _widened(self.second, "Q", room)
        self.third = _widened(self.third, "Q", room)
        self.cost = _widened(self.cost, "H", room)
        self.parent = _widened(self.parent, "I", room)
        self.behind = _widened(self.behind, "I", room)
        self.seen = array("I", [0]) * (2 * room)
        for state in range(1, self.states + 1):
            self.seen[self._slot(self.first[state], self.second[state], self.third[state])] = state
