from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.alignment._findings cimport Findings
from treematch.analysis cimport Fact, Meaning, MeaningTable

# Where a fact stands, and what became of it. A word or a fact is -1 where there is none.
cdef struct Standing:
    int32_t target
    int32_t before, after   # the nearest content words
    int32_t value           # the fact that it bounds
    int32_t partner
    int32_t place           # of the two
    int32_t agreement
    int32_t negation        # the other side's negation that answers its own

cdef struct Candidate:
    int32_t priority, left, right, place, agreement


cdef class Contrasts:
    cdef Findings found
    cdef MeaningTable table
    cdef vector[Standing] standings[2]
    cdef int surplus_negations    # of side 0 over side 1
    cdef int32_t word_changes     # how many there were before these
    cdef vector[Candidate] _candidates

    cdef int run(self) except -1 nogil
    cdef const Fact* _fact(self, int side, int32_t at) noexcept nogil
    cdef const Meaning* _meaning(self, int side, int32_t at) noexcept nogil
    cdef int _locate(self, int side) except -1 nogil
    cdef bint _are_neighbours_alike(self, int32_t left, int32_t right) noexcept nogil
    cdef int _place(self, int32_t left, int32_t right) noexcept nogil
    cdef int _agreement(self, int32_t left, int32_t right) noexcept nogil
    cdef bint _has_equal(self, int side, int32_t at) noexcept nogil
    cdef int _pair(self, bint markers) except -1 nogil
    cdef void _link_values(self) noexcept nogil
    cdef int _pair_negations(self) except -1 nogil
    cdef bint _use_spare_negation(self) noexcept nogil
    cdef bint _is_anchored(self, int side, int32_t at) noexcept nogil
    cdef bint _is_repeated(self, int side, int32_t at) noexcept nogil
    cdef bint _is_missed(self, int side, int32_t at) noexcept nogil
    cdef bint _is_article(self, int side, int32_t at) noexcept nogil
    cdef bint _has_moved(self, int32_t left, int32_t right) noexcept nogil
    cdef bint _is_cancelled(self, int32_t left, int32_t right) noexcept nogil
    cdef void _claim(self, int32_t change, int side, int32_t at) noexcept nogil
    cdef bint _have_one_governor(self, int32_t left, int32_t right) noexcept nogil
    cdef bint _has_left_subject(self, int side, int32_t at) noexcept nogil
    cdef bint _counts_something_else(self, int side, int32_t at) noexcept nogil
    cdef int _note_pair(self, int32_t left, int32_t right) except -1 nogil
    cdef bint _may_carry_over(self, int side, int32_t at) noexcept nogil
    cdef int _note_single(self, int side, int32_t at) except -1 nogil
    cdef int _note_negation(self, int side, int32_t at) except -1 nogil
    cdef void _widen(self, int side) noexcept nogil
    cdef void _overrule(self) noexcept nogil
