"""What orders the general search. Compiled with estimates.pxd; it also runs as it is."""

from . import card_sets, native
from .board import Board
from .card_sets import CARDS, KINGS, SEATS

GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15
MOST_CONFLICTS = 64


class Estimate:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.is_exact = False

    def priority(self, cost: int) -> int:
        return 0


class Heuristic(Estimate):
    def __init__(self, board: Board, weights) -> None:
        super().__init__(board)
        self.w = list(weights) + [0] * (40 - len(weights))
        self.burden = [0] * 64
        self.blocked = [0] * 64
        self.above = [0] * 64
        self.visits = [0] * 1024
        self.levels = [0] * 64
        self._read()

    def _read(self):
        board = self.board
        rest = board.left & ~board.parked
        while rest:
            card = native.lowest(rest)
            rest &= rest - 1
            under = board.under[card]
            self.blocked[card] = card_sets.and_higher(under)
            lowest = self.blocked[card]
            lowest = (lowest | lowest >> 16 | lowest >> 32 | lowest >> 48) & 0x3FFE
            self.above[card] = (lowest >> 1) * SEATS
            own = 0
            if board.placed >> card & 1:
                own += self.w[1]
                if board.taken_by(under) >> card & 1:
                    own += self.w[2]
                if self.above[card] >> card & 1:
                    own += self.w[3] + self.w[4] * (native.count(lowest) - card % 16) // 4
                own += (
                    self.w[5]
                    * native.count(under & ~((native.bit(card % 16 + 1) - 1) * SEATS))
                    // 2
                )
            if self.blocked[card] >> card & 1:
                own += self.w[6]
            self.levels[card] = own
        rest = board.left & ~board.parked
        while rest:
            card = native.lowest(rest)
            rest &= rest - 1
            under = board.under[card] | native.bit(card)
            while under:
                self.burden[card] += self.levels[native.lowest(under)]
                under &= under - 1
        for card in range(64):
            self.levels[card] = 0

    def priority(self, cost: int) -> int:
        left = self.board.left
        due = left & ~(left >> 1)
        soon = due >> 1 & left
        score = self.w[0] * cost + self.w[7] * native.count(left)
        blockers = over = 0
        nearest = 8
        empty = self.board.columns
        rest = self.board.ends
        while rest:
            card = native.lowest(rest)
            rest &= rest - 1
            empty -= 1
            run = native.bit(card)
            while self.board.built >> card & 1:
                card = self.board.lies_on(card)
                run |= native.bit(card)
            if self.board.feet >> card & 1:
                score += self.w[8] * (card % 16 - 1) // 4
                if card % 16 == 1:
                    score -= self.w[21]
                continue
            score += self.burden[card]
            under = self.board.under[card]
            pile = run | under
            run ^= native.bit(card)
            blockers |= run & self.blocked[card]
            over |= run & self.above[card]
            buried = under & (due | soon)
            while buried:
                card = native.lowest(buried)
                buried &= buried - 1
                depth = native.count(pile & ~self.board.under[card]) - 1
                if due >> card & 1:
                    score += self.w[9] * depth // 2
                    nearest = min(nearest, depth)
                else:
                    score += self.w[10] * depth // 2
        parked = native.count(self.board.parked)
        score += self.w[11] * native.count(blockers) + self.w[12] * native.count(over)
        score += self.w[13] * nearest + self.w[14] * parked - self.w[15] * empty
        score += self.w[22] * native.count(self.board.parked & SEATS * 30)
        room = 4 - parked + empty
        if room == 0:
            score += self.w[16]
        elif room == 1:
            score += self.w[17]
        elif room == 2:
            score += self.w[18]
        if not empty:
            score += self.w[23]
        mixed = self.board.placed + 3 * left
        slot = (mixed ^ mixed >> 29) * GOLDEN_RATIO >> 40 & 1023
        self.visits[slot] += 1
        slot = self.visits[slot]
        score += self.w[19] * min(slot, 64) // 4
        slot = native.count(self.board.placed)
        self.levels[slot] += 1
        mixed = self.levels[slot]
        slot = 0
        while mixed > 16:
            mixed -= mixed >> 2
            slot += 1
        score += self.w[20] * slot
        return max(score + 400, 0) // 4


class Bound(Estimate):
    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.is_exact = True
        self.blocked = [0] * 64
        self.conflict = [0] * 64
        self.conflicts = self.blockers = 0
        self._find_conflicts()

    def _find_conflicts(self) -> None:
        pairs, rivals = [], [0] * 64
        for card in range(64):
            self.blocked[card] = card_sets.and_higher(self.board.under[card]) & CARDS
            self.blockers |= self.blocked[card] & native.bit(card)
        for card in range(64):
            others = self.blocked[card] & ~self.blockers if not self.blockers >> card & 1 else 0
            while others:
                other = native.lowest(others)
                if self.blocked[other] >> card & 1:
                    rivals[card] += 1
                    if other < card:
                        pairs.append((card, other))
                others &= others - 1
        ranked = sorted([(rivals[card] + rivals[other], card, other) for card, other in pairs])
        for _, card, other in ranked[:MOST_CONFLICTS]:
            self.conflict[self.conflicts] = native.bit(card) | native.bit(other)
            self.conflicts += 1

    def priority(self, cost: int) -> int:
        unmoved = blockers = 0
        rest = self.board.ends
        while rest:
            card = native.lowest(rest)
            rest &= rest - 1
            run = 0
            while self.board.built >> card & 1:
                run |= native.bit(card)
                card = self.board.lies_on(card)
            if self.board.placed >> card & 1:
                unmoved |= self.board.under[card] | native.bit(card)
                blockers |= run & self.blocked[card]
        cost += native.count(blockers | unmoved & self.blockers)
        for index in range(self.conflicts):
            pair = self.conflict[index]
            if unmoved & pair == pair:
                cost += 1
                unmoved ^= pair
        return cost
