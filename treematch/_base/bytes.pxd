from libc.stdint cimport int8_t, uint8_t

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/_base/bytes.h"
    #include "cwembed/simd/each_target.h"
    """
    void to_bytes "SIMD_PICK(to_bytes)"(const float* values, float scale, float offset, Py_ssize_t size, uint8_t* out)
    void contrast "SIMD_PICK(contrast)"(const uint8_t* one, const uint8_t* other, int size, uint8_t* out)
    void add_products "SIMD_PICK(add_products)"(
        const uint8_t* rows, int row_count, int inputs, const int8_t* weights, const float* scales, const float* biases,
        int outputs, float* out)
