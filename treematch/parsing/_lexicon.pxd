from libc.stdint cimport uint8_t, uint32_t

from ._table cimport Table
from ._words cimport Entry, Stage


cdef class Lexicon(Stage):
    cdef Table table
    cdef const uint8_t[:, ::1] entries

    cdef Entry entry(self, uint32_t form) noexcept nogil
