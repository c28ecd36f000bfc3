# The C types of estimates.py.

cimport cython
from libc.stdint cimport uint64_t as word

from seahaven_towers.solver cimport card_sets, native
from seahaven_towers.solver.board cimport Board

cdef word CARDS, KINGS, SEATS, GOLDEN_RATIO

cdef class Estimate:
    cdef Board board
    cdef bint is_exact

    cdef int priority(self, int cost) noexcept nogil

cdef class Heuristic(Estimate):
    cdef int w[40]
    cdef int burden[64]
    cdef int levels[64]
    cdef int visits[1024]
    cdef word blocked[64]
    cdef word above[64]

    @cython.locals(board=Board, rest=word, card=int, under=word, lowest=word, own=int)
    cdef void _read(self)

    @cython.locals(left=word, due=word, soon=word, score=int, blockers=word, over=word, nearest=int, empty=int, rest=word, card=int, run=word, under=word, pile=word, buried=word, depth=int, parked=int, room=int, mixed=word, slot=int)
    cdef int priority(self, int cost) noexcept nogil

cdef class Bound(Estimate):
    cdef word blocked[64]
    cdef word conflict[64]
    cdef word blockers
    cdef int conflicts

    @cython.locals(others=word, card=int, other=int)
    cdef void _find_conflicts(self)

    @cython.locals(unmoved=word, blockers=word, rest=word, run=word, pair=word, card=int, index=int)
    cdef int priority(self, int cost) noexcept nogil
