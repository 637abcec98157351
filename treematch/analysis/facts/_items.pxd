# A text as the rules see it: a linked list of items. At first each is a run of letters, a run of digits or one symbol.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from treematch.analysis._words cimport Text
from treematch.analysis._fact_records cimport Values

# The categories that items have before any rule; the meanings come before them.
cpdef enum Category:
    WORD = 256
    DIGITS
    SYMBOL
    START
    END

cdef enum:
    NO_TAG = 255

# A bit for each of some literals, and of some categories and tags. Several share a bit.
cdef struct Signs:
    uint64_t literals, classes

cdef struct Item:
    const uint32_t* letters
    uint64_t hash           # of its letters; 0 once a rule has joined several words
    uint64_t joined         # the same for the written word from here on, if that has more pieces; else 0
    uint64_t stages         # a bit for each stage in which a pattern can start here
    int32_t last_piece
    Signs signs             # of all the tests that it passes
    uint32_t capitals       # a bit for each of its first letters that is one
    int32_t size
    int32_t word            # where it starts
    int32_t first, last     # the items, of those that the text began with, that it covers
    int32_t previous, next
    int32_t values          # in `Items.values`
    int32_t counted
    int32_t made_in         # the stage whose rule made it, or -1
    uint16_t category
    uint8_t tag
    bint touches            # there is no space before it
    bint continues          # it is a later piece of a written word
    bint is_asked           # its sentence ends with a question mark

# A text as it was given. The string must outlive this.
cdef struct Written:
    int kind
    const void* data
    const int32_t* offsets  # the start and end of each word


cdef class Items:
    cdef const Text* text
    cdef vector[Item] items
    cdef vector[Values] values  # the first has no field set

    cdef int split(self, const Text* text, const Written* written) except -1 nogil
    cdef int _split_word(self, int32_t word, const Written* written) except -1 nogil
    cdef int _append(self, int32_t word, const uint32_t* letters, int32_t size, int category) except -1 nogil
    cdef double spelling(self, int32_t first, int32_t last) noexcept nogil


cdef Written written_text(text, const int32_t* offsets) except *


cdef inline double as_field(uint64_t hash) noexcept nogil:
    """Keep as much of a hash as a double holds exactly, and never 0."""
    return <double>(hash >> 12 | 1)
