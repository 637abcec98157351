from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.matching._shared cimport Link, Scratch
from treematch.matching._table cimport Table


cdef class Rounding:
    cdef Table table
    cdef vector[Link] links
    cdef vector[uint8_t] _chosen      # per slot: whether it is in the cut
    cdef vector[int32_t] _pieces[2]   # the cut's slots, per tree
    cdef vector[double] _saving
    cdef vector[int32_t] _waiting
    cdef Scratch[double] _numbers
    cdef Scratch[int32_t] _integers

    cdef int cut(self, const double* covered) except -1 nogil
    cdef int even_out(self, const double* nearest) except -1 nogil
    cdef bint is_even(self) noexcept nogil
    cdef int assign(self) except -1 nogil
    cdef int _list_pieces(self) except -1 nogil
