# The C forms of native.py. None needs an instruction that some processors lack.

from libc.stdint cimport uint64_t

cdef extern from *:
    """
    #include <math.h>
    static inline int seahaven_count(uint64_t bits) {
        bits -= (bits >> 1) & 0x5555555555555555;
        bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
        return (int)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56);
    }
    #ifdef __GNUC__
    #define seahaven_lowest(bits) __builtin_ctzll(bits)
    #else
    #define seahaven_lowest(bits) seahaven_count(~(bits) & ((bits) - 1))
    #endif
    #define seahaven_root(number) ((int)sqrt((double)(number)))
    #define seahaven_bit(number) ((uint64_t)1 << (number))
    """
    int count "seahaven_count"(uint64_t bits) noexcept nogil
    int lowest "seahaven_lowest"(uint64_t bits) noexcept nogil
    int root "seahaven_root"(uint64_t number) noexcept nogil
    uint64_t bit "seahaven_bit"(int number) noexcept nogil

    void *release_gil "PyEval_SaveThread"() noexcept
    void acquire_gil "PyEval_RestoreThread"(void *thread) noexcept nogil
