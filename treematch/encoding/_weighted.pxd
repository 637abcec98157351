from treematch.trees cimport Outline

# `vectors` has a row per node, of which the leaves' are given. On return every row has unit length, or is
# zero, and points along the sum of its unit leaves times `weights`, which is also indexed by node.
cdef void add_up(const Outline* outline, const float* weights, Py_ssize_t dim, float* vectors) noexcept nogil
