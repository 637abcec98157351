"""The learning core: a linear model over hashed features.

A feature's weights, one a class, are the bytes that start where its hash points. Rows overlap, which
spreads the few classes that a feature has a view on over the whole table. Scores are sums of integers,
so they are the same on every machine.
"""

from libc.math cimport sqrtf

import numpy as np

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/parsing/stages/row_sums.h"
    #include "cwembed/simd/each_target.h"
    """
    void sum_rows "SIMD_PICK(sum_rows)"(const int8_t* table, const uint32_t* offsets, int count, float* scores)


cdef class Weights:
    """Finished weights, a byte each."""

    def __init__(self, const int8_t[::1] table not None):
        if not COLUMNS < table.shape[0] < 2**31:
            raise ValueError(f"a weight table cannot have {table.shape[0]} entries")
        self.array = table
        self.table = WeightTable(&table[0], table.shape[0] - COLUMNS)

    cdef void score_all(self, const Features* features, float* scores) noexcept nogil:
        sum_rows(<const int8_t*> self.table.weights, features.offsets, features.count, scores)

    cdef void score_two(self, const Features* features, float* scores) noexcept nogil:
        cdef const int8_t* row
        cdef int at, first = 0, second = 0
        for at in range(features.count):
            row = <const int8_t*> self.table.weights + features.offsets[at]
            first += row[0]
            second += row[1]
        scores[0], scores[1] = first, second

    cdef void update(self, const Features* features, int column, float sign) noexcept nogil:
        pass

    cdef void tick(self) noexcept nogil:
        pass


cdef class Learner(Weights):
    """Weights in training: hinge loss, AdaGrad steps, feature dropout, and an average over time."""

    def __init__(self, int size, float margin, float dropout, uint64_t seed):
        if size <= COLUMNS:
            raise ValueError(f"a weight table cannot have {size} entries")
        self.margin = margin
        self.dropout = dropout
        self.random_state = seed
        self.clock = 1
        self.current.assign(size, 0)
        # Starting above zero keeps a feature seen once from getting the largest step of all.
        self.squares.assign(size, 8)
        self.timed_steps.assign(size, 0)
        self.table = WeightTable(self.current.data(), size - COLUMNS)

    cdef bint drops(self) noexcept nogil:
        self.random_state = self.random_state * 6364136223846793005ULL + 1442695040888963407ULL
        return (self.random_state >> 40) < self.dropout * (1 << 24)

    cdef void score_all(self, const Features* features, float* scores) noexcept nogil:
        cdef float sums[COLUMNS]
        cdef const float* row
        cdef int at, column
        for column in range(COLUMNS):
            sums[column] = 0
        for at in range(features.count):
            if not self.drops():
                row = &self.current[features.offsets[at]]
                for column in range(COLUMNS):
                    sums[column] += row[column]
        for column in range(COLUMNS):
            scores[column] = sums[column]

    cdef void score_two(self, const Features* features, float* scores) noexcept nogil:
        cdef const float* row
        cdef float kept, first = 0, second = 0
        cdef int at
        for at in range(features.count):
            row = &self.current[features.offsets[at]]
            kept = not self.drops()
            first += kept * row[0]
            second += kept * row[1]
        scores[0], scores[1] = first, second

    cdef void update(self, const Features* features, int column, float sign) noexcept nogil:
        cdef size_t cell
        cdef float step
        cdef int at
        for at in range(features.count):
            cell = features.offsets[at] + column
            self.squares[cell] += 1
            step = sign / sqrtf(self.squares[cell])
            self.current[cell] += step
            self.timed_steps[cell] += self.clock * step

    cdef void tick(self) noexcept nogil:
        self.clock += 1

    def averaged(self):
        """Return each weight's mean over all decisions so far."""
        means = np.empty(self.current.size(), dtype=np.float32)
        cdef float[::1] view = means
        cdef size_t cell
        for cell in range(self.current.size()):
            view[cell] = self.current[cell] - self.timed_steps[cell] / self.clock
        return means
