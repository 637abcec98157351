from libcpp.vector cimport vector

from treematch.analysis._words cimport Text
from treematch.analysis.facts._cascade cimport Cascade
from treematch.analysis.facts._items cimport Items, Written
from treematch.analysis._fact_records cimport Fact, Values


# Reads the facts of texts, and keeps them.
cdef class FactReader:
    cdef Cascade _cascade
    cdef Items _items
    cdef vector[Fact] _facts
    cdef vector[Values] _values
    cdef vector[size_t] _value_of_fact

    # Call `read` for each text, and then `hand_out` once, with those texts in that order.
    cdef int read(self, Text* text, const Written* written) except -1 nogil
    cdef void hand_out(self, vector[Text]& texts) noexcept nogil
