from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from treematch.analysis._lexicon cimport Entries
from treematch.analysis._words cimport Text

cdef enum:
    LONGEST_AFFIX = 12

# See analyzer.Weighting.
cdef struct Weighting:
    double least_importance, most_importance, rare
    double number, content, content_by_rarity, reporting, negator_or_pronoun, function_word
    int32_t longest_lead_in

# Two affixes that make opposites of a stem.
cdef struct Opposition:
    uint32_t letters[2][LONGEST_AFFIX]
    int32_t sizes[2]
    bint is_suffix, negates


# A language's spelling and grammar, and a model's weighting.
cdef class Rules:
    cdef vector[uint8_t] traits       # by letter, as far as the last that has any
    cdef vector[uint32_t] ordinary    # likewise
    cdef vector[uint32_t] sounds      # likewise
    cdef bint agent_marker_shows_passive
    cdef vector[uint64_t] negations_or_prepositions
    cdef vector[Opposition] oppositions
    cdef Weighting weighting

    cdef int _add_sounds(self, entries) except -1
    cdef int _add_oppositions(self, pairs, bint is_suffix, bint negates) except -1
    cdef bint may_be_preposition(self, uint64_t form) noexcept nogil


# Fills in what each word means and does, from its keys, tag, head and arc.
cdef void analyze_text(Text* text, Entries lexicon, Rules rules) noexcept nogil
