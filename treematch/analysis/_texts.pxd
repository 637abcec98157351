from libc.stdint cimport uint8_t, uint32_t
from libcpp.vector cimport vector

from treematch.analysis._grammar cimport Rules
from treematch.analysis._lexicon cimport Entries
from treematch.analysis._words cimport Key, Text, Word
from treematch.analysis._fact_records cimport MeaningTable


cdef class AnalyzedTexts:
    cdef vector[Text] texts
    cdef Py_ssize_t dim
    cdef Entries lexicon
    cdef Rules rules
    cdef MeaningTable meanings
    cdef vector[Key] _keys
    cdef vector[Word] _words
    cdef vector[uint32_t] _letters
    cdef vector[uint32_t] _ordinary
    cdef vector[uint8_t] _traits
    cdef vector[uint32_t] _sounds
    cdef object _borrowed   # keeps alive what the structs point into
