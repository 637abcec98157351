from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.analysis cimport AnalyzedTexts, Fact, Text, Word


cdef class Shortener:
    cdef AnalyzedTexts analyzed
    cdef const Text* given[2]
    cdef const Text* texts[2]           # the given ones, if there was nothing to shorten
    cdef vector[int32_t] places[2]      # per given word, the word of `texts` that stands for it, or -1
    cdef vector[int32_t] sources[2]     # per word of `texts`, the given word that it was
    cdef Text _shortened[2]
    cdef vector[Word] _words[2]
    cdef vector[int32_t] _heads[2]
    cdef vector[uint8_t] _is_paired[2]  # per fact
    cdef bint _has_changed

    cdef int run(self, const Text* left, const Text* right) except -1 nogil
    cdef void _pair(self, bint worded_alike) noexcept nogil
    cdef void _merge(self, int side, const Fact* fact, const Word* model) noexcept nogil
    cdef void _drop(self, int side, const Fact* fact) noexcept nogil
    cdef void _remove(self, int side, int32_t word, int32_t heir) noexcept nogil
    cdef bint _says_something(self, int side) noexcept nogil
    cdef int _close_gaps(self, int side) except -1 nogil
