# The C types of search.py.

cimport cython
from libc.stdint cimport uint64_t as word

from seahaven_towers.solver cimport card_sets, native

cdef word SEATS, KINGS, CARDS, SPARE_BIT, GOLDEN_RATIO
cdef int COLUMNS, SCORES, FIRST_ROOM, MOST_CHILDREN

cdef word _waiting_seats(word placed, word ends) noexcept nogil

@cython.final
cdef class VerdictSearch:
    cdef int cells, best
    cdef int head[64]
    cdef int size[64]
    cdef word beneath[64]
    cdef word unplaces[64]
    cdef word pile[64]
    cdef word heads, tails, blockers, loose, current, winner, room
    cdef readonly word states
    cdef unsigned int queue[1024]
    cdef word[::1] words, seen
    cdef unsigned int[::1] links

    @cython.locals(thread=cython.p_void)
    cpdef run(self, word limit)

    @cython.locals(state=word)
    cpdef list path(self)

    @cython.locals(
        pile=word, beneath=word, foot=word, block=word, index=int, head=int, end=int, card=int
    )
    cdef word _read_column(self, bytes layout, int start, int stop) noexcept

    @cython.locals(placed=word, ends=word, start=int, stop=int, card=int)
    cdef void _read(self, bytes layout) noexcept

    @cython.locals(state=word)
    cdef void _explore(self, word limit) noexcept nogil

    @cython.locals(loose=word, hanging=word, targets=word, others=word, rest=word, free=int, end=int)
    cdef void _expand(self, word placed, word ends) noexcept nogil

    @cython.locals(head=int, beneath=word)
    cdef void _dig(self, word placed, word ends, word targets, int free, int end) noexcept nogil

    @cython.locals(waiting=word)
    cdef void _unseat(self, word placed, word ends, word targets, int free, int seat) noexcept nogil

    @cython.locals(head=int, pile=word, moving=word, bared=word)
    cdef void _fetch(
        self, word placed, word ends, word targets, int free, int parked, word wanted
    ) noexcept nogil

    @cython.locals(not_home=word, due=word, loose=word, waiting=word, state=word, end=int, score=int)
    cdef void _offer(self, word placed, word ends, int parks, int lifts) noexcept nogil

    @cython.locals(seated=word, followers=word, burdened=word, score=int, length=int)
    cdef int _score(self, word placed, word ends, word loose) noexcept nogil

    @cython.locals(key=word, last=word, slot=word)
    cdef bint _remember(self, word ends) noexcept nogil

    @cython.locals(state=word)
    cdef void _make_room(self, word room)
