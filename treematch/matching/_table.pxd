from libc.stdint cimport int32_t, int64_t

from treematch.matching._shared cimport Problem, Scratch
from treematch.trees cimport Encoded

ctypedef const void* Row

cdef extern from "treematch/matching/packing.h" nogil:
    struct Products:
        float* left
        float* right
        float* squares
        float* dots
        int32_t* near_places
        Py_ssize_t width
        int count

    cppclass Upcoming:
        const char* starts[2]
        Py_ssize_t sizes[2]
        void fetch(int lines)

# Counts work, and now and then looks for Ctrl-C.
cdef class Watch:
    cdef int64_t since_check
    cdef int spend(self, int64_t work) except -1 nogil


cdef class Table:
    cdef Problem problem
    cdef const Encoded* trees[2]
    cdef int32_t starts[2]   # each tree's first slot
    cdef int32_t* parents    # per slot; -1 for the roots and the padding
    cdef Watch watch
    cdef Upcoming upcoming
    cdef Products _products
    cdef Scratch[float] _numbers
    cdef Scratch[float] _packed
    cdef Scratch[int32_t] _near
    cdef Scratch[double] _widths
    cdef Scratch[int32_t] _parents
    cdef Scratch[Row] _rows

    cdef void expect(self, const Encoded* left, const Encoded* right) noexcept nogil
    cdef int fill(self, const Encoded* left, const Encoded* right) except -1 nogil
    cdef bint _pack(self, Row* right_rows, int32_t count) except -1 nogil
    cdef int _measure(self) except -1 nogil
    cdef double closest_nodes(self, int32_t left, int32_t right, int32_t* nodes) except -1 nogil


cdef inline double distance_of(const Problem* problem, int32_t left, int32_t right) noexcept nogil:
    return problem.distances[<size_t>left * (problem.slots - problem.offset) + right - problem.offset]


cdef inline double cost_of(const Problem* problem, int32_t left, int32_t right) noexcept nogil:
    return distance_of(problem, left, right) * (problem.widths[left] + problem.widths[right])
