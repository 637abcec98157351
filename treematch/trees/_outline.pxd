from libc.stdint cimport int32_t
from libcpp.vector cimport vector

# A tree as the kernels see it. A *phrase* is a set of nodes over the same leaves: one node, or a unary
# chain. Phrases 0 .. leaves - 1 are the leaves from left to right; the others follow their children.
cdef struct Outline:
    int32_t nodes
    int32_t leaves
    int32_t phrases
    int32_t* members        # all nodes, phrase by phrase, each chain from its lowest node up
    int32_t* member_start   # where each phrase starts in `members`, and one more for the end
    int32_t* parent         # per phrase; -1 for the root, which is the last
    int32_t* first          # per phrase, its first leaf
    int32_t* width          # per phrase, how many leaves it has

cdef struct Encoded:
    Outline outline
    const void* vectors     # a row per node; NULL until the tree is encoded
    Py_ssize_t dim
    bint is_double
    double largest          # no number in `vectors` is larger in magnitude

cdef double largest_magnitude(const void* numbers, Py_ssize_t count, bint is_double) noexcept nogil

# Returns 0 if `parents` has a cycle. It must have one -1 and no other number out of range.
cdef int trace_outline(
    const int32_t* parents, int32_t nodes, vector[int32_t]& memory, Outline* outline
) except -1 nogil


cdef class Packed:
    cdef Encoded tree
    cdef vector[int32_t] memory
    cdef object vectors

    cdef int _copy_outline(self, Packed other) except -1


cdef inline Packed packed_of(tree):
    return <Packed?>tree._packed
