from libc.stdint cimport int32_t

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/_base/products.h"
    #include "cwembed/simd/each_target.h"
    """
    float dot "SIMD_PICK(dot)"(const float* one, const float* other, Py_ssize_t size)
    void all_dots "SIMD_PICK(all_dots)"(
        const float* rows, int row_count, const float* columns, int column_count, Py_ssize_t size, float* out)
    void add_scaled "SIMD_PICK(add_scaled)"(float* total, const float* piece, float scale, Py_ssize_t size)
    void set_scaled "SIMD_PICK(set_scaled)"(float* target, const float* piece, float scale, Py_ssize_t size)
    float make_unit "SIMD_PICK(make_unit)"(float* vector, Py_ssize_t size)
    void sum_chosen "SIMD_PICK(sum_chosen)"(
        const float* table, const int32_t* rows, int count, Py_ssize_t size, float* out)
