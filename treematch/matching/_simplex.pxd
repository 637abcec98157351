from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from treematch.matching._shared cimport Problem, Scratch
from treematch.matching._table cimport Table

cdef extern from "treematch/matching/problem.h" nogil:
    enum:
        SLOTS_PER_BLOCK
        SCREEN_LANES

    struct Screen:
        float* widths
        float* tolls
        float* entries
        float* ratios
        int32_t* slots
        int32_t* partners

    struct Basis:
        int rows
        int padded_rows
        int32_t* firsts
        int32_t* seconds
        double* values
        double* limits
        double* norms
        double* inverse
        uint64_t* occupied
        int row_words
        double* prices
        double* barriers
        double* tolls
        double* entries
        int32_t* listed
        int32_t* blocks
        uint64_t* changed
        Screen screen
        int64_t work

cdef enum Outcome:
    SOLVED       # the values are within their limits
    CUT_OFF      # the objective reached the cutoff
    CAPPED       # no iterations are left


cdef class Simplex:
    cdef Table table
    cdef Problem* problem
    cdef Basis basis
    cdef double objective
    cdef double unit            # the size of a typical distance, at most 1
    cdef int64_t iterations
    cdef int64_t cap
    cdef int32_t unpaired       # the two spare slots
    cdef int32_t artificial
    cdef int32_t* leaves        # per row of the program, its leaf's slot
    cdef double* nearest        # per slot, the distance to the nearest phrase of the other tree
    cdef double* _scratch       # a number per slot
    cdef int64_t _pivots_since_reset
    cdef uint64_t _random
    cdef Scratch[double] _numbers
    cdef Scratch[int32_t] _integers
    cdef Scratch[float] _floats
    cdef Scratch[int32_t] _passed
    cdef Scratch[uint64_t] _bits
    cdef vector[uint8_t] _marks
    cdef vector[int32_t] _saved_columns
    cdef vector[double] _saved_prices  # the objective, and then those of the slots
    cdef vector[uint8_t] _saved_closed

    cdef int start(self, int64_t cap) except -1 nogil
    cdef void start_over(self) noexcept nogil
    cdef int optimize(self, double cutoff) except -1 nogil
    cdef double certified_bound(self) noexcept nogil
    cdef void narrow(self, int32_t slot, bint merged) noexcept nogil
    cdef int save(self, size_t depth) except -1 nogil
    cdef int restore(self, size_t depth) except -1 nogil

    cdef int _set_up_screen(self) except -1 nogil
    cdef void _find_nearest(self) noexcept nogil
    cdef void _close_far_phrases(self) noexcept nogil
    cdef void _mark_path(self, int32_t row, int32_t slot) noexcept nogil
    cdef void _first_prices(self) noexcept nogil
    cdef void _reset(self) noexcept nogil
    cdef void _crash(self) noexcept nogil
    cdef void _leave_unpaired(self, int side) noexcept nogil
    cdef void _raise_prices(self, int side, double share) noexcept nogil
    cdef void _sum_prices(self) noexcept nogil
    cdef void _replace(self, int32_t row, int32_t first, int32_t second) noexcept nogil
    cdef int _count_iteration(self) except -1 nogil
    cdef int32_t _random_leaving_row(self) noexcept nogil
