from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.paraphrase._lexicon cimport Entries
from treematch.paraphrase._words cimport Text, Word

# How two words are tied, beyond the lexicon's Relations.
cdef enum Tie:
    EQUAL = 6
    RESPELLED = 7

cdef struct Cell:
    float cosine
    float sameness      # from 0 to 1: how surely one word can stand for the other
    uint8_t tie         # a Relation or a Tie


# Every word of one text against every word of the other. Side 0 has the rows.
cdef class Likeness:
    cdef const Text* texts[2]
    cdef Py_ssize_t dim
    cdef Entries lexicon
    cdef vector[Cell] cells
    cdef vector[float] meanings[2]     # a unit vector per word, drawn towards its equivalent on the other side
    cdef vector[int32_t] nearest[2]    # per word, the other side's word with the highest sameness
    cdef vector[float] _plain[2]
    cdef vector[float] _cosines

    cdef int fill(self, const Text* left, const Text* right) except -1 nogil
    cdef void _undo_cuts(self) noexcept nogil
    cdef void _consult_lexicon(self, int side) noexcept nogil
    cdef void _find_acronyms(self, int side) noexcept nogil
    cdef int _draw_together(self, int side) except -1 nogil


cdef inline Cell* cell_of(Likeness table, int side, int32_t own, int32_t other) noexcept nogil:
    return &table.cells[other * table.texts[1].size + own if side else own * table.texts[1].size + other]
