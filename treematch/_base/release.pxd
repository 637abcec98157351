cdef extern from "treematch/_base/release.h" nogil:
    void release(...)
