from libc.stdint cimport int8_t, uint32_t, uint64_t
from libcpp.vector cimport vector

cdef extern from "hashed_features.h" nogil:
    cdef struct WeightTable:
        const void* weights
        uint64_t rows

    cdef cppclass Features:
        uint32_t offsets[64]
        int count
        void start(WeightTable, uint64_t)
        void start_narrow(WeightTable, uint64_t)
        void add(uint64_t)
        void add(uint64_t, uint64_t)
        void add(uint64_t, uint64_t, uint64_t)
        void add(uint64_t, uint64_t, uint64_t, uint64_t)
        void add(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t)

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/parsing/stages/highest.h"
    #include "cwembed/simd/each_target.h"
    """
    int highest "SIMD_PICK(highest)"(const float* scores, int count)

cdef enum:
    COLUMNS = 64


cdef class Weights:
    cdef const int8_t[::1] array
    cdef WeightTable table
    cdef float margin

    cdef void score_all(self, const Features* features, float* scores) noexcept nogil
    cdef void score_two(self, const Features* features, float* scores) noexcept nogil
    cdef void update(self, const Features* features, int column, float sign) noexcept nogil
    cdef void tick(self) noexcept nogil


cdef class Learner(Weights):
    cdef vector[float] current, squares
    cdef vector[double] timed_steps
    cdef double clock
    cdef uint64_t random_state
    cdef float dropout

    cdef bint drops(self) noexcept nogil


cdef inline int strongest_rival(float* scores, int count, int gold, float margin) noexcept nogil:
    """Return the class that comes within `margin` of `gold` or beats it, else `gold`."""
    scores[gold] -= margin
    cdef int rival = highest(scores, count)
    scores[gold] += margin
    return rival
