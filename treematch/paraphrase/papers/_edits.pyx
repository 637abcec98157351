"""Edit distances of sequences and of ordered trees. Inserting or deleting costs 1."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from treematch._base.parallel import abandoned


def sequence_distance(const double[:, ::1] substitutions not None):
    """Levenshtein's distance, where putting item j in place of item i costs `substitutions[i, j]`."""
    cdef Py_ssize_t i, j, columns = substitutions.shape[1]
    cdef vector[double] row
    cdef double diagonal, above
    row.resize(columns + 1)
    with nogil:
        for j in range(columns + 1):
            row[j] = j
        for i in range(substitutions.shape[0]):
            diagonal, row[0] = row[0], i + 1
            for j in range(columns):
                above = row[j + 1]
                row[j + 1] = min(diagonal + substitutions[i, j], above + 1, row[j] + 1)
                diagonal = above
    return row[columns]


cdef vector[int32_t] key_roots(const int32_t[::1] labels, const int32_t[::1] leftmost) except *:
    """Return, in rising order, the highest node over each leftmost leaf."""
    cdef vector[int32_t] roots, highest
    cdef int32_t node
    if not 0 < labels.shape[0] == leftmost.shape[0] < 1 << 15:
        raise ValueError("a tree needs a label and a leftmost leaf for each of 1 to 32,767 nodes")
    highest.resize(leftmost.shape[0])
    for node in range(leftmost.shape[0]):
        if not 0 <= leftmost[node] <= node:
            raise ValueError(f"the leftmost leaf of node {node} is out of range")
        highest[leftmost[node]] = node
    for node in range(leftmost.shape[0]):
        if highest[leftmost[node]] == node:
            roots.push_back(node)
    return roots


cdef struct Ordered:
    const int32_t* labels
    const int32_t* leftmost
    int32_t size


cdef void compare_subtrees(
    Ordered a, int32_t a_root, Ordered b, int32_t b_root, int32_t* forests, int32_t* trees
) noexcept nogil:
    """Fill `trees` for the nodes on both roots' left edges. forests[i, j] is for their first i and j nodes."""
    cdef int32_t a_first = a.leftmost[a_root], b_first = b.leftmost[b_root], u, v, i, j, before_u, before_v, cost
    cdef Py_ssize_t width = b_root - b_first + 2
    for j in range(width):
        forests[j] = j
    for u in range(a_first, a_root + 1):
        i = u - a_first + 1
        before_u = max(a.leftmost[u] - a_first, 0)
        forests[i * width] = i
        for v in range(b_first, b_root + 1):
            j = v - b_first + 1
            before_v = max(b.leftmost[v] - b_first, 0)
            cost = min(forests[(i - 1) * width + j], forests[i * width + j - 1]) + 1
            if before_u == 0 and before_v == 0:
                cost = min(cost, forests[(i - 1) * width + j - 1] + (a.labels[u] != b.labels[v]))
                trees[u * b.size + v] = cost
            else:
                cost = min(cost, forests[before_u * width + before_v] + trees[u * b.size + v])
            forests[i * width + j] = cost


def tree_distance(
    const int32_t[::1] a_labels not None,
    const int32_t[::1] a_leftmost not None,
    const int32_t[::1] b_labels not None,
    const int32_t[::1] b_leftmost not None,
):
    """Zhang and Shasha's distance. Nodes are in postorder, each with its label and its leftmost leaf."""
    cdef vector[int32_t] a_roots = key_roots(a_labels, a_leftmost), b_roots = key_roots(b_labels, b_leftmost)
    cdef Ordered a = Ordered(&a_labels[0], &a_leftmost[0], a_labels.shape[0])
    cdef Ordered b = Ordered(&b_labels[0], &b_leftmost[0], b_labels.shape[0])
    cdef vector[int32_t] forests, trees
    cdef int32_t a_root, b_root
    forests.resize((a.size + 1) * (b.size + 1))
    trees.resize(a.size * b.size)
    for a_root in a_roots:
        PyErr_CheckSignals()
        if abandoned():
            raise KeyboardInterrupt
        with nogil:
            for b_root in b_roots:
                compare_subtrees(a, a_root, b, b_root, forests.data(), trees.data())
    return trees.back()
