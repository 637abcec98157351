"""Checks a tree's shape once, and lays it out for the other kernels."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport fabs
from libc.string cimport memcpy

from collections import namedtuple

import numpy as np

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/trees/magnitudes.h"
    #include "cwembed/simd/each_target.h"
    """
    float largest_single "SIMD_PICK(largest_single)"(const float* numbers, Py_ssize_t count)

Spans = namedtuple("Spans", "leaves bounds")


cdef double largest_magnitude(const void* numbers, Py_ssize_t count, bint is_double) noexcept nogil:
    cdef Py_ssize_t at
    cdef double wide = 0
    if not is_double:
        return largest_single(<const float*>numbers, count)
    for at in range(count):
        wide = max(wide, fabs((<const double*>numbers)[at]))
    return wide


cdef int trace_outline(
    const int32_t* parents, int32_t nodes, vector[int32_t]& memory, Outline* outline
) except -1 nogil:
    memory.assign(9 * <size_t>nodes + 1, -1)
    cdef int32_t* members = memory.data()
    cdef int32_t* parent = members + nodes
    cdef int32_t* first = parent + nodes
    cdef int32_t* width = first + nodes
    cdef int32_t* first_child = width + nodes
    cdef int32_t* last_child = first_child + nodes
    cdef int32_t* next_sibling = last_child + nodes
    cdef int32_t* phrase_of = next_sibling + nodes
    cdef int32_t* member_start = phrase_of + nodes
    cdef int32_t node, above, leaf, phrase, root = 0, leaves = 0, seen = 0, next_leaf = 0, next_inner

    for node in range(nodes):
        if parents[node] < 0:
            root = node
        else:
            phrase_of[parents[node]] = 0  # for now, only says that the node has a child
    # Climbing from each leaf in turn orders every node's children by their first leaf.
    for leaf in range(nodes):
        if phrase_of[leaf] == 0:
            continue
        leaves += 1
        node = leaf
        while node != root:
            above = parents[node]
            if last_child[above] >= 0:
                next_sibling[last_child[above]] = node
                last_child[above] = node
                break
            first_child[above] = last_child[above] = node
            node = above
    if first_child[root] < 0 and nodes > 1:
        return 0

    # Children first. `member_start` counts each phrase's members for now.
    next_inner = leaves
    node = root
    while first_child[node] >= 0:
        node = first_child[node]
    while True:
        seen += 1
        if first_child[node] < 0:
            phrase = next_leaf
            next_leaf += 1
            first[phrase] = phrase
        elif first_child[node] == last_child[node]:
            phrase = phrase_of[first_child[node]]
        else:
            phrase = next_inner
            next_inner += 1
            first[phrase] = first[phrase_of[first_child[node]]]
            leaf = first_child[node]
            while leaf >= 0:
                parent[phrase_of[leaf]] = phrase
                leaf = next_sibling[leaf]
        if width[phrase] < 0:
            width[phrase] = next_leaf - first[phrase]
            last_child[node] = -2  # marks the lowest node of a phrase
        phrase_of[node] = phrase
        member_start[phrase + 1] = max(member_start[phrase + 1], 0) + 1
        if node == root:
            break
        if next_sibling[node] < 0:
            node = parents[node]
        else:
            node = next_sibling[node]
            while first_child[node] >= 0:
                node = first_child[node]
    if seen != nodes:
        return 0

    member_start[0] = 0
    for phrase in range(next_inner):
        member_start[phrase + 1] += member_start[phrase]
    for node in range(nodes):
        if last_child[node] == -2:
            above = node
            for seen in range(member_start[phrase_of[node]], member_start[phrase_of[node] + 1]):
                members[seen] = above
                above = parents[above]
    outline[0] = Outline(nodes, leaves, next_inner, members, member_start, parent, first, width)
    return 1


cdef class Packed:
    """A tree's outline and its vectors, ready for kernels that run without the GIL."""

    def __cinit__(self, shape, vectors):
        """`shape` is an array of parents, or another Packed; or None, for a kernel that traces the outline itself."""
        cdef Py_buffer view
        if isinstance(shape, Packed):
            self._copy_outline(shape)
        elif shape is not None:
            PyObject_GetBuffer(shape, &view, PyBUF_C_CONTIGUOUS)
            PyBuffer_Release(&view)  # the caller holds the array
            if not trace_outline(<int32_t*>view.buf, view.len // sizeof(int32_t), self.memory, &self.tree.outline):
                raise ValueError("parents has a cycle: some nodes do not lead to the root")
        self.vectors = vectors
        if vectors is None:
            return
        PyObject_GetBuffer(vectors, &view, PyBUF_C_CONTIGUOUS)
        self.tree.vectors, self.tree.dim = view.buf, view.shape[1]
        self.tree.is_double = view.itemsize == sizeof(double)
        PyBuffer_Release(&view)
        self.tree.largest = largest_magnitude(view.buf, self.tree.outline.nodes * self.tree.dim, self.tree.is_double)

    cdef int _copy_outline(self, Packed other) except -1:
        cdef const Outline* old = &other.tree.outline
        cdef size_t nodes = old.nodes
        if not nodes:
            raise ValueError("the tree has no outline yet")
        self.memory.resize(5 * nodes + 1)
        cdef int32_t* members = self.memory.data()
        memcpy(members, old.members, 4 * nodes * sizeof(int32_t))
        memcpy(members + 4 * nodes, old.member_start, (old.phrases + 1) * sizeof(int32_t))
        self.tree.outline = Outline(
            nodes, old.leaves, old.phrases, members, members + 4 * nodes, members + nodes, members + 2 * nodes,
            members + 3 * nodes,
        )
        return 0

    @property
    def node_count(self):
        return self.tree.outline.nodes

    @property
    def leaf_count(self):
        return self.tree.outline.leaves

    @property
    def dim(self):
        return self.tree.dim

    @property
    def largest(self):
        return self.tree.largest

    def parents(self):
        cdef Outline* outline = &self.tree.outline
        cdef int32_t phrase, at, above
        parents = np.empty(outline.nodes, dtype=np.int32)
        cdef Py_buffer view
        PyObject_GetBuffer(parents, &view, PyBUF_C_CONTIGUOUS)
        for phrase in range(outline.phrases):
            above = outline.members[outline.member_start[outline.parent[phrase]]] if outline.parent[phrase] >= 0 else -1
            for at in range(outline.member_start[phrase + 1] - 1, outline.member_start[phrase] - 1, -1):
                (<int32_t*>view.buf)[outline.members[at]] = above
                above = outline.members[at]
        PyBuffer_Release(&view)
        return parents

    def children_first(self):
        """Return all nodes in an order that has each after its children."""
        return np.array(<int32_t[:self.tree.outline.nodes]>self.tree.outline.members)

    def spans(self):
        """Return the leaf nodes from left to right, and per node the start and end of its leaves there."""
        cdef Outline* outline = &self.tree.outline
        cdef int32_t phrase, at
        leaves = np.empty(outline.leaves, dtype=np.int32)
        spans = np.empty((outline.nodes, 2), dtype=np.int32)
        cdef int32_t[::1] leaf_view = leaves
        cdef int32_t[:, ::1] span_view = spans
        for phrase in range(outline.phrases):
            if phrase < outline.leaves:
                leaf_view[phrase] = outline.members[outline.member_start[phrase]]
            for at in range(outline.member_start[phrase], outline.member_start[phrase + 1]):
                span_view[outline.members[at], 0] = outline.first[phrase]
                span_view[outline.members[at], 1] = outline.first[phrase] + outline.width[phrase]
        return Spans(leaves, spans)
