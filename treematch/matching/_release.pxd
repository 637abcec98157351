cdef extern from "treematch/matching/release.h" nogil:
    void release(...)
