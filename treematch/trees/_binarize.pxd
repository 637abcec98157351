from libc.stdint cimport int32_t
from libcpp.vector cimport vector

# Writes 2 * words - 1 parents: the words first, then each node after its children. `heads` count from 1
# and must be in range. Returns 0, or if they have a cycle the number of a word that leads to no root.
cdef int binarize_heads(
    const int32_t* heads, int32_t words, vector[int32_t]& memory, int32_t* parents
) except -1 nogil
