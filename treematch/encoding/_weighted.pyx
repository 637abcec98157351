"""Unit-length weighted sums of word vectors, up a tree."""

from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

from treematch._base.prefetch cimport prefetch_floats
from treematch.trees cimport Packed, largest_magnitude

import numpy as np

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/encoding/sums.h"
    #include "cwembed/simd/each_target.h"
    """
    void pass_up "SIMD_PICK(pass_up)"(float* row, float share, float* total, Py_ssize_t dim)
    void copy_scaled "SIMD_PICK(copy_scaled)"(const float* source, double scale, float* to, Py_ssize_t dim)

ctypedef const float* Leaf

cdef enum:
    MOST_PREFETCHED = 144  # numbers of a vector; the CPU follows a longer one by itself
    FEWEST_WITHOUT_GIL = 1 << 15  # numbers; for fewer, getting the GIL back may take longer than the work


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


cdef void add_up_scaled(const Outline* outline, const Leaf* leaves, const double* weights, Py_ssize_t dim,
                        float* node_weights, float* vectors) noexcept nogil:
    """`leaves` and `weights` are by position, and of any magnitude. `node_weights` is scratch."""
    cdef int32_t node, leaf, position = 0
    cdef double heaviest = 0, scale
    for node in range(outline.nodes):
        node_weights[node] = -1
    for leaf in range(outline.leaves):
        node_weights[lowest(outline, leaf)] = 0
        heaviest = max(heaviest, weights[leaf])
    # Only directions and proportions count, so both are scaled to where float32 squares are safe.
    for node in range(outline.nodes):
        if node_weights[node] < 0:
            continue
        node_weights[node] = weights[position] / heaviest if heaviest else 0
        scale = largest_magnitude(leaves[position], dim, False)
        copy_scaled(leaves[position], 1 / scale if scale else 0, vectors + node * dim, dim)
        position += 1
    add_up(outline, node_weights, dim, vectors)


cdef composed(Packed tree, vector[Leaf]& leaves, const double* weights, Py_ssize_t dim):
    cdef const Outline* outline = &tree.tree.outline
    cdef vector[float] node_weights = vector[float](outline.nodes)
    if not 0 < outline.leaves == <Py_ssize_t>leaves.size() or not dim:
        raise ValueError(f"a tree of {outline.leaves} leaves cannot take {leaves.size()} vectors of {dim} numbers")
    vectors = np.empty((outline.nodes, dim), dtype=np.float32)
    cdef float[:, ::1] view = vectors
    if outline.nodes * dim < FEWEST_WITHOUT_GIL:
        add_up_scaled(outline, leaves.data(), weights, dim, node_weights.data(), &view[0, 0])
    else:
        with nogil:
            add_up_scaled(outline, leaves.data(), weights, dim, node_weights.data(), &view[0, 0])
    return vectors


def compose(Packed tree not None, const float[:, ::1] leaves not None, const double[::1] weights not None):
    """Return a vector per node, from a vector and a weight per leaf."""
    cdef vector[Leaf] starts
    cdef Py_ssize_t at
    for at in range(min(leaves.shape[0], weights.shape[0])):
        starts.push_back(&leaves[at, 0])
    return composed(tree, starts, &weights[0], leaves.shape[1])


def compose_rows(Packed tree not None, const Py_ssize_t[::1] rows not None, const float[:, ::1] matrix not None,
                 const float[::1] frequencies, float half_weight, const float[:, ::1] unknown):
    """The same for rows of a matrix, weighted by their `frequencies`. Each row of -1 takes the next of `unknown`."""
    cdef vector[Leaf] leaves
    cdef vector[double] weights = vector[double](rows.shape[0], 1)
    cdef Py_ssize_t at, row, dim = matrix.shape[1], unknown_count = 0
    leaves.reserve(rows.shape[0])
    for at in range(rows.shape[0]):
        row = rows[at]
        if 0 <= row < matrix.shape[0] and (frequencies is None or row < frequencies.shape[0]):
            leaves.push_back(&matrix[row, 0])
            prefetch_floats(leaves.back(), min(dim + 1, <Py_ssize_t>MOST_PREFETCHED))  # a row may straddle a line
            if frequencies is not None:
                weights[at] = <float>(half_weight / <float>(half_weight + frequencies[row]))
        elif row < 0 and unknown is not None and unknown_count < unknown.shape[0] and unknown.shape[1] == dim:
            leaves.push_back(&unknown[unknown_count, 0])
            unknown_count += 1
        else:
            raise ValueError(f"there is no vector for row {row}")
    return composed(tree, leaves, weights.data(), dim)
