from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.alignment._differences cimport Change, Differences
from treematch.alignment._settings cimport Thresholds
from treematch.alignment._shortening cimport Shortener
from treematch.analysis cimport Text

# What the alignment says of a word.
cdef struct Link:
    int32_t partner     # or -1
    int32_t owner       # its change, or -1
    float coverage
    float best          # its highest sameness with any word of the other side
    uint8_t relation    # to its partner
    uint8_t shifts
    bint is_detached
    bint is_answered    # it is in a fact that has a partner


# A pair's alignment and changes, on the words as they were given.
cdef class Findings:
    cdef const Text* texts[2]
    cdef vector[Link] links[2]
    cdef vector[Change] changes
    cdef Thresholds thresholds

    cdef int take(self, Differences found, Shortener shortener) except -1 nogil
    cdef int32_t add(self, int kind, bint sure) except -1 nogil
    cdef void claim(self, int32_t change, int side, int32_t first, int32_t last) noexcept nogil
    cdef bint correspond(self, int32_t left, int32_t right) noexcept nogil
    cdef bint has_swap(self) noexcept nogil
    cdef bint is_quiet(self, int side, int32_t word) noexcept nogil
    cdef int tidy(self) except -1 nogil
    cdef unsigned sure_kinds(self) noexcept nogil
