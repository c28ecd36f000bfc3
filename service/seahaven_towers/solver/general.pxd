# The C types of general.py.

cimport cython
from libc.stdint cimport uint64_t as word

from seahaven_towers.solver cimport native
from seahaven_towers.solver.board cimport Board
from seahaven_towers.solver.estimates cimport Estimate

cdef word GOLDEN_RATIO
cdef int PRIORITIES, NEVER

@cython.final
cdef class GeneralSearch:
    cdef Estimate estimate
    cdef readonly Board board
    cdef readonly word states, never_home
    cdef readonly int fewest_left
    cdef word room, current, winner
    cdef int best, winners_priority
    cdef bint is_proof
    cdef list opening
    cdef word[::1] first, second, third
    cdef unsigned int[::1] parent, behind, seen, queue
    cdef unsigned short[::1] cost

    @cython.locals(thread=cython.p_void, is_settled=bint)
    cpdef run(self, word limit)

    @cython.locals(state=word, act=int)
    cpdef list path(self)

    @cython.locals(index=int)
    cdef list _trail(self)

    @cython.locals(state=word)
    cdef bint _explore(self, word limit) noexcept nogil

    cdef int _cost_so_far(self) noexcept nogil
    cdef void _take_up(self, word state) noexcept nogil

    @cython.locals(act=int, slot=word, cost=int, least=int)
    cdef void _expand(self, word state, int priority, word limit) noexcept nogil

    @cython.locals(state=word)
    cdef void _add(self, word slot, int cost, int priority) noexcept nogil

    cdef void _enqueue(self, word state, int priority) noexcept nogil

    @cython.locals(slot=word)
    cdef bint _is_newest(self, word state) noexcept nogil

    cdef bint _is_at(self, word state) noexcept nogil

    @cython.locals(mixed=word, last=word, slot=word, state=word)
    cdef word _slot(self, word first, word second, word third) noexcept nogil

    @cython.locals(room=word, state=word)
    cdef void _make_room(self)
