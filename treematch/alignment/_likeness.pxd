from libc.stdint cimport int32_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from treematch._base.aligned cimport AlignedFloats
from treematch.alignment._settings cimport Sameness
from treematch.analysis cimport Entries, Text

# How two words are related, beyond the lexicon's Relations.
cdef enum:
    EQUAL = 6
    RESPELLED = 7

cdef struct WordPair:
    float cosine
    float sameness      # from 0 to 1: how surely one word can stand for the other
    uint8_t relation

cdef struct Clues:
    uint64_t has, seeks


# Every word of one text against every word of the other. Side 0 has the rows.
cdef class Likeness:
    cdef const Text* texts[2]
    cdef Py_ssize_t dim
    cdef Entries lexicon
    cdef Sameness scale
    cdef vector[WordPair] pairs
    cdef AlignedFloats meanings[2]     # a unit vector per word, drawn towards its equivalent on the other side
    cdef vector[int32_t] nearest[2]    # per word, the other side's word with the highest sameness
    cdef AlignedFloats _plain[2]
    cdef vector[float] _cosines
    cdef vector[Clues] _clues
    cdef vector[int32_t] _doubtful

    cdef int fill(self, const Text* left, const Text* right) except -1 nogil
    cdef void _compare_vectors(self) noexcept nogil
    cdef int _compare_words(self) except -1 nogil
    cdef void _undo_cuts(self) noexcept nogil
    cdef void _consult_lexicon(self, int side) noexcept nogil
    cdef void _find_acronyms(self, int side) noexcept nogil
    cdef void _tie_acronym(self, int side, int32_t acronym, int32_t start, int32_t end) noexcept nogil
    cdef void _compare_sounds(self, int side) noexcept nogil
    cdef int _draw_together(self, int side) except -1 nogil


cdef inline WordPair* word_pair(Likeness table, int side, int32_t own, int32_t other) noexcept nogil:
    return &table.pairs[other * table.texts[1].size + own if side else own * table.texts[1].size + other]


cdef inline float best_sameness(Likeness table, int side, int32_t word) noexcept nogil:
    return word_pair(table, side, word, table.nearest[side][word]).sameness
