from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from treematch._base.aligned cimport AlignedFloats
from treematch.alignment cimport Aligner
from treematch.judging._groups cimport Groups, Wanted
from treematch.judging._overlap cimport Place

# A feature is the smaller or the larger of two numbers in `Groups`. For one of both texts, they are the same number.
cdef struct Column:
    size_t first, second
    bint larger


cdef class FeatureKernel:
    cdef Aligner aligner
    cdef Wanted wanted
    cdef bint needs_alignment
    cdef vector[Column] columns
    cdef Groups groups
    cdef AlignedFloats _sums
    cdef vector[uint64_t] _concepts[2]
    cdef vector[Place] _places

    cdef int measure_pair(self, size_t left, size_t right, bint must_align, float* row) except -1 nogil
    cdef object empty_rows(self, Py_ssize_t lefts, Py_ssize_t rights)
    cdef int _measure_groups(self, bint must_align) except -1 nogil
