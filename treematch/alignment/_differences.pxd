from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.alignment._likeness cimport Likeness
from treematch.alignment._matches cimport TreeMatcher
from treematch.alignment._settings cimport Thresholds
from treematch.alignment._swaps cimport Swaps
from treematch.analysis cimport Kind, Text

cdef struct Change:
    uint8_t kind
    bint likely     # the others are shown only where nothing else explains a verdict
    bint sure       # it decides the verdict
    uint8_t loss    # in percent: how likely a learned judge finds it to lose the pair


cdef class Differences:
    cdef TreeMatcher matcher
    cdef Likeness likeness
    cdef Swaps swaps
    cdef Thresholds thresholds
    cdef const Text** texts
    cdef vector[Change] changes
    cdef vector[int32_t] owners[2]     # per word, its change, or -1
    cdef vector[int32_t] alignment[2]  # per word, what stands in its place on the other side, or -1
    cdef vector[float] coverage[2]     # per word, how surely the other side says it too
    cdef vector[uint8_t] detached[2]   # per word, whether it is in a clause that the other side lacks
    cdef int unanswered_negations, cancelled_negations, moved_negations
    cdef vector[int32_t] _counts

    cdef int run(self) except -1 nogil
    cdef int _find_coverage(self, int side) except -1 nogil
    cdef int _find_detached(self, int side) except -1 nogil
    cdef void _unalign(self, int side, int32_t word) noexcept nogil
    cdef bint _is_covered(self, int side, int32_t word) noexcept nogil
    cdef bint _is_loose(self, int side, int32_t word) noexcept nogil
    cdef int _closeness(self, int32_t left, int32_t right) noexcept nogil
    cdef void _align_leftovers(self) noexcept nogil
    cdef int32_t _add(self, Kind kind, bint likely) except -1 nogil
    cdef bint _is_answered(self, int side, int32_t negator) noexcept nogil
    cdef int32_t _antonym_near(self, int side, int32_t word) noexcept nogil
    cdef int _note_negations(self) except -1 nogil
    cdef int _note_roles(self) except -1 nogil
    cdef int _note_replacements(self) except -1 nogil
    cdef int _note_additions(self, int side) except -1 nogil
