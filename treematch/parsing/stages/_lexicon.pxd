from libc.stdint cimport uint8_t, uint32_t

from treematch.parsing.tokens cimport Entry, HashTable, Stage


cdef class Lexicon(Stage):
    cdef HashTable table
    cdef const uint8_t[:, ::1] entries

    cdef Entry entry(self, uint32_t form) noexcept nogil
    cdef Entry entry_at(self, int row) noexcept nogil
