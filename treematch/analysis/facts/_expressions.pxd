from libc.stdint cimport int32_t, uint8_t

from treematch.analysis.facts._items cimport Items

cpdef enum Operation:
    CONSTANT
    FIELD           # these three read the item of the variable `left`; `right` says what of it
    PROPERTY
    LETTER          # of the item, or if `right` is 1 of its lemma; `constant` is the index
    NOT
    AND
    OR
    ADD
    SUBTRACT
    MULTIPLY
    DIVIDE
    REMAINDER
    POWER
    LESS
    AT_MOST
    EQUAL

cpdef enum Property:
    CATEGORY, TAG, ARC, FORM, LEMMA, LENGTH, CAPITALS, TOUCHES, IS_ASKED, HAS_AUXILIARY, HAS_SUBJECT, LETTERS

# The variables that every rule has. WHOLE stands for all that it replaces.
cpdef enum Variable:
    FIRST, LAST, BEFORE, AFTER, WHOLE

cdef enum:
    MOST_VARIABLES = 12

# Its operands come before it.
cdef struct Expression:
    double constant
    int32_t left, right
    uint8_t operation


cdef double evaluate(const Expression* expressions, int32_t at, Items text, const int32_t* variables) noexcept nogil


cdef inline bint is_true(double value) noexcept nogil:
    return value < 0 or value > 0
