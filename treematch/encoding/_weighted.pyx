"""Unit-length weighted sums of word vectors, up a tree."""

from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from treematch.trees._outline cimport Packed

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/encoding/sums.h"
    #include "cwembed/simd/each_target.h"
    """
    void pass_up "SIMD_PICK(pass_up)"(float* row, float share, float* total, Py_ssize_t dim)


cdef inline int32_t lowest(const Outline* outline, int32_t phrase) noexcept nogil:
    return outline.members[outline.member_start[phrase]]


cdef void add_up(const Outline* outline, const float* weights, Py_ssize_t dim, float* vectors) noexcept nogil:
    cdef int32_t phrase, node, at
    cdef float* total
    for phrase in range(outline.leaves, outline.phrases):
        memset(vectors + lowest(outline, phrase) * dim, 0, dim * sizeof(float))
    for phrase in range(outline.phrases):
        node = lowest(outline, phrase)
        total = vectors + lowest(outline, outline.parent[phrase]) * dim if outline.parent[phrase] >= 0 else NULL
        pass_up(vectors + node * dim, weights[node] if phrase < outline.leaves else -1, total, dim)
        for at in range(outline.member_start[phrase] + 1, outline.member_start[phrase + 1]):
            memcpy(vectors + outline.members[at] * dim, vectors + node * dim, dim * sizeof(float))


def compose(Packed tree not None, const float[::1] weights, float[:, ::1] vectors):
    with nogil:
        add_up(&tree.tree.outline, &weights[0], vectors.shape[1], &vectors[0, 0])
