from libc.stdint cimport int32_t, uint32_t
from libcpp.vector cimport vector

from treematch._base.prefetch cimport prefetch

cdef struct Slot:
    uint32_t key
    int32_t row


cdef class HashTable:
    cdef vector[Slot] slots
    cdef uint32_t mask
    cdef readonly Py_ssize_t size

    cdef int find(self, uint32_t key) noexcept nogil


cdef inline void fetch_slot(HashTable table, uint32_t key) noexcept nogil:
    """Start to bring from memory what finding `key` will read."""
    prefetch(table.slots.data() + (key & table.mask))
