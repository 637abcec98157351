"""The distance between every phrase of one tree and every phrase of the other."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

from treematch.trees cimport Outline, Packed

from treematch._base.parallel import abandoned

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/matching/distances.h"
    #include "cwembed/simd/each_target.h"
    """
    int simd_level
    void single_strip "SIMD_PICK(single_strip)"(
        Row* left, Row* right, int count, Py_ssize_t dim, float* out, Py_ssize_t stride)
    float near_share "SIMD_PICK(near_share)"(Py_ssize_t width)
    void pack_rows "SIMD_PICK(pack_rows)"(
        Row* rows, int count, Py_ssize_t dim, Py_ssize_t width, float* packed, float* squares)
    int product_strip "SIMD_PICK(product_strip)"(
        Row* left, Py_ssize_t dim, const Products*, Upcoming*, float* out, Py_ssize_t stride)
    void double_strip "SIMD_PICK(double_strip)"(
        Row* left, bint left_is_double, Row* right, bint right_is_double, int count, Py_ssize_t dim,
        float* out, Py_ssize_t stride)
    double double_distance "SIMD_PICK(double_distance)"(
        Row left, bint left_is_double, Row right, bint right_is_double, Py_ssize_t dim)
    void transpose "SIMD_PICK(transpose)"(const float* source, Py_ssize_t rows, Py_ssize_t columns, float* to)

cdef extern from "treematch/matching/packing.h" nogil:
    void prefetch_range(const void* start, Py_ssize_t size)

cdef enum:
    STRIP = 4
    WORK_BETWEEN_CHECKS = 1 << 26
    # Up to here, and for numbers in the range below, float32 sums are good to a millionth.
    MOST_SINGLE_DIMENSIONS = 1024
    # Below this, or if more than one distance in so many is small, products save nothing.
    LEAST_PRODUCT_DIMENSIONS = 48
    NEAR_AT_MOST_ONE_IN = 4
    WIDEST_VECTOR = 16

cdef double SINGLE_LEAST = 1e-9, SINGLE_MOST = 1e15


def vector_code():
    return ("portable", "avx2", "avx512")[simd_level]


cdef inline int32_t rounded_up(int32_t count, int32_t step) noexcept nogil:
    return (count + step - 1) // step * step


cdef inline Row vector_of(const Encoded* tree, int32_t member) noexcept nogil:
    cdef size_t size = sizeof(double) if tree.is_double else sizeof(float)
    return <const char*>tree.vectors + tree.outline.members[member] * tree.dim * size


cdef inline bint suits_singles(const Encoded* tree) noexcept nogil:
    return not tree.is_double and tree.dim <= MOST_SINGLE_DIMENSIONS and SINGLE_LEAST < tree.largest < SINGLE_MOST


cdef inline void prefetch_outline(const Outline* outline) noexcept nogil:
    prefetch_range(outline.members, 4 * outline.nodes * sizeof(int32_t))  # `parent`, `first` and `width` follow
    prefetch_range(outline.member_start, outline.phrases * sizeof(int32_t))


@cython.final
cdef class Watch:
    cdef int spend(self, int64_t work) except -1 nogil:
        self.since_check += work
        if self.since_check > WORK_BETWEEN_CHECKS:
            self.since_check = 0
            with gil:
                PyErr_CheckSignals()
                if abandoned():
                    raise KeyboardInterrupt
        return 0


