"""Keeps, for each query, the nearest of the targets that it is offered, by products of bytes."""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset
from libcpp.algorithm cimport pop_heap, push_heap, sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from treematch._base.bytes cimport add_products

import numpy as np

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/search/above.h"
    #include "cwembed/simd/each_target.h"
    """
    void mark_above "SIMD_PICK(mark_above)"(
        const float* sums, const float* scales, const float* factors, const float* bars, int row_count, uint64_t* masks)
    int lowest_bit "portable::lowest_bit"(uint64_t bits)

cdef enum:
    WIDTH = 64      # targets in a tile, a bit of a mask each
    HEIGHT = 32     # queries at once: their sums and the tile fit the first cache
    MIDDLE = 64     # added to a query's numbers, since the products take them without a sign
    MOST_NUMBERS = 1 << 17  # in a vector, so that the sums fit 32 bits

ctypedef pair[float, int64_t] Entry  # a negated cosine, and its target


cdef int check_positions(const int64_t[::1] positions, Py_ssize_t count) except -1:
    cdef Py_ssize_t at
    for at in range(positions.shape[0]):
        if not 0 <= positions[at] < count:
            raise IndexError(f"position {positions[at]} is not among {count}")
    return 0


@cython.final
cdef class NearestLists:
    """For one thread. Of equally near targets, a full list keeps those that it was offered first."""

    cdef const int8_t[:, ::1] query_numbers, target_numbers
    cdef const float[::1] query_scales, target_scales
    cdef const int64_t[::1] totals, sources, earliest, latest, queries
    cdef uint64_t within
    cdef size_t depth
    cdef float floor
    cdef vector[vector[Entry]] heaps  # with the farthest on top

    def __cinit__(self, rounded, reach, const int64_t[::1] queries not None, size_t depth, float floor):
        """`rounded` is a `rounding.Rounded`, and `reach` a `copies.Reach`."""
        self.query_numbers, self.query_scales, self.target_numbers, self.target_scales, self.totals = rounded
        self.sources, self.earliest, self.latest, self.within = reach
        cdef Py_ssize_t count = self.query_numbers.shape[0], size = self.query_numbers.shape[1]
        if any([part is None for part in (*rounded, *reach)]) or {count} != {
            self.query_scales.shape[0], self.target_numbers.shape[0], self.target_scales.shape[0],
            self.totals.shape[0], self.sources.shape[0], self.earliest.shape[0], self.latest.shape[0],
        }:
            raise ValueError("each text needs its numbers, scales, total, source and times")
        if size % 4 or not 0 < size == self.target_numbers.shape[1] < MOST_NUMBERS or depth == 0:
            raise ValueError("the vectors need a multiple of four numbers, and the lists room for a target")
        self.queries = np.array(queries)  # a copy, which no caller can change after the check
        check_positions(self.queries, count)
        self.depth, self.floor = depth, floor
        self.heaps.resize(queries.shape[0])

    cdef inline float _bar(self, int64_t slot) noexcept nogil:
        return -self.heaps[slot][0].first if self.heaps[slot].size() == self.depth else self.floor

    cdef inline bint _is_too_late(self, int64_t text, int64_t other) noexcept nogil:
        cdef int64_t start = self.earliest[text], end = self.latest[other]
        return start > end and <uint64_t>start - <uint64_t>end > self.within

    cdef int _keep(self, int64_t slot, int64_t target, float cosine) except -1 nogil:
        cdef int64_t query = self.queries[slot]
        cdef vector[Entry]* heap = &self.heaps[slot]
        if not cosine > self._bar(slot) or self.sources[query] == self.sources[target]:
            return 0
        if self._is_too_late(query, target) or self._is_too_late(target, query):
            return 0
        if heap.size() == self.depth:
            pop_heap(heap.begin(), heap.end())
            heap.pop_back()
        heap.push_back(Entry(-cosine, target))
        push_heap(heap.begin(), heap.end())
        return 0

    cdef void _fill_tile(
        self, const int64_t* targets, int count, int8_t* tile, float* scales, float* biases
    ) noexcept nogil:
        cdef Py_ssize_t column, four
        cdef const int8_t* numbers
        for column in range(count):
            numbers = &self.target_numbers[targets[column], 0]
            for four in range(self.target_numbers.shape[1] // 4):
                memcpy(tile + 4 * (four * WIDTH + column), numbers + 4 * four, 4)
            scales[column] = self.target_scales[targets[column]]
            biases[column] = -MIDDLE * <float>self.totals[targets[column]]

    def offer(self, const int64_t[::1] slots not None, const int64_t[::1] targets not None):
        """Compare the targets with the queries at `slots`."""
        check_positions(slots, self.queries.shape[0])
        check_positions(targets, self.target_numbers.shape[0])
        cdef Py_ssize_t size = self.query_numbers.shape[1], count = slots.shape[0]
        cdef Py_ssize_t row, at, first = 0, top
        cdef vector[uint8_t] rows = vector[uint8_t](count * size)
        cdef vector[int8_t] tile = vector[int8_t](WIDTH * size + WIDTH)
        # A vector that straddles two lines of the cache takes twice as long to load.
        cdef int8_t* aligned = tile.data() + (WIDTH - <size_t>tile.data() % WIDTH)
        cdef vector[float] factors = vector[float](count), bars = vector[float](count)
        cdef float sums[HEIGHT * WIDTH]
        cdef float ones[WIDTH]
        cdef float scales[WIDTH]
        cdef float biases[WIDTH]
        cdef uint64_t masks[HEIGHT]
        cdef uint64_t mask
        cdef const int8_t* numbers
        cdef int width, height, column
        with nogil:
            for column in range(WIDTH):
                ones[column], scales[column], biases[column] = 1, 0, 0
            for row in range(count):
                numbers = &self.query_numbers[self.queries[slots[row]], 0]
                for at in range(size):
                    rows[row * size + at] = numbers[at] + MIDDLE
                factors[row], bars[row] = self.query_scales[self.queries[slots[row]]], self._bar(slots[row])
            while first < targets.shape[0]:
                width, top = min(<Py_ssize_t>WIDTH, targets.shape[0] - first), 0
                self._fill_tile(&targets[first], width, aligned, scales, biases)
                while top < count:
                    height = min(<Py_ssize_t>HEIGHT, count - top)
                    memset(sums, 0, height * WIDTH * sizeof(float))
                    add_products(&rows[top * size], height, size, aligned, ones, biases, WIDTH, sums)
                    mark_above(sums, scales, &factors[top], &bars[top], height, masks)
                    for at in range(height):
                        row, mask = top + at, masks[at] & (<uint64_t>-1 >> (WIDTH - width))
                        while mask:
                            column = lowest_bit(mask)
                            mask &= mask - 1
                            self._keep(
                                slots[row], targets[first + column],
                                sums[at * WIDTH + column] * scales[column] * factors[row],
                            )
                            bars[row] = self._bar(slots[row])
                    top += HEIGHT
                first += WIDTH

    def hits(self):
        """Return queries, targets and cosines. Each query's are together, nearest first."""
        cdef size_t slot, total = 0
        cdef vector[Entry] ordered
        cdef Entry entry
        for slot in range(self.heaps.size()):
            total += self.heaps[slot].size()
        arrays = np.empty(total, np.int64), np.empty(total, np.int64), np.empty(total, np.float32)
        cdef int64_t[::1] queries = arrays[0], targets = arrays[1]
        cdef float[::1] cosines = arrays[2]
        total = 0
        for slot in range(self.heaps.size()):
            ordered = self.heaps[slot]
            sort(ordered.begin(), ordered.end())
            for entry in ordered:
                queries[total], targets[total], cosines[total] = self.queries[slot], entry.second, -entry.first
                total += 1
        return arrays
