# The C types of board.py.

cimport cython
from libc.stdint cimport uint64_t as word

from seahaven_towers.solver cimport native

cdef word CARDS, KINGS, _EVEN_LANES, _LOW_LANES
cdef int CELLS, TO_HOME, TO_CELL, TO_EMPTY_COLUMN

cdef word _in_next_lane(word cards) noexcept nogil
cdef word _in_far_lane(word cards) noexcept nogil

@cython.final
cdef class Board:
    cdef int columns, free, acts, cost, trail_length
    cdef bint lifts_runs, by_colour, builds
    cdef word fills_empty_column, targets, sources, removable_feet, first, second, third
    cdef word placed, built, crossed, feet, parked, ends, left
    cdef word was_placed, was_built, was_crossed, was_feet, was_parked, was_ends, was_left
    cdef readonly word moved
    cdef int beneath[64]
    cdef int trail[64]
    cdef word under[64]
    cdef word cover[64]
    cdef word run[64]
    cdef unsigned int[::1] act_move
    cdef word[::1] act_parks

    @cython.locals(column=word, card=int, last=int)
    cdef void _read(self, bytes layout) noexcept

    @cython.locals(covered=word, rest=word)
    cdef void load(self, word first, word second, word third) noexcept nogil

    cdef void pack(self) noexcept nogil
    cdef word taken_by(self, word cards) noexcept nogil
    cdef int lies_on(self, int card) noexcept nogil
    cdef int _parent(self, int card, int crossed) noexcept nogil

    cdef word _beneath_built(self, word cards) noexcept nogil

    @cython.locals(left=word, due=word, others=word, twins=word)
    cdef word _safe(self) noexcept nogil

    @cython.locals(safe=word, rest=word, has_empty_column=bint)
    cdef void find_acts(self) noexcept nogil

    @cython.locals(cover=word, run=word, depth=int, lifted=int)
    cdef void _dig(self, int card, word safe) noexcept nogil

    @cython.locals(crossed=int, target=int, in_the_way=word)
    cdef void _list_builds(self, int card) noexcept nogil

    @cython.locals(rest=word, foot=int)
    cdef void _list_fills(self, int card, bint has_empty_column) noexcept nogil

    @cython.locals(run=word)
    cdef void _list_landings(self, int card, int target, word parks) noexcept nogil

    cdef void _list(self, int card, int target, word parks) noexcept nogil

    @cython.locals(card=int, target=int, parks=word, carried=word, ready=word, end=int)
    cdef void make(self, int act) noexcept nogil

    @cython.locals(going=word, card=int)
    cdef void settle(self) noexcept nogil

    cdef void _move(self, int card, int target) noexcept nogil

    @cython.locals(others=word)
    cdef void _take(self, int card) noexcept nogil

    cdef void _put(self, int card, int target) noexcept nogil
