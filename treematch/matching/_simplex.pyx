"""The linear relaxation of a match, solved by a dual simplex. docs/algorithm.md explains the model."""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.string cimport memcpy, memset

from treematch.matching._table cimport cost_of, distance_of
from treematch.trees cimport Outline

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/matching/pivots.h"
    #include "cwembed/simd/each_target.h"
    """
    const double INFEASIBLE "portable::INFEASIBLE"
    const double NONZERO "portable::NONZERO"
    int leaving_row "SIMD_PICK(leaving_row)"(const Basis*)
    bint entering_column "SIMD_PICK(entering_column)"(
        const Problem*, Basis*, int leaving, double sign, double slack, int unpaired, int32_t* slots)
    void move_prices "SIMD_PICK(move_prices)"(const Problem*, Basis*, int leaving, double step)
    void find_entries "SIMD_PICK(find_entries)"(const Problem*, Basis*, int first, int second)
    void eliminate "SIMD_PICK(eliminate)"(const Problem*, Basis*, int leaving)
    double shortfall "SIMD_PICK(shortfall)"(const Problem*, const Basis*, int phrases)
    void column_minima "SIMD_PICK(column_minima)"(const float* table, int rows, int columns, double* minima)

cdef enum:
    # A pivot that touches more numbers than this counts as several iterations, so a cap bounds the time.
    WORK_PER_ITERATION = 1 << 16

# All the bonuses of a match together, as a share of its scale: far below what `optimal` allows.
cdef double BONUS_SHARE = 2e-7
cdef double SLACK_PER_BONUS = 1e-3


@cython.final
cdef class Simplex:
    def __cinit__(self, Table table not None):
        self.table = table
        self.problem = &table.problem

    cdef int start(self, int64_t cap) except -1 nogil:
        """Set up a first basis for the trees in the table."""
        cdef Basis* basis = &self.basis
        cdef int32_t lefts = self.table.trees[0].outline.leaves, row
        cdef size_t slots = self.problem.slots
        basis.rows = lefts + self.table.trees[1].outline.leaves
        basis.padded_rows = (basis.rows + 7) // 8 * 8
        cdef size_t padded = basis.padded_rows
        basis.values = self._numbers.take(4 * padded + (4 + basis.rows) * slots)
        basis.limits = basis.values + padded
        basis.norms = basis.limits + padded
        basis.entries = basis.norms + padded
        basis.prices = basis.entries + padded
        basis.barriers = basis.prices + slots
        basis.tolls = basis.barriers + slots
        self.nearest = basis.tolls + slots
        basis.inverse = self.nearest + slots
        basis.firsts = self._integers.take(4 * padded + slots + 8)
        basis.seconds = basis.firsts + basis.rows
        self.leaves = basis.firsts + 2 * padded
        basis.listed = self.leaves + padded
        for row in range(basis.rows):
            self.leaves[row] = row if row < lefts else row - lefts + self.problem.offset
        self.unpaired = self.problem.offset - 1
        self.artificial = slots - 1
        self.iterations = basis.work = self._random = 0
        self.cap = cap
        memset(basis.barriers, 0, slots * sizeof(double))
        basis.barriers[self.artificial] = INFINITY
        self._first_prices()
        self._reset()
        self._crash()
        return 0

    cdef void _first_prices(self) noexcept nogil:
        """Charge each leaf the least distance that any phrase over it has, which no column undercuts."""
        cdef Problem* problem = self.problem
        cdef double* prices = self.basis.prices
        cdef int32_t* parents = self.table.parents
        cdef const Outline* left = &self.table.trees[0].outline
        cdef const Outline* right = &self.table.trees[1].outline
        cdef int32_t slot, row
        cdef double total = 0, largest = 0
        column_minima(problem.mirrored, right.phrases, problem.offset, self.nearest)
        column_minima(problem.distances, left.phrases, problem.slots - problem.offset, self.nearest + problem.offset)
        for slot in range(problem.slots - 1, -1, -1):
            prices[slot] = min(self.nearest[slot], problem.gap if parents[slot] < 0 else prices[parents[slot]])
        for row in range(self.basis.rows):
            total += prices[self.leaves[row]]
        for slot in range(right.phrases):
            largest = max(largest, problem.distances[slot])
        self.unit = min(largest, 1) if largest > 0 else 1
        problem.bonus = BONUS_SHARE * (self.unit + total) / min(left.leaves, right.leaves)
        for row in range(self.basis.rows):
            prices[self.leaves[row]] = problem.bonus / 2 - prices[self.leaves[row]]
        self._sum_prices()

    cdef void _sum_prices(self) noexcept nogil:
        """Recompute the phrases' prices, the tolls and the objective from the leaves' prices."""
        cdef double* prices = self.basis.prices
        cdef int32_t* parents = self.table.parents
        cdef const Outline* outline
        cdef int32_t side, start, slot
        self.objective = 0
        for side in range(2):
            outline, start = &self.table.trees[side].outline, self.table.starts[side]
            for slot in range(start + outline.leaves, self.problem.slots if side else self.problem.offset):
                prices[slot] = 0
            for slot in range(start, start + outline.phrases - 1):
                prices[parents[slot]] += prices[slot]
            self.objective -= prices[start + outline.phrases - 1]
        for slot in range(self.problem.slots):
            self.basis.tolls[slot] = prices[slot] + self.basis.barriers[slot]

    cdef void _reset(self) noexcept nogil:
        """Give every leaf its artificial column. These must end at zero, so any prices suit them."""
        cdef Basis* basis = &self.basis
        cdef size_t slots = self.problem.slots
        cdef int32_t row, slot, depth
        memset(basis.inverse, 0, basis.rows * slots * sizeof(double))
        for row in range(basis.padded_rows):
            basis.values[row] = row < basis.rows
            basis.limits[row] = basis.entries[row] = 0
            basis.norms[row] = 1
        for row in range(basis.rows):
            slot = basis.firsts[row] = self.leaves[row]
            basis.seconds[row] = self.artificial
            depth = 0
            while slot >= 0:
                basis.inverse[row * slots + slot] = 1
                slot = self.table.parents[slot]
                depth += 1
            basis.norms[row] = depth
        self._pivots_since_reset = 0

    cdef void start_over(self) noexcept nogil:
        """Drop a basis that rounding errors have spoilt, and the prices that came from it. Closed slots stay closed."""
        self._first_prices()
        self._reset()

    cdef void _crash(self) noexcept nogil:
        """Pair at once the leaves whose columns are already tight, as equal words' are."""
        cdef Basis* basis = &self.basis
        cdef Problem* problem = self.problem
        cdef int32_t lefts = self.table.trees[0].outline.leaves, rights = basis.rows - lefts
        cdef int32_t left, right, step, slot, guess = 0, row
        cdef double tight = problem.bonus * (1 + SLACK_PER_BONUS)
        cdef double* other
        for left in range(lefts):
            if 2 * self.nearest[left] + 2 * basis.prices[left] > tight:
                continue
            # Going on from the last partner keeps a repeated word with its neighbours.
            for step in range(rights):
                right = guess + step if guess + step < rights else guess + step - rights
                slot, row = problem.offset + right, lefts + right
                if 2 * distance_of(problem, left, slot) + basis.prices[left] + basis.prices[slot] <= tight:
                    if basis.values[row]:
                        break
            else:
                continue
            guess = right + 1
            basis.seconds[left] = slot
            basis.limits[left] = INFINITY
            basis.values[row] = 0
            basis.norms[row] += basis.norms[left]
            other = basis.inverse + <size_t>row * problem.slots
            slot = left
            while slot >= 0:
                other[slot] = -1
                slot = self.table.parents[slot]

    cdef inline void _replace(self, int32_t row, int32_t first, int32_t second) noexcept nogil:
        eliminate(self.problem, &self.basis, row)
        self.basis.firsts[row] = first
        self.basis.seconds[row] = second
        self.basis.limits[row] = INFINITY
        self._pivots_since_reset += 1

    cdef inline int _count_iteration(self) except -1 nogil:
        self.iterations = min(self.cap, self.iterations + 1 + self.basis.work // WORK_PER_ITERATION)
        self.table.watch.spend(self.basis.work + 256)
        self.basis.work = 0
        return 0

    cdef int32_t _random_leaving_row(self) noexcept nogil:
        cdef Basis* basis = &self.basis
        cdef int32_t row, count = 0
        for row in range(basis.rows):
            if min(basis.values[row], basis.limits[row] - basis.values[row]) < -INFEASIBLE:
                basis.listed[count] = row
                count += 1
        self._random = self._random * 6364136223846793005ULL + 1442695040888963407ULL
        return basis.listed[(self._random >> 33) % count] if count else -1

    cdef int optimize(self, double cutoff) except -1 nogil:
        """Pivot until there is an Outcome. The objective only rises, and is a lower bound throughout."""
        cdef Basis* basis = &self.basis
        cdef Problem* problem = self.problem
        cdef double slack = problem.bonus * SLACK_PER_BONUS, sign, excess, cost, step
        cdef const double* row
        cdef int32_t column[2]
        cdef int32_t leaving, first, second, stalled = 0
        while self.objective < cutoff:
            # Among ties the steepest edge could go round in circles, and chance does not.
            leaving = leaving_row(basis) if stalled < 8 * basis.rows else self._random_leaving_row()
            if leaving < 0:
                return SOLVED
            if self.iterations >= self.cap:
                return CAPPED
            excess = fabs(basis.values[leaving])
            sign = 1 if basis.values[leaving] > 0 else -1
            step = INFINITY
            if entering_column(problem, basis, leaving, sign, slack, self.unpaired, column):
                first, second = column[0], column[1]
                if second == self.unpaired:
                    cost = problem.gap
                else:
                    first, second = min(first, second), max(column[0], second)
                    cost = cost_of(problem, first, second) - problem.bonus
                row = basis.inverse + <size_t>leaving * problem.slots
                step = max(0, (cost + basis.prices[first] + basis.prices[second]) / (sign * (row[first] + row[second])))
            if self.objective + step * excess >= cutoff:
                # Going only as far as the cutoff also settles a program that has no solution.
                move_prices(problem, basis, leaving, sign * (cutoff - self.objective) / excess)
                self.objective = cutoff
            else:
                move_prices(problem, basis, leaving, sign * step)
                self.objective += step * excess
                stalled = 0 if step > slack else stalled + 1
                find_entries(problem, basis, first, second)
                self._replace(leaving, first, second)
            self._count_iteration()
        return CUT_OFF

    cdef double certified_bound(self) noexcept nogil:
        """Bound every match that avoids the closed slots, from the duals alone: no pivot is trusted."""
        cdef int32_t row
        self._sum_prices()
        cdef double bound = self.objective + shortfall(self.problem, &self.basis, self.table.trees[0].outline.phrases)
        if self.problem.gap < INFINITY:
            for row in range(self.basis.rows):
                bound += min(0, self.problem.gap + self.basis.tolls[self.leaves[row]])
        self.basis.work += <int64_t>self.problem.offset * (self.problem.slots - self.problem.offset)
        return bound

    cdef void narrow(self, int32_t slot, bint merged) noexcept nogil:
        """Allow only the matches that pair `slot` or a phrase over it, or if not `merged` only the others."""
        cdef Basis* basis = &self.basis
        cdef int32_t side = slot >= self.problem.offset, start = self.table.starts[side], at
        cdef const Outline* outline = &self.table.trees[side].outline
        cdef int32_t first = outline.first[slot - start], end = first + outline.width[slot - start]
        if merged:
            for at in range(slot - start):
                if first <= outline.first[at] < end:
                    basis.barriers[start + at] = INFINITY
        else:
            while slot >= 0:
                basis.barriers[slot] = INFINITY
                slot = self.table.parents[slot]
        for at in range(self.problem.slots):
            basis.tolls[at] = basis.prices[at] + basis.barriers[at]
        for at in range(basis.rows):
            basis.limits[at] = 0 if basis.barriers[basis.firsts[at]] + basis.barriers[basis.seconds[at]] else INFINITY

    cdef int save(self, size_t depth) except -1 nogil:
        """Remember the state. The inverse is too large to keep, so `restore` pivots back to it."""
        cdef size_t rows = self.basis.rows, slots = self.problem.slots, at
        if self._saved_prices.size() < (depth + 1) * rows:
            self._saved_prices.resize((depth + 1) * rows)
            self._saved_columns.resize((depth + 1) * 2 * rows)
        if self._saved_closed.size() < (depth + 1) * slots:
            self._saved_closed.resize((depth + 1) * slots)
        memcpy(&self._saved_columns[depth * 2 * rows], self.basis.firsts, 2 * rows * sizeof(int32_t))
        for at in range(rows):
            self._saved_prices[depth * rows + at] = self.basis.prices[self.leaves[at]]
        for at in range(slots):
            self._saved_closed[depth * slots + at] = self.basis.barriers[at] > 0
        return 0

    cdef int restore(self, size_t depth) except -1 nogil:
        """Go back to a saved state. A call to `narrow` must follow."""
        cdef Basis* basis = &self.basis
        cdef size_t rows = basis.rows, slots = self.problem.slots, at, row, best
        cdef const int32_t* firsts = &self._saved_columns[depth * 2 * rows]
        cdef const int32_t* seconds = firsts + rows
        cdef double size, largest
        if self._pivots_since_reset > 1000 + 100 * basis.rows:  # sheds the rounding errors
            self._reset()
        if self._marks.size() < slots * slots // 4:
            self._marks.resize(slots * slots // 4)
        cdef uint8_t* marks = self._marks.data()

        for at in range(rows):
            flip(marks, firsts[at] * slots + seconds[at], WANTED)
            flip(marks, basis.firsts[at] * slots + basis.seconds[at], PRESENT)
        # Until then, a limit of 0 marks a row that has to go.
        for row in range(rows):
            basis.limits[row] = flags(marks, basis.firsts[row] * slots + basis.seconds[row]) & WANTED
        cdef int32_t* missing = basis.listed + slots + 8
        cdef size_t count = 0
        for at in range(rows):
            missing[count] = at
            count += not flags(marks, firsts[at] * slots + seconds[at]) & PRESENT
        for at in range(rows):
            flip(marks, firsts[at] * slots + seconds[at], WANTED)
            flip(marks, basis.firsts[at] * slots + basis.seconds[at], PRESENT)

        for at in range(count):
            find_entries(self.problem, basis, firsts[missing[at]], seconds[missing[at]])
            largest, best = 0, 0
            for row in range(rows):
                size = 0 if basis.limits[row] else fabs(basis.entries[row])
                best = row if size > largest else best
                largest = max(size, largest)
            if largest > NONZERO:
                self._replace(best, firsts[missing[at]], seconds[missing[at]])
            self.table.watch.spend(16 * slots)
        for at in range(rows):
            basis.prices[self.leaves[at]] = self._saved_prices[depth * rows + at]
        for at in range(slots):
            basis.barriers[at] = INFINITY if self._saved_closed[depth * slots + at] else 0
        self._sum_prices()
        return self._count_iteration()


# Two bits per column, all clear between calls, compare two bases in linear time.
cdef enum:
    WANTED = 1
    PRESENT = 2


cdef inline void flip(uint8_t* marks, size_t column, int flag) noexcept nogil:
    marks[column // 4] ^= flag << (column % 4 * 2)


cdef inline int flags(const uint8_t* marks, size_t column) noexcept nogil:
    return marks[column // 4] >> (column % 4 * 2)
