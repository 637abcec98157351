"""The distance between every phrase of one tree and every phrase of the other."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

from treematch.trees cimport Outline

from treematch._base.parallel import abandoned

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/matching/distances.h"
    #include "cwembed/simd/each_target.h"
    """
    int simd_level
    void single_strip "SIMD_PICK(single_strip)"(
        Row* left, Row* right, int count, Py_ssize_t dim, float* out, Py_ssize_t stride)
    void double_strip "SIMD_PICK(double_strip)"(
        Row* left, bint left_is_double, Row* right, bint right_is_double, int count, Py_ssize_t dim,
        float* out, Py_ssize_t stride)
    double double_distance "SIMD_PICK(double_distance)"(
        Row left, bint left_is_double, Row right, bint right_is_double, Py_ssize_t dim)
    void transpose "SIMD_PICK(transpose)"(const float* source, Py_ssize_t rows, Py_ssize_t columns, float* to)

cdef enum:
    STRIP = 4
    WORK_BETWEEN_CHECKS = 1 << 26
    # Up to here, and for numbers in the range below, float32 sums are good to a millionth.
    MOST_SINGLE_DIMENSIONS = 1024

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

    cdef int fill(self, const Encoded* left, const Encoded* right) except -1 nogil:
        cdef Problem* problem = &self.problem
        cdef const Outline* outline
        cdef int32_t side, phrase, slot
        self.trees[0], self.trees[1] = left, right
        problem.offset = rounded_up(left.outline.phrases + 1, 8)
        problem.slots = problem.offset + rounded_up(right.outline.phrases + 1, 8)
        self.starts[0], self.starts[1] = 0, problem.offset
        problem.widths = self._widths.take(problem.slots)
        self.parents = self._parents.take(problem.slots)
        for slot in range(problem.slots):
            problem.widths[slot] = 1
            self.parents[slot] = -1
        for side in range(2):
            outline = &self.trees[side].outline
            slot = self.starts[side]
            for phrase in range(outline.phrases):
                problem.widths[slot + phrase] = outline.width[phrase]
            for phrase in range(outline.phrases - 1):
                self.parents[slot + phrase] = slot + outline.parent[phrase]
        self._measure()
        transpose(problem.distances, problem.offset, problem.slots - problem.offset, problem.mirrored)
        return 0

    cdef int _measure(self) except -1 nogil:
        cdef const Encoded* left = self.trees[0]
        cdef const Encoded* right = self.trees[1]
        cdef Py_ssize_t rows = self.problem.offset, columns = self.problem.slots - rows
        cdef int32_t count = rounded_up(right.outline.nodes, STRIP)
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
        cdef Py_ssize_t measured = 0 if chains else left.outline.phrases * columns
        for at in range(measured, rows * columns):
            distances[at] = INFINITY
        for block in range(rounded_up(left.outline.nodes, STRIP) // STRIP):
            for row in range(STRIP):
                left_rows[row] = vector_of(left, min(block * STRIP + row, left.outline.nodes - 1))
            out = strip if chains else distances + block * STRIP * columns
            if singles:
                single_strip(left_rows, right_rows, count, left.dim, out, stride)
            else:
                double_strip(left_rows, left.is_double, right_rows, right.is_double, count, left.dim, out, stride)
            for row in range(block * STRIP, block * STRIP + STRIP):
                if not chains:
                    measured = right.outline.phrases if row < left.outline.phrases else 0
                    for column in range(measured, columns):
                        distances[row * columns + column] = INFINITY
                elif row < left.outline.nodes:
                    # Two chains are as near as their nearest nodes.
                    phrase += row == left.outline.member_start[phrase + 1]
                    out = distances + phrase * columns
                    for column in range(right.outline.phrases):
                        for at in range(right.outline.member_start[column], right.outline.member_start[column + 1]):
                            out[column] = min(out[column], strip[row % STRIP * count + at])
            self.watch.spend(count * (left.dim + 16))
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
