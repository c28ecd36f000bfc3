"""What orders the general search. Compiled with estimates.pxd; it also runs as it is."""

from array import array

from . import card_sets, native
from .board import Board
from .card_sets import CARDS, SEATS
from .weights import Weights

GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15
CELLS = 4
MOST_CONFLICTS = 64


class Estimate:
    """Says how soon to expand the position that a board holds. This one has no preference."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.is_lower_bound = False
        self.margin = 0  # By how much a child must beat its parent to be expanded at once.
        # By the bit number of a card in the layout: the cards that need one beneath it to go first.
        self.blocked = [0] * 64
        self._find_blocked()

    def _find_blocked(self) -> None:
        for card in range(64):
            self.blocked[card] = card_sets.and_higher(self.board.under[card]) & CARDS

    def priority(self, cost: int) -> int:
        """Lower is sooner. `cost` is the moves that reached the position, those home aside."""
        return 0


class Heuristic(Estimate):
    """A weighted sum of what is wrong with a position. The weights never change a verdict."""

    def __init__(self, board: Board, weights: Weights) -> None:
        super().__init__(board)
        self.margin, self.per_move = weights.margin, weights.move
        self.patience, self.weighed = weights.patience, 0
        self.per_card_in_play, self.per_parked_card = weights.card_in_play, weights.parked_card
        self.per_used_column, self.per_foot_rank = weights.used_column, weights.foot_rank
        self.over_due, self.over_next = weights.over_due, weights.over_next
        self.built_blocker, self.built_over_lower = weights.built_blocker, weights.built_over_lower
        self.no_room, self.little_room = weights.no_room, weights.little_room
        self.per_repeat, self.per_peer = weights.repeat, weights.peer

        # By the bit number of a card in the layout:
        self.burden = [0] * 64  # The score of that card and of all beneath it.
        self.higher = [0] * 64  # The cards of higher rank than one beneath it.
        self.row = [0] * 64  # How many cards are beneath it.
        self.foot = [0] * 64  # The first card of its column.
        self.last_row = [0] * 64  # By that first card, in the position at hand.
        self._weigh_layout(weights.placed_card, weights.placed_blocker, weights.rank_over_lowest)
        self.repeats = array("I", [0]) * 1024  # By a hash of the cards that are placed and in play.
        self.peers = [0] * 64  # By the number of placed cards.

    def _weigh_layout(self, placed_card: int, placed_blocker: int, rank_over_lowest: int) -> None:
        rest = self.board.ends
        while rest:
            self._weigh(native.lowest(rest), placed_card, placed_blocker, rank_over_lowest)
            rest &= rest - 1

    def _weigh(self, card: int, placed_card: int, placed_blocker: int, per_rank: int) -> None:
        beneath = self.board.beneath[card]
        if not beneath:
            self.foot[card] = card
            return
        self._weigh(beneath, placed_card, placed_blocker, per_rank)
        self.foot[card], self.row[card] = self.foot[beneath], self.row[beneath] + 1
        ranks = self.blocked[card]
        ranks = (ranks | ranks >> 16 | ranks >> 32 | ranks >> 48) & 0xFFFF
        self.higher[card] = (ranks >> 1) * SEATS
        self.burden[card] = self.burden[beneath]
        if self.board.placed >> card & 1:
            self.burden[card] += placed_card + per_rank * max(native.count(ranks) - card % 16, 0)
        if self.blocked[card] >> card & 1:
            self.burden[card] += placed_blocker

    def priority(self, cost: int) -> int:
        # The longer a search goes on, the less it insists on a short win.
        self.weighed += 1
        per_move = self.per_move * self.patience // (self.patience + self.weighed)
        score = per_move * cost + self._of_columns() + self._of_sameness()
        parked, used = native.count(self.board.parked), native.count(self.board.feet)
        score += self.per_card_in_play * native.count(self.board.left)
        score += self.per_parked_card * parked + self.per_used_column * used
        room = CELLS - parked + self.board.columns - used
        if room < 2:
            score += self.little_room if room else self.no_room
        return max(score, 0) >> 3

    def _of_columns(self) -> int:
        score = blockers = over_lower = buried = 0
        rest = self.board.ends
        while rest:
            card, run, length = native.lowest(rest), 0, 0
            rest &= rest - 1
            while self.board.built >> card & 1:
                run, length = run | native.bit(card), length + 1
                card = self.board.lies_on(card)
            if self.board.feet >> card & 1:
                score += self.per_foot_rank * (card % 16 - 1)
                continue
            score += self.burden[card]
            blockers |= run & self.blocked[card]
            over_lower |= run & self.higher[card]
            buried |= self.board.under[card]
            self.last_row[self.foot[card]] = self.row[card] + length
        due = self.board.left & ~(self.board.left >> 1)
        score += self.over_due * self._cards_over(due & buried)
        score += self.over_next * self._cards_over(due >> 1 & buried)
        score += self.built_blocker * native.count(blockers)
        return score + self.built_over_lower * native.count(over_lower)

    def _cards_over(self, cards: int) -> int:
        total = 0
        while cards:
            card = native.lowest(cards)
            cards &= cards - 1
            total += self.last_row[self.foot[card]] - self.row[card]
        return total

    def _of_sameness(self) -> int:
        """Without this, a search can drown in the rearrangements of one hopeless position."""
        mixed = self.board.placed + 3 * self.board.left
        slot = (mixed ^ mixed >> 29) * GOLDEN_RATIO >> 40 & 1023
        placed = native.count(self.board.placed)
        self.repeats[slot] += 1
        self.peers[placed] += 1
        score = self.per_repeat * native.root(16 * self.repeats[slot])
        return score + self.per_peer * native.root(self.peers[placed])


class LowerBound(Estimate):
    """The cost so far, and the moves that every win must still make before cards go home."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.is_lower_bound = True
        self.blockers = 0  # The cards that began above a lower card of their suit.
        # By a card's bit number: those that began above one that it needs.
        self.blocking = [0] * 64
        self.conflict = [0] * 64  # Pairs of cards, each above a lower card of the other's suit.
        self.conflicts = 0
        self._find_conflicts()

    def _find_conflicts(self) -> None:
        """Those with the fewest rivals come first, which lets the bound count more of them."""
        for card in range(64):
            self.blockers |= self.blocked[card] & native.bit(card)
            for other in range(64):
                self.blocking[other] |= (self.blocked[card] >> other & 1) << card
        pairs, counts = [], [0] * 64
        for card in range(64):
            rivals = self.blocked[card] & self.blocking[card] & ~self.blockers
            while rivals and not self.blockers >> card & 1:
                other = native.lowest(rivals)
                rivals &= rivals - 1
                counts[card] += 1
                if other < card:
                    pairs.append((card, other))
        ranked = sorted([(counts[card] + counts[other], card, other) for card, other in pairs])
        for _, card, other in ranked[:MOST_CONFLICTS]:
            self.conflict[self.conflicts] = native.bit(card) | native.bit(other)
            self.conflicts += 1

    def priority(self, cost: int) -> int:
        """Each blocker must move, and so must one card of each conflict. No card counts twice."""
        unmoved, rest = 0, self.board.placed
        while rest:
            unmoved |= self.board.under[native.lowest(rest)]
            rest &= rest - 1
        unmoved |= self.board.placed
        cost += native.count(unmoved & self.blockers)
        self.uncounted = unmoved & ~self.blockers
        rest = self.board.ends & self.board.built
        while rest:
            cost += self._of_run(native.lowest(rest))
            rest &= rest - 1
        for index in range(self.conflicts):
            if self.uncounted & self.conflict[index] == self.conflict[index]:
                cost += 1
                self.uncounted ^= self.conflict[index]
        return cost

    def _of_run(self, end: int) -> int:
        """The blockers and conflicts among the built cards that a column ends in."""
        card, pile, moves = end, 0, 0
        while self.board.built >> card & 1:
            card = self.board.lies_on(card)
            pile |= native.bit(card)
        if self.board.placed >> card & 1:
            pile |= self.board.under[card]
        while end != card:
            blocked = card_sets.and_higher(pile)
            if blocked >> end & 1:
                moves += 1
            elif rivals := blocked & self.blocking[end] & self.uncounted:
                moves += 1
                self.uncounted ^= native.bit(native.lowest(rivals))
            end = self.board.lies_on(end)
            pile ^= native.bit(end)
        return moves
