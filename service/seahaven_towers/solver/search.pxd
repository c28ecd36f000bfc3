# The C types of search.py.

cimport cython
from libc.stdint cimport uint64_t as word

from seahaven_towers.solver cimport native

cdef word SEATS, KINGS, CARDS, LOW_12, LOW_8, GOLDEN_RATIO, OCCUPIED
cdef int PLACED, ENDS, ACT, LINKS, NODE, COLUMNS, SCORES, FIRST_ROOM, MOST_CHILDREN

cdef word _not_home(word placed) noexcept nogil
cdef word _hanging(word loose, word ends) noexcept nogil

@cython.final
cdef class Search:
    cdef int cells, best
    cdef int size[64]
    cdef word target[64]
    cdef word unplaces[64]
    cdef word beneath[64]
    cdef word pile[64]
    cdef word queue[1024]
    cdef word dealt, dealt_ends, current, winner, room, last_slot
    cdef readonly word states
    cdef word[::1] nodes, seen

    @cython.locals(thread=cython.p_void)
    cpdef run(self, word limit)

    @cython.locals(node=word, act=word, unseated=word)
    cpdef list path(self)

    @cython.locals(beneath=word, foot=word, pile=word, block=word, index=int, head=int, end=int)
    cdef void _read_column(self, bytes layout, int start, int stop) noexcept

    @cython.locals(node=word)
    cdef void _explore(self, word limit) noexcept nogil

    @cython.locals(loose=word, hanging=word, targets=word, rest=word, free=int)
    cdef void _expand(self, word placed, word ends) noexcept nogil

    @cython.locals(hanging=word, lands=word, beneath=word, wanted=word, pile=word)
    cdef void _dig(
        self, word placed, word ends, word loose, word targets, int free, int end
    ) noexcept nogil

    @cython.locals(rest=word, pile=word, after=word, act=int, king=int, end=int)
    cdef void _unseat(self, word placed, word ends, word loose, int free, int seat) noexcept nogil

    @cython.locals(not_home=word, due=word, loose=word, waiting=word, node=word, end=int, score=int)
    cdef void _offer(self, word placed, word ends, int act) noexcept nogil

    @cython.locals(hanging=word, parked=word, covering=word)
    cdef int _score(self, word placed, word ends, word loose, word due) noexcept nogil

    @cython.locals(key=word, slot=word)
    cdef bint _remember(self, word ends) noexcept nogil

    @cython.locals(node=word)
    cdef void _make_room(self, word room)
