cdef extern from "treematch/_base/prefetch.h" nogil:
    void prefetch(const void* address)


cdef inline void prefetch_floats(const float* values, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(0, count, 16):  # a cache line
        prefetch(values + at)
