# The C types of shortest.py.

cimport cython
from libc.stdint cimport uint64_t as word

from seahaven_towers.solver cimport card_sets, native

cdef word CARDS, KINGS, GOLDEN_RATIO, FIRST_ROOM, MOST_CHILDREN
cdef int COLUMNS, NEVER

@cython.final
cdef class ParSearch:
    cdef word under[64]
    cdef word beneath[64]
    cdef word bares[64]
    cdef word conflict[64]
    cdef word cover[64]
    cdef word heads, blockers, placed_now, ends_now, cells_now, due, targets, sources, feet
    cdef word known, room, start, current, joins
    cdef readonly word states
    cdef int capacity, conflicts, free, level, shortest
    cdef unsigned int queue[1024]
    cdef word[::1] ends, cells
    cdef unsigned int[::1] parent, queued, behind, seen
    cdef unsigned short[::1] bound, cost, act
    cdef unsigned char[::1] proved
    cdef dict onward

    @cython.locals(thread=cython.p_void)
    cpdef run(self, bytes layout, word limit)

    @cython.locals(laid=word, column=word, run=word, end=word, card=int, last=int)
    cdef void _read(self, bytes layout) noexcept

    @cython.locals(heads=word, others=word, head=int, other=int)
    cdef void _find_conflicts(self)

    @cython.locals(entry=word, state=word)
    cdef void _explore(self, word limit) noexcept nogil

    @cython.locals(
        ends=word, placed=word, rest=word, not_home=word, hanging=word, end=word, target=int,
        room_for_a_king=bint,
    )
    cdef void _expand(self, word state) noexcept nogil

    @cython.locals(cover=word, last=word, head=int, spare=int)
    cdef void _dig(self, word block) noexcept nogil

    @cython.locals(rest=word, foot=int)
    cdef void _seat(self, int king, bint room_for_it) noexcept nogil

    cdef void _land(self, int card, int target, word parked) noexcept nogil

    @cython.locals(landing=word, cells=word, placed=word, ends=word, lifted=word, cost=int, head=int)
    cdef void _act(self, word parked, int lands, int target) noexcept nogil

    @cython.locals(not_home=word, due=word, slot=word, state=word, entry=word, head=int, level=int)
    cdef void _offer(self, word placed, word ends, word cells, int cost, int act) noexcept nogil

    @cython.locals(
        heads=word, followers=word, blockers=word, once=word, twice=word, pair=word, moves=int,
        index=int,
    )
    cdef int _bound(self, word placed, word in_columns) noexcept nogil

    @cython.locals(entry=word, state=word, parent=word)
    cdef void _learn(self)

    @cython.locals(mixed=word, last=word, slot=word, state=word)
    cdef word _slot(self, word ends, word cells) noexcept nogil

    cdef bint _is_full(self) noexcept nogil

    @cython.locals(room=word, state=word)
    cdef void _make_room(self)
