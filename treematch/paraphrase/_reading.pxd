from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from treematch.paraphrase._lexicon cimport Entries
from treematch.paraphrase._words cimport Key, Text, Word


cdef class Texts:
    cdef vector[Text] texts
    cdef Py_ssize_t dim
    cdef Entries lexicon
    cdef vector[Key] _keys
    cdef vector[Word] _words
    cdef vector[uint32_t] _letters
    cdef object _borrowed   # keeps alive what the structs point into


cdef void text_vector(const Text* text, Py_ssize_t dim, float* out) noexcept nogil
