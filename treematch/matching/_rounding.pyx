"""A good match for a search that ran out of iterations: cut both trees, then pair the pieces optimally."""

cimport cython
from libc.math cimport INFINITY

from treematch._base.release cimport release
from treematch.matching._shared cimport Problem
from treematch.matching._table cimport cost_of
from treematch.trees cimport Outline

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/matching/assignment.h"
    #include "cwembed/simd/each_target.h"
    """
    int relax_columns "SIMD_PICK(relax_columns)"(
        const double* costs, double base, int row, int columns, const double* tolls, const double* taken,
        double* lengths, double* via)


@cython.final
cdef class Rounding:
    def __cinit__(self, Table table not None):
        self.table = table

    def __dealloc__(self):
        release(self._pieces)

    cdef int cut(self, const double* covered) except -1 nogil:
        """Cut at the highest phrases that are over half `covered`, else at the leaves. NULL covers none."""
        cdef const Outline* outline
        cdef int32_t side, phrase, slot, parent
        cdef bint reached
        self._chosen.assign(self.table.problem.slots, 0)
        for side in range(2):
            outline = &self.table.trees[side].outline
            for phrase in range(outline.phrases):
                slot = self.table.starts[side] + phrase
                parent = self.table.parents[slot]
                reached = phrase < outline.leaves or (covered and covered[slot] > 0.5)
                self._chosen[slot] = reached and not (covered and parent >= 0 and covered[parent] > 0.5)
        return self._list_pieces()

    cdef int _list_pieces(self) except -1 nogil:
        cdef int32_t slot
        self._pieces[0].clear()
        self._pieces[1].clear()
        for slot in range(self.table.problem.slots):
            if self._chosen[slot]:
                self._pieces[slot >= self.table.problem.offset].push_back(slot)
        return 0

    cdef bint is_even(self) noexcept nogil:
        return self._pieces[0].size() == self._pieces[1].size()

    cdef int even_out(self, const double* nearest) except -1 nogil:
        """Merge siblings, where that looks cheapest, until both cuts have as many pieces."""
        cdef Problem* problem = &self.table.problem
        cdef int32_t* parents = self.table.parents
        cdef int32_t side, slot, start, end, best
        cdef int32_t surplus = <int32_t>self._pieces[0].size() - <int32_t>self._pieces[1].size()
        # Per phrase: how many of its children are not in the cut, and what merging them would save.
        self._waiting.assign(problem.slots, 0)
        self._saving.assign(problem.slots, 0)
        for slot in range(problem.slots):
            if parents[slot] >= 0:
                self._waiting[parents[slot]] += not self._chosen[slot]
                self._saving[parents[slot]] += (nearest[slot] - nearest[parents[slot]]) * problem.widths[slot]
        while surplus:
            side = surplus < 0
            start = self.table.starts[side]
            end = start + self.table.trees[side].outline.phrases
            best = -1
            for slot in range(start + self.table.trees[side].outline.leaves, end):
                if self._waiting[slot] == 0 and (best < 0 or self._saving[slot] > self._saving[best]):
                    best = slot
            for slot in range(start, best):
                if parents[slot] == best:
                    self._chosen[slot] = False
                    surplus += 1 if side else -1
            surplus -= 1 if side else -1
            self._chosen[best] = True
            self._waiting[best] = -1
            if parents[best] >= 0:
                self._waiting[parents[best]] -= 1
        return self._list_pieces()

    cdef int assign(self) except -1 nogil:
        """Fill `links` with the cheapest pairing of the pieces. Without a gap, the cut must be even."""
        cdef Problem* problem = &self.table.problem
        cdef bint flipped = self._pieces[0].size() > self._pieces[1].size()
        cdef const int32_t* fewer = self._pieces[flipped].data()
        cdef const int32_t* more = self._pieces[not flipped].data()
        cdef int32_t rows = self._pieces[flipped].size(), columns = self._pieces[not flipped].size()
        cdef size_t padded = (columns + 7) // 8 * 8
        cdef double* costs = self._numbers.take((rows + 7) * padded)
        cdef double* duals = costs + rows * padded
        cdef double* tolls = duals + padded
        cdef double* taken = tolls + padded
        cdef double* lengths = taken + padded
        cdef double* via = lengths + padded
        cdef double* settled_at = via + padded
        cdef double* row_duals = settled_at + padded
        cdef int32_t* row_of = self._integers.take(2 * padded)
        cdef int32_t* column_of = row_of + padded
        cdef int32_t start, row, column, at
        cdef double length, cost
        cdef Link link

        for row in range(rows):
            for column in range(<int32_t>padded):
                cost = 0
                if column < columns:
                    link = ordered(fewer[row], more[column])
                    cost = min(cost_of(problem, link.left, link.right), unpaired_cost(problem, link))
                    if rows < columns:  # a piece that no row takes pays the gap for each of its leaves
                        cost -= problem.gap * (problem.widths[more[column]] - 1)
                costs[row * padded + column] = cost
        for column in range(<int32_t>padded):
            duals[column] = taken[column] = row_duals[column] = 0
            row_of[column] = column_of[column] = -1

        for start in range(rows):
            for column in range(<int32_t>padded):
                tolls[column] = -duals[column] if column < columns else INFINITY
                lengths[column] = INFINITY
                via[column] = start
            row, length = start, 0
            while row >= 0:
                column = relax_columns(
                    costs + row * padded, length - row_duals[row], row, padded, tolls, taken, lengths, via)
                length = settled_at[column] = lengths[column]
                tolls[column] = lengths[column] = INFINITY
                row = row_of[column]
                self.table.watch.spend(padded)
            row_duals[start] += length
            for at in range(columns):
                if tolls[at] == INFINITY and row_of[at] >= 0:
                    row_duals[row_of[at]] += length - settled_at[at]
                    duals[at] -= length - settled_at[at]
            taken[column] = padded
            while column >= 0:
                row = row_of[column] = <int32_t>via[column]
                column, column_of[row] = column_of[row], column

        self.links.clear()
        for row in range(rows):
            link = ordered(fewer[row], more[column_of[row]])
            if cost_of(problem, link.left, link.right) <= unpaired_cost(problem, link):
                self.links.push_back(link)
        return 0


cdef inline Link ordered(int32_t one, int32_t other) noexcept nogil:
    return Link(min(one, other), max(one, other))


cdef inline double unpaired_cost(const Problem* problem, Link link) noexcept nogil:
    return problem.gap * (problem.widths[link.left] + problem.widths[link.right])
