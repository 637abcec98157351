from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from treematch.matching._rounding cimport Rounding
from treematch.matching._shared cimport Link
from treematch.matching._simplex cimport Simplex
from treematch.matching._table cimport Table
from treematch.trees cimport Encoded

# Laid out as match.py unpacks it.
cdef struct NodePair:
    int32_t left
    int32_t right
    double distance

cdef struct Result:
    double score
    double lower_bound
    int64_t iterations

# A branch that is still to be searched.
cdef struct Branch:
    int32_t slot
    bint merged     # whether it takes the matches that pair the slot or a phrase over it
    double bound


# One thread's search; it keeps its memory from one pair of trees to the next.
cdef class Search:
    cdef Result result
    cdef vector[NodePair] pairs
    cdef Table _table
    cdef Simplex _simplex
    cdef Rounding _rounding
    cdef vector[Link] _best
    cdef double _best_cost
    cdef vector[Link] _links
    cdef vector[double] _covered
    cdef vector[uint8_t] _seen
    cdef vector[Branch] _open

    # `gap` is infinite for none, and a negative `cap` picks the default.
    cdef int run(self, const Encoded* left, const Encoded* right, double gap, int64_t cap) except -1 nogil
    cdef double _branch_and_bound(self) except? -1 nogil
    cdef int _measure_cover(self) except -1 nogil
    cdef bint _covers_each_leaf(self) noexcept nogil
    cdef int32_t _branching_slot(self) noexcept nogil
    cdef int _offer_solution(self) except -1 nogil
    cdef int _offer(self, vector[Link]& links) except -1 nogil
    cdef int _offer_roundings(self) except -1 nogil
    cdef int _offer_rounding(self, const double* covered) except -1 nogil
    cdef int _report(self, bint mirrored, double bound) except -1 nogil
