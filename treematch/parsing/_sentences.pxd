from ._table cimport Table
from ._words cimport Words


cdef void close_sentence(Words batch, int end) noexcept nogil
cdef void split_sentences(Words batch, Table openers) noexcept nogil
