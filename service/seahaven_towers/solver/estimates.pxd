# The C types of estimates.py.

cimport cython
from libc.stdint cimport uint64_t as word

from seahaven_towers.solver cimport card_sets, native
from seahaven_towers.solver.board cimport Board

cdef word CARDS, SEATS, GOLDEN_RATIO
cdef int CELLS

cdef class Estimate:
    cdef Board board
    cdef bint is_lower_bound
    cdef int margin
    cdef word blocked[64]

    @cython.locals(card=int)
    cdef void _find_blocked(self) noexcept nogil

    cdef int priority(self, int cost) noexcept nogil

cdef class Heuristic(Estimate):
    cdef int per_move, per_card_in_play, per_parked_card, per_used_column, per_foot_rank
    cdef int over_due, over_next, built_blocker, built_over_lower, no_room, little_room
    cdef int per_repeat, per_peer, patience, weighed
    cdef int burden[64]
    cdef int row[64]
    cdef int foot[64]
    cdef int last_row[64]
    cdef word higher[64]
    cdef unsigned int[::1] repeats
    cdef int peers[64]

    @cython.locals(rest=word)
    cdef void _weigh_layout(
        self, int placed_card, int placed_blocker, int rank_over_lowest
    ) noexcept nogil

    @cython.locals(beneath=int, ranks=word)
    cdef void _weigh(self, int card, int placed_card, int placed_blocker, int per_rank) noexcept nogil

    @cython.locals(per_move=int, score=int, parked=int, used=int, room=int)
    cdef int priority(self, int cost) noexcept nogil

    @cython.locals(
        due=word, blockers=word, over_lower=word, rest=word, run=word, buried=word, score=int,
        card=int, length=int,
    )
    cdef int _of_columns(self) noexcept nogil

    @cython.locals(total=int, card=int)
    cdef int _cards_over(self, word cards) noexcept nogil

    @cython.locals(mixed=word, slot=int, placed=int, score=int)
    cdef int _of_sameness(self) noexcept nogil

cdef class LowerBound(Estimate):
    cdef word blocking[64]
    cdef word conflict[64]
    cdef word blockers, uncounted
    cdef int conflicts

    @cython.locals(rivals=word, card=int, other=int)
    cdef void _find_conflicts(self)

    @cython.locals(unmoved=word, rest=word, index=int)
    cdef int priority(self, int cost) noexcept nogil

    @cython.locals(pile=word, blocked=word, rivals=word, card=int, moves=int)
    cdef int _of_run(self, int end) noexcept nogil
