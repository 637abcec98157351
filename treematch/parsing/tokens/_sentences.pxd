from ._hash_table cimport HashTable
from ._words cimport Words


cdef void close_sentence(Words batch, int end) noexcept nogil
cdef void split_sentences(Words batch, HashTable openers) noexcept nogil
