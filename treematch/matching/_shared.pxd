from libc.stdint cimport int32_t

cdef extern from "treematch/matching/scratch.h" nogil:
    cppclass Scratch[T]:
        T* take(size_t count) except +

# Phrases of both trees share one numbering, by *slot*: the left tree's from 0, the right tree's from
# `offset`. Each side is padded to a multiple of eight with at least one spare slot.
cdef extern from "treematch/matching/problem.h" nogil:
    struct Problem:
        int offset
        int slots
        float* distances
        float* mirrored
        double* widths
        double* first_rows
        double* last_rows
        double gap
        double bonus

# Two slots. A match is a list of these, left phrase first.
cdef struct Link:
    int32_t left
    int32_t right
