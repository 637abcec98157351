from libc.stdint cimport int32_t, uint8_t, uint32_t
from libcpp.vector cimport vector

from ._words cimport Letter

# See `characters.Character`; the arrays have an entry for each letter that it folds to.
cdef struct Character:
    uint32_t folded[3]
    uint32_t hashed[3]
    uint8_t vowels[3]
    uint8_t length, kind, upper, lossy


cdef class Alphabet:
    cdef object _conventions
    cdef Character* _characters  # filled as characters turn up; the pages that are never touched take no memory

    cdef int _learn(self, uint32_t code) except -1
    cdef int read(self, list texts, vector[Letter]& letters, vector[int32_t]& starts) except -1
