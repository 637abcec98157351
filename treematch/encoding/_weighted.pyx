"""Unit-length weighted sums of word vectors, up a tree."""

from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

from treematch.trees cimport Packed, largest_magnitude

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


def compose(Packed tree not None, const float[:, ::1] leaves, const double[::1] weights, float[:, ::1] vectors):
    """`leaves` and `weights` are by position, and of any magnitude."""
    cdef const Outline* outline = &tree.tree.outline
    cdef vector[float] node_weights = vector[float](outline.nodes, -1)
    cdef int32_t node, leaf, position = 0
    cdef Py_ssize_t at, dim = vectors.shape[1]
    cdef double heaviest = 0, scale
    cdef const float* given
    with nogil:
        for leaf in range(outline.leaves):
            node_weights[lowest(outline, leaf)] = 0
            heaviest = max(heaviest, weights[leaf])
        # Only directions and proportions count, so both are scaled to where float32 squares are safe.
        for node in range(outline.nodes):
            if node_weights[node] < 0:
                continue
            node_weights[node] = weights[position] / heaviest if heaviest else 0
            given = &leaves[position, 0]
            scale = largest_magnitude(given, dim, False)
            scale = 1 / scale if scale else 0
            for at in range(dim):
                vectors[node, at] = given[at] * scale
            position += 1
        add_up(outline, node_weights.data(), dim, &vectors[0, 0])
