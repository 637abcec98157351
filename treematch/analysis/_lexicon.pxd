from libc.stdint cimport int32_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from treematch._base.flat_map cimport FlatMap

# Saved lexicons hold these numbers: add to the end only.
cpdef enum WordClass:
    OPEN
    NEGATION        # not, never, without
    REFUSAL         # fail, refuse, deny: negations that are content words
    CARDINAL
    MULTIPLIER      # hundred, million
    ORDINAL
    LIGHT           # says little, however it is tagged
    PRONOUN
    MODAL
    QUANTIFIER
    QUESTION
    RELATIVE
    BY              # marks the agent of a passive
    OF
    TO
    AND
    DATE            # months and weekdays
    REPORTING       # say, report
    MUTUAL          # meet, marry: its subject and object may change places
    ONLY            # after a negation, undoes it
    UNIT

cpdef enum Relation:
    UNRELATED
    SYNONYM
    DERIVED
    BROADER
    ANTONYM
    RIVAL

cdef enum:
    STRENGTHS = 32          # a link's code is its relation times this, plus its strength
    LONGEST_PHRASE = 4
    FILTER_BITS = 1 << 20


cdef class Entries:
    cdef FlatMap ids                   # these two give an entry plus 1
    cdef FlatMap phrases
    cdef const uint8_t[::1] classes
    cdef const double[::1] values
    cdef const int32_t[::1] groups     # entries of one group mean the same
    cdef const int32_t[::1] starts     # each link is listed under one of its two entries
    cdef const int32_t[::1] others
    cdef const uint8_t[::1] codes
    cdef vector[uint8_t] phrase_filter # a bit for each phrase's hash. It fits the cache, and most runs are no phrase


cdef class Vocabulary:
    cdef FlatMap rows   # of the words that have a vector, plus 1


cdef inline uint64_t mixed(uint64_t state, uint64_t value) noexcept nogil:
    state = (state ^ value) * 0x9E3779B97F4A7C15ULL + 1
    return state ^ (state >> 29)


cdef inline uint64_t hash_of(str word):
    cdef uint64_t state = 0
    cdef Py_UCS4 letter
    for letter in word:
        state = mixed(state, letter)
    return state