@cython.final
cdef class Table:
    def __cinit__(self):
        self.watch = Watch()

    cdef void expect(self, const Encoded* left, const Encoded* right) noexcept nogil:
        """Name the trees that follow those of the next `fill`, which then starts to fetch their vectors."""
        cdef const Encoded* tree
        cdef int side
        for side in range(2):
            tree = right if side else left
            self.upcoming.starts[side] = <const char*>tree.vectors
            self.upcoming.sizes[side] = tree.outline.nodes * tree.dim * sizeof(float)
            prefetch_outline(&tree.outline)

    cdef int fill(self, const Encoded* left, const Encoded* right) except -1 nogil:
        cdef Problem* problem = &self.problem
        cdef const Outline* outline
        cdef int32_t side, phrase, slot, first
        self.trees[0], self.trees[1] = left, right
        problem.offset = rounded_up(left.outline.phrases + 1, 8)
        problem.slots = problem.offset + rounded_up(right.outline.phrases + 1, 8)
        self.starts[0], self.starts[1] = 0, problem.offset
        problem.widths = self._widths.take(3 * problem.slots)
        problem.first_rows = problem.widths + problem.slots
        problem.last_rows = problem.first_rows + problem.slots
        self.parents = self._parents.take(problem.slots)
        for slot in range(problem.slots):
            problem.widths[slot], problem.first_rows[slot], problem.last_rows[slot] = 1, 0, -1
            self.parents[slot] = -1
        for side in range(2):
            outline = &self.trees[side].outline
            slot = self.starts[side]
            for phrase in range(outline.phrases):
                first = side * left.outline.leaves + outline.first[phrase]
                problem.widths[slot + phrase] = outline.width[phrase]
                problem.first_rows[slot + phrase] = first
                problem.last_rows[slot + phrase] = first + outline.width[phrase] - 1
            for phrase in range(outline.phrases - 1):
                self.parents[slot + phrase] = slot + outline.parent[phrase]
        self._measure()
        transpose(problem.distances, problem.offset, problem.slots - problem.offset, problem.mirrored)
        return 0

    cdef bint _pack(self, Row* right_rows, int32_t count) except -1 nogil:
        """Make ready to measure by products, unless the vectors are too short or too long for that to pay."""
        cdef Products* products = &self._products
        cdef Py_ssize_t dim = self.trees[1].dim, width = rounded_up(dim, WIDEST_VECTOR)
        if dim < LEAST_PRODUCT_DIMENSIONS or near_share(width) > 0.65:
            return False
        products.width, products.count = width, count
        products.left = self._packed.take((STRIP + count) * width + (STRIP + 1) * count)
        products.right = products.left + STRIP * width
        products.dots = products.right + count * width
        products.squares = products.dots + STRIP * count
        products.near_places = self._near.take(STRIP * count + WIDEST_VECTOR)
        pack_rows(right_rows, count, dim, width, products.right, products.squares)
        return True

    cdef int _measure(self) except -1 nogil:
        cdef const Encoded* left = self.trees[0]
        cdef const Encoded* right = self.trees[1]
        cdef Py_ssize_t rows = self.problem.offset, columns = self.problem.slots - rows
        cdef int32_t count = rounded_up(right.outline.nodes, STRIP)
        # Vectors that start in the last row of `mirrored` may reach into `strip`.
        cdef float* distances = self._numbers.take(2 * rows * columns + STRIP * count)
        cdef float* strip = distances + 2 * rows * columns
        cdef Row* right_rows = self._rows.take(count)
        cdef Row left_rows[STRIP]
        cdef bint singles = suits_singles(left) and suits_singles(right)
        cdef bint chains = left.outline.nodes + right.outline.nodes > left.outline.phrases + right.outline.phrases
        cdef Py_ssize_t at, block, row, column, stride = count if chains else columns
        cdef int32_t phrase = 0
        cdef float* out
        self.problem.distances = distances
        self.problem.mirrored = distances + rows * columns

        for at in range(count):
            right_rows[at] = vector_of(right, min(at, right.outline.nodes - 1))
        cdef bint by_products = singles and self._pack(right_rows, count)
        cdef int64_t near = 0
        if chains:
            for at in range(rows * columns):
                distances[at] = INFINITY
        for block in range(rounded_up(left.outline.nodes, STRIP) // STRIP):
            for row in range(STRIP):
                left_rows[row] = vector_of(left, min(block * STRIP + row, left.outline.nodes - 1))
            out = strip if chains else distances + block * STRIP * columns
            if by_products:
                near += product_strip(left_rows, left.dim, &self._products, &self.upcoming, out, stride)
                by_products = near * NEAR_AT_MOST_ONE_IN <= (block + 2) * STRIP * count
            elif singles:
                single_strip(left_rows, right_rows, count, left.dim, out, stride)
            else:
                double_strip(left_rows, left.is_double, right_rows, right.is_double, count, left.dim, out, stride)
            if chains:
                # Two chains are as near as their nearest nodes.
                for row in range(block * STRIP, min(block * STRIP + STRIP, left.outline.nodes)):
                    phrase += row == left.outline.member_start[phrase + 1]
                    out = distances + phrase * columns
                    for column in range(right.outline.phrases):
                        for at in range(right.outline.member_start[column], right.outline.member_start[column + 1]):
                            out[column] = min(out[column], strip[row % STRIP * count + at])
            self.watch.spend(count * (left.dim + 16))
        for column in range(right.outline.phrases, columns):
            for row in range(left.outline.phrases):
                distances[row * columns + column] = INFINITY
        for at in range(left.outline.phrases * columns, rows * columns):
            distances[at] = INFINITY
        return 0

    cdef double closest_nodes(self, int32_t left, int32_t right, int32_t* nodes) except -1 nogil:
        """Find the two nodes that a pair of slots stands for, and return their distance in float64."""
        cdef const Encoded* first = self.trees[0]
        cdef const Encoded* second = self.trees[1]
        cdef const int32_t* rows = first.outline.member_start + left
        cdef const int32_t* columns = second.outline.member_start + right - self.problem.offset
        cdef int32_t row, column
        cdef double distance, least = INFINITY
        for row in range(rows[0], rows[1]):
            for column in range(columns[0], columns[1]):
                distance = double_distance(
                    vector_of(first, row), first.is_double, vector_of(second, column), second.is_double, first.dim)
                if distance < least:
                    least = distance
                    nodes[0], nodes[1] = first.outline.members[row], second.outline.members[column]
            self.watch.spend((columns[1] - columns[0]) * first.dim)
        return least


def phrase_distances(Packed left not None, Packed right not None):
    """Return the table that a search would use, with a row per phrase of `left`."""
    cdef Table table = Table()
    if not left.tree.vectors or not right.tree.vectors or left.tree.dim != right.tree.dim:
        raise ValueError("both trees need vectors, of one dimension")
    table.fill(&left.tree, &right.tree)
    return [
        [distance_of(&table.problem, row, table.starts[1] + column) for column in range(right.tree.outline.phrases)]
        for row in range(left.tree.outline.phrases)
    ]
