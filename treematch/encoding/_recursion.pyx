"""The recursive autoencoder's loops.

A tree of n leaves is n - 1 *merges*. Rows 0 .. n - 1 are the leaves by position, and merge j joins two
earlier rows into row n + j.
"""

from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from treematch.trees cimport Outline, Packed

from collections import namedtuple

import numpy as np

Gradient = namedtuple("Gradient", "error decoded weights")


cdef extern from "treematch/encoding/recursion.h" nogil:
    int padded(int size)

    cdef struct Layers:
        int dim
        float* rows

    cdef struct Forest:
        int leaves, merges
        const int32_t* children
        const float* words

    void encode_rows "SIMD_PICK(encode_rows)"(Layers, Forest, const int32_t*, int, float*) except +
    double add_gradient "SIMD_PICK(add_gradient)"(Layers, Forest, bint, Layers, int64_t*) except +


cdef enum:
    MAX_ROWS = 1 << 24


cdef int find_merges(const Outline* tree, vector[int32_t]& children, vector[int32_t]& node_rows) except -1 nogil:
    """Join the children of each node from left to right. A unary node shares its child's row."""
    cdef int32_t phrase, at, node, row, first, position = 0
    # Per leaf in depth-first order: the largest part so far that starts there, and where that part ends.
    cdef vector[int32_t] tops, ends
    tops.resize(tree.leaves)
    ends.resize(tree.leaves)
    children.reserve(2 * tree.leaves)
    node_rows.assign(tree.nodes, -1)
    for phrase in range(tree.leaves):
        node_rows[tree.members[tree.member_start[phrase]]] = 0
    for node in range(tree.nodes):
        if node_rows[node] == 0:
            node_rows[node] = position
            position += 1
    for phrase in range(tree.phrases):
        first = tree.first[phrase]
        if phrase < tree.leaves:
            tops[first], ends[first] = node_rows[tree.members[tree.member_start[phrase]]], first + 1
        while ends[first] < first + tree.width[phrase]:
            row = tree.leaves + children.size() // 2
            children.push_back(tops[first])
            children.push_back(tops[ends[first]])
            tops[first], ends[first] = row, ends[ends[first]]
        for at in range(tree.member_start[phrase], tree.member_start[phrase + 1]):
            node_rows[tree.members[at]] = tops[first]
    return 0


def merges(Packed tree not None):
    """Return the two rows that each merge joins."""
    cdef vector[int32_t] children, node_rows
    find_merges(&tree.tree.outline, children, node_rows)
    return np.array(children, dtype=np.int32).reshape(-1, 2)


cdef class Kernel:
    """Computes with an autoencoder's padded weights (see recursion.h), which it keeps alive."""

    cdef Layers layers
    cdef float[:, ::1] weights

    def __cinit__(self, float[:, ::1] weights not None, int dim):
        if not (0 < dim < 1 << 16 and weights.shape[0] == 4 * dim + 3 and weights.shape[1] == padded(dim)):
            raise ValueError(f"the weights do not have the shape for {dim} dimensions")
        self.weights = weights
        self.layers = Layers(dim, &weights[0, 0])

    def encode(self, Packed tree not None, const float[:, ::1] words not None):
        """Return a vector per node from a vector per leaf."""
        cdef const Outline* outline = &tree.tree.outline
        if words.shape[0] != outline.leaves or words.shape[1] != self.layers.dim or not 0 < outline.nodes < MAX_ROWS:
            raise ValueError(f"the autoencoder needs {outline.leaves} leaf vectors of {self.layers.dim} dimensions")
        result = np.empty((outline.nodes, self.layers.dim), dtype=np.float32)
        cdef float[:, ::1] vectors = result
        cdef vector[int32_t] children, node_rows
        cdef Forest forest
        with nogil:
            find_merges(outline, children, node_rows)
            forest = Forest(outline.leaves, outline.leaves - 1, children.data(), &words[0, 0])
            encode_rows(self.layers, forest, node_rows.data(), outline.nodes, &vectors[0, 0])
        return result

    def gradient(self, const float[:, ::1] words not None, const int32_t[:, ::1] children not None, bint unfolding):
        """Return a forest's summed squared error, the number of decoded vectors in it, and its gradient."""
        if (
            words.shape[1] != self.layers.dim or children.shape[1] != 2
            or not 0 < children.shape[0] < words.shape[0] < MAX_ROWS
        ):
            raise ValueError("the words and merges do not have the shapes of a forest")
        cdef Py_ssize_t merge, side
        for merge in range(children.shape[0]):
            for side in range(2):
                if not 0 <= children[merge, side] < words.shape[0] + merge:
                    raise ValueError(f"merge {merge} does not join earlier rows")
        result = np.zeros((self.weights.shape[0], self.weights.shape[1]), dtype=np.float32)
        cdef float[:, ::1] rows = result
        cdef Forest forest = Forest(words.shape[0], children.shape[0], &children[0, 0], &words[0, 0])
        cdef Layers gradient = Layers(self.layers.dim, &rows[0, 0])
        cdef int64_t compared = 0
        cdef double error
        with nogil:
            error = add_gradient(self.layers, forest, unfolding, gradient, &compared)
        return Gradient(error, compared, result)
