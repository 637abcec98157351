from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.alignment._settings cimport Thresholds
from treematch.analysis cimport Text

# How a shared word's place in the sentence differs. Several can hold.
cdef enum:
    STAYED = 1       # the same role under the same governor
    RECAST = 2       # another role under the same governor
    MOVED = 4        # another governor
    INVERTED = 8     # it governs what governed it, in the same role
    DISPLACES = 16   # it took the slot of another shared word
    SWAPPED = 32     # and that word took its slot
    MIRRORED = 64    # it changed sides with another word around a verb or preposition, the voice being equal
    TRADED = 128     # it exchanged neighbours with another word that it is not joined to


cdef class Swaps:
    cdef Thresholds thresholds
    cdef const Text* texts[2]
    cdef const int32_t* alignment[2]  # per word, its counterpart, equal in meaning or not
    cdef const float* coverage[2]     # per word, how surely the other side says it too
    cdef vector[uint8_t] shifts[2]
    # The heaviest exchange of sides around each kind of word.
    cdef float around_verb, around_passive, around_preposition, around_conjunction

    cdef int run(self) except -1 nogil
    cdef bint _is_shared(self, int side, int32_t word) noexcept nogil
    cdef bint _is_nominal(self, int side, int32_t word) noexcept nogil
    cdef bint _corresponds(self, int side, int32_t own, int32_t other) noexcept nogil
    cdef int _fit(self, int side, int32_t own, int32_t other) noexcept nogil
    cdef void _compare_slots(self, int side) noexcept nogil
    cdef void _find_mirrors(self) noexcept nogil
    cdef int32_t _landmark(self, int side, int32_t word, int step) noexcept nogil
    cdef int _kept_landmarks(self, int32_t left, int32_t right) noexcept nogil
    cdef void _find_trades(self) noexcept nogil
    cdef void _find_exchanged_markers(self) noexcept nogil
