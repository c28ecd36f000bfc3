# The C types of card_sets.py.

from libc.stdint cimport uint64_t as word

cdef word _LOW_14, _LOW_12, _LOW_8

cdef word and_higher(word cards) noexcept nogil
cdef word hanging(word cards, word ends) noexcept nogil
