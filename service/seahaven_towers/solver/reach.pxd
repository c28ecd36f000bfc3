# The C types of reach.py.

cimport cython
from libc.stdint cimport uint64_t as word

from seahaven_towers.solver cimport card_sets, native

cdef word KINGS, CARDS, GOLDEN_RATIO
cdef int COLUMNS, FIRST_ROOM, MOST_CHILDREN

@cython.final
cdef class ReachSearch:
    cdef int cells
    cdef word beneath[64]
    cdef word feet, natural, expanded, room
    cdef readonly word moved, home, states
    cdef readonly int fewest_left
    cdef word[::1] words
    cdef unsigned int[::1] seen

    @cython.locals(thread=cython.p_void)
    cpdef bint run(self, word limit) except -1

    cdef void _explore(self, word limit) noexcept nogil

    @cython.locals(placed=word, under=word, card=word, index=int)
    cdef void _read(self, bytes layout) noexcept

    @cython.locals(covered=word, rest=word)
    cdef word _ends(self, word placed) noexcept nogil

    @cython.locals(
        lying=word, ends=word, free=int, wanted=word, cards=word, card=word, run=word, parking=word
    )
    cdef void _expand(self, word placed, word parked) noexcept nogil

    @cython.locals(left=word, settled=word, bases=word, built=word, slot=word)
    cdef void _offer(self, word placed, word parked) noexcept nogil

    @cython.locals(key=word, last=word, slot=word, state=word)
    cdef word _slot(self, word placed, word parked) noexcept nogil

    @cython.locals(state=word)
    cdef void _make_room(self, word room)
