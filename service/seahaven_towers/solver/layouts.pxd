# The C types of layouts.py.

cimport cython
from libc.stdint cimport uint64_t

@cython.locals(
    cards=bytearray, layout=bytearray, state=uint64_t, mask=uint64_t, addend=uint64_t,
    fraction=double, last=int, other=int, dealt=int, columns=int, in_columns=int, column=int, end=int,
)
cpdef bytes of_deal(number, variant)
