# A fact, as the rules leave it.

from libc.stdint cimport int16_t, uint8_t
from libcpp.vector cimport vector

# What a rule may set, by these names in lower case. A field that is not set is NaN.
cpdef enum Field:
    VALUE
    UP_TO       # the other end of a range
    DIMENSION   # what is measured, such as length or one currency
    SCALE       # a value in the dimension's base unit is value * scale + offset
    OFFSET
    KIN         # units that go by one name, as pounds of weight and of money do
    VAGUE       # it was called by that name alone, and so may be any of them
    PER         # of a rate: the dimension below the line, and how much of it
    PER_SCALE
    YEAR
    QUARTER
    MONTH
    DAY
    WEEKDAY
    SHIFT       # -1 for the last day, week or year, as `dimension` says; 1 for the next
    HOUR        # from 0 to 11
    MINUTE
    HALF        # 0 before noon, 1 after
    ZONE
    SPELLING    # a hash, where two spellings of one value may be two things
    ROUND       # of a numeral such as "two hundred": smaller numbers may still be added
    WEAK        # it is implied, as "a" implies one, so its words stay and it contradicts only in its very place

cdef enum:
    FIELD_COUNT = 22

cdef struct Values:
    double fields[FIELD_COUNT]

cdef struct Fact:
    const Values* values
    int16_t first, last     # its words
    int16_t counted         # a word among them that is no part of it, as in "5 requests a second", or -1
    int16_t target          # the word that it is about
    uint8_t meaning
    uint8_t is_weak
    uint8_t is_whole        # it has its words to itself, unlike the "non" of "non-stop"

# How two values are compared. A marker has none.
cpdef enum Form:
    MARKER, AMOUNT, RANK, LABEL, CODE, RATE, CALENDAR, CLOCK

cpdef enum Agreement:
    SEPARATE
    CLASH       # they contradict each other
    DIFFER      # they do, unless some other word makes up for it
    ALIKE       # one can answer the other, and the model decides
    SAME

# A word that only side 0 of a pair has is removed, and one of side 1 added.
cdef enum Kind:
    NEGATION_CHANGED, ROLES_CHANGED, NUMBER_CHANGED, NAME_CHANGED, MODALITY_CHANGED, SCOPE_CHANGED, QUESTION_CHANGED
    REPLACED, REMOVED, ADDED

# See meanings.Meaning.
cdef struct Meaning:
    uint8_t form, kind, least_place
    bint negates, is_about_value, keeps_subject, keeps_clause, is_courtesy, yields_to_negation

cdef enum:
    NOTHING = 0             # the meaning of no marker at all
    MOST_MEANINGS = 255


cdef class MeaningTable:
    cdef vector[Meaning] meanings
    cdef const uint8_t[:, ::1] agreements
    cdef const uint8_t[:, ::1] complements  # one is the other negated, as "at most" is "not over"

    cdef int agreement(self, const Fact* one, const Fact* other) noexcept nogil


cdef bint has_unit(const Fact* fact) noexcept nogil
cdef bint is_end_of(const Fact* single, const Fact* whole) noexcept nogil
