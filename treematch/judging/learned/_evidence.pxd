# What the judge's network reads of an aligned pair. Every number is a byte from 0 to FULL, so none is rounded again.

from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch._base.aligned cimport AlignedFloats
from treematch._base.flat_map cimport FlatMap
from treematch.alignment cimport Aligner
from treematch.analysis cimport Key

cdef enum:
    FULL = 127

# Where each kind of id begins in the network's table. Saved judges go by these, and by the order of the fields below.
cpdef enum TableRow:
    FIRST_TAG = 0
    FIRST_ARC = 32
    FIRST_CLASS = 96
    FIRST_ROLE = 128
    FIRST_RELATION = 136
    FIRST_CHANGE = 144      # no change, then each kind
    FIRST_WORD = 160        # an unlisted word, then the listed ones

cdef struct Ids:
    int32_t word, tag, arc, word_class, role
    int32_t relation, change    # these two are about the counterpart

# Positions among the words of both sides, or -1.
cdef struct Neighbours:
    int32_t before, after, head
    int32_t counterpart     # its partner, or else the word that is most like it

cdef struct Traits:
    uint8_t is_content, is_number, is_name, is_nominal, is_negator, is_negated, is_passive, is_lead_in
    uint8_t has_capital, is_abjad, is_known, is_in_phrase, has_subject, rarity, importance, weight

# A word against its counterpart.
cdef struct Contrast:
    uint8_t is_aligned, sameness, cosine, coverage, best_sameness, its_coverage, is_detached, is_answered
    uint8_t same_form, same_tag, same_arc, same_role, same_head, same_governor, same_before, same_after
    uint8_t negation_differs, voice_differs, is_greater, is_likely, is_sure, distance, phrase_cosine, phrase_coverage
    uint8_t shifts[8]


cdef class WordRows:
    cdef FlatMap rows
    cdef int32_t count


cdef class Evidence:
    cdef Aligner aligner
    cdef WordRows listed
    cdef Py_ssize_t width       # of a word: its vector and its Traits
    cdef int32_t starts[3]      # of each side's words, and their end
    cdef vector[uint8_t] words
    cdef vector[Ids] ids
    cdef vector[Neighbours] neighbours
    cdef vector[Contrast] contrasts
    cdef AlignedFloats _phrases
    cdef vector[float] _weights
    cdef vector[float] _covered
    cdef vector[int32_t] _waiting

    cdef int gather(self) except -1 nogil
    cdef void _describe(self, int side, int32_t at) noexcept nogil
    cdef const Key* _meant(self, int side, int32_t at, int32_t its) noexcept nogil
    cdef int32_t _counterpart(self, int side, int32_t at) noexcept nogil
    cdef int _sum_phrases(self) except -1 nogil
    cdef bint _correspond(self, int side, int32_t own, int32_t other) noexcept nogil
    cdef void _contrast(self, int side, int32_t at) noexcept nogil


cdef inline uint8_t as_byte(float value) noexcept nogil:
    """Round, within 0 and FULL. NaN gives 0."""
    value = value if value > 0 else <float>0
    return <int32_t>((value if value < <float>FULL else <float>FULL) + <float>0.5)
