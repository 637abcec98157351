from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from treematch.alignment._contrasts cimport Contrasts
from treematch.alignment._differences cimport Differences
from treematch.alignment._findings cimport Findings
from treematch.alignment._likeness cimport Likeness
from treematch.alignment._matches cimport TreeMatcher
from treematch.alignment._shortening cimport Shortener
from treematch.analysis cimport AnalyzedTexts, Text


cdef class Aligner:
    cdef AnalyzedTexts texts
    cdef Shortener shortener
    cdef Likeness likeness
    cdef TreeMatcher matcher
    cdef Differences differences
    cdef Findings findings
    cdef Contrasts contrasts
    cdef bint mirrored              # side 0 of those above is the caller's right text
    cdef vector[int32_t] _noted     # per pair: how many changes; per change: its fields, and two lists of words

    # For a pair, call `start`, then `matcher.match_plain` if it is needed, then `align` if that is.
    cdef bint turn_to(self, AnalyzedTexts texts) noexcept
    cdef int start(self, size_t left, size_t right) except -1 nogil
    cdef int align(self) except -1 nogil
    # What was found in many pairs can be noted without the GIL, and then taken at once.
    cdef int note_changes(self) except -1 nogil
    cdef list take_changes(self)
    cdef int _choose(self, size_t left, size_t right, const Text** sides) except -1 nogil
