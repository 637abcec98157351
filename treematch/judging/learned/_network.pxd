from libc.stdint cimport int8_t, int32_t, uint8_t
from libcpp.vector cimport vector

from treematch._base.aligned cimport AlignedFloats
from treematch.judging.learned._evidence cimport Evidence

# The layers, in the order in which they run.
cpdef enum Stage:
    WORD            # a word's vector and traits
    CONTEXT         # and its neighbours in the text and in the tree
    COMPARISON      # against its counterpart
    PHRASE          # and its neighbours' comparisons
    LOSS            # whether the other text fails to support the word
    TOTALS          # the named features
    SIDE            # all of that, for the question whether the other text supports this one
    ANSWER          # supported, neither or contradicted
    BOTH
    VERDICT         # paraphrase, given the lesser support; partial, if no paraphrase; similarity

cdef enum:
    STAGE_COUNT = 10
    OUTPUT_BLOCK = 16   # a layer's outputs are padded to a multiple of this

cdef struct Layer:
    const int8_t* weights
    const float* scales
    const float* biases
    int32_t inputs, outputs

cdef struct Logits:
    float answers[2][3]     # of each side
    float verdict[3]


cdef class Weights:
    cdef Layer layers[STAGE_COUNT]
    cdef const float[:, ::1] table
    cdef const float[::1] means, scales     # of the named features
    cdef int32_t width                      # of a word's state
    cdef list _borrowed


cdef class Network:
    cdef Weights weights
    cdef Evidence evidence
    cdef vector[float] losses       # a probability per word
    cdef AlignedFloats _sums
    cdef vector[uint8_t] _inputs
    cdef vector[uint8_t] _states
    cdef vector[uint8_t] _comparisons
    cdef vector[uint8_t] _pooled
    cdef vector[float] _totals

    cdef int run(self, const float* features, Logits* out) except -1 nogil
    cdef int _apply(self, Stage stage, int32_t rows, uint8_t* activations) except -1 nogil
    cdef int _start_sums(self, int first_id, int end_id) except -1 nogil
    cdef int _mix(self, Stage stage, uint8_t* states) except -1 nogil
    cdef int _compare(self) except -1 nogil
    cdef int _pool(self, int side) except -1 nogil
    cdef int _decide(self, const float* features, Logits* out) except -1 nogil
