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
    #define SIMD_BODY "treematch/matching/ratio_test.h"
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
    double shortfall "SIMD_PICK(shortfall)"(const Problem*, const Basis*, double* scratch)
    void least_offers "SIMD_PICK(least_offers)"(const Problem*, const Basis*, int start, int end, double* least)
    void write_paths "SIMD_PICK(write_paths)"(const Problem*, Basis*, int left_rows)
    void subtract_left_part "SIMD_PICK(subtract_left_part)"(const Problem*, Basis*, int row, int from_row)
    void column_minima "SIMD_PICK(column_minima)"(
        const float* table, int rows, int columns, float* scratch, double* minima)

cdef enum:
    # A pivot that touches more numbers than this counts as several iterations, so a cap bounds the time.
    WORK_PER_ITERATION = 1 << 16
    # Up to here the inverse stays in the cache, and keeping track of its zeros costs more than it saves.
    MOST_DENSE_SLOTS = 384
    # So many leaves must be waiting for a pass over the table to cost less than the pivots that it saves.
    FEWEST_TO_LEAVE = 3
    FEWEST_TO_RAISE = 7
    LINES_PER_PIVOT = 10

# All the bonuses of a match together, as a share of its scale: far below what `optimal` allows.
cdef double BONUS_SHARE = 2e-7
cdef double SLACK_PER_BONUS = 1e-3
# The first tree takes about half of each column's reduced cost at the start. Even prices need the fewest pivots.
cdef double FIRST_SHARE = 0.45
# Looked up, since a branch on which of the two it is could not be predicted.
cdef double[2] INFINITY_OR_ZERO = [INFINITY, 0]


@cython.final
cdef class Simplex:
    def __cinit__(self, Table table not None):
        self.table = table
        self.problem = &table.problem

    cdef int start(self, int64_t cap) except -1 nogil:
        """Set up a first basis for the trees in the table."""
        cdef Basis* basis = &self.basis
        cdef int32_t lefts = self.table.trees[0].outline.leaves, row
        cdef size_t slots = self.problem.slots, blocks = slots // SLOTS_PER_BLOCK
        basis.rows = lefts + self.table.trees[1].outline.leaves
        basis.padded_rows = (basis.rows + 7) // 8 * 8
        cdef size_t padded = basis.padded_rows
        basis.values = self._numbers.take(4 * padded + (5 + basis.rows) * slots)
        basis.limits = basis.values + padded
        basis.norms = basis.limits + padded
        basis.entries = basis.norms + padded
        basis.prices = basis.entries + padded
        basis.barriers = basis.prices + slots
        basis.tolls = basis.barriers + slots
        self.nearest = basis.tolls + slots
        self._scratch = self.nearest + slots
        basis.inverse = self._scratch + slots
        basis.firsts = self._integers.take(5 * padded + slots + SCREEN_LANES + blocks)
        basis.seconds = basis.firsts + basis.rows
        self.leaves = basis.firsts + 2 * padded
        basis.blocks = self.leaves + padded
        basis.listed = basis.blocks + blocks
        basis.row_words = (basis.rows + 63) // 64 if slots > MOST_DENSE_SLOTS else 0
        basis.changed = self._bits.take((1 + blocks) * basis.row_words + 1)
        basis.occupied = basis.changed + basis.row_words
        for row in range(basis.rows):
            self.leaves[row] = row if row < lefts else row - lefts + self.problem.offset
        self.unpaired = self.problem.offset - 1
        self.artificial = slots - 1
        self.iterations = basis.work = self._random = 0
        self.cap = cap
        memset(basis.barriers, 0, slots * sizeof(double))
        basis.barriers[self.artificial] = INFINITY
        self._set_up_screen()
        self._find_nearest()
        self._first_prices()
        self._close_far_phrases()
        self._reset()
        self._crash()
        if self.problem.gap < INFINITY:
            self._leave_unpaired(0)
            self._leave_unpaired(1)
        self._raise_prices(0, FIRST_SHARE)
        self._raise_prices(1, 1)
        return 0

    cdef int _set_up_screen(self) except -1 nogil:
        cdef Screen* screen = &self.basis.screen
        cdef int32_t offset = self.problem.offset, slots = self.problem.slots, at
        cdef size_t size = (slots + 3 * SCREEN_LANES - 1) // SCREEN_LANES * SCREEN_LANES
        screen.widths = self._floats.take(3 * size + slots * SCREEN_LANES)
        screen.tolls = screen.widths + size
        screen.entries = screen.tolls + size
        screen.ratios = screen.entries + size
        screen.slots = self._passed.take(2 * size)
        screen.partners = screen.slots + size
        for at in range(<int32_t>size):
            screen.widths[at], screen.tolls[at], screen.entries[at] = 1, INFINITY, -INFINITY
        for at in range(slots):
            screen.widths[at + (SCREEN_LANES if at >= offset else 0)] = self.problem.widths[at]
        return 0

    cdef void _find_nearest(self) noexcept nogil:
        cdef Problem* problem = self.problem
        cdef int32_t lefts = self.table.trees[0].outline.phrases, rights = self.table.trees[1].outline.phrases
        cdef float* scratch = self.basis.screen.ratios
        column_minima(problem.mirrored, rights, problem.offset, scratch, self.nearest)
        column_minima(problem.distances, lefts, problem.slots - problem.offset, scratch, self.nearest + problem.offset)

    cdef void _close_far_phrases(self) noexcept nogil:
        """Close the inner phrases that have nothing within the gap: leaving their leaves unpaired costs less."""
        cdef double far = self.problem.gap + self.problem.bonus
        cdef int32_t slot
        if far == INFINITY:
            return
        for slot in range(self.problem.slots):
            if (self.problem.widths[slot] > 1) & (self.nearest[slot] > far):
                self.basis.barriers[slot] = self.basis.tolls[slot] = INFINITY

    cdef void _first_prices(self) noexcept nogil:
        """Charge each leaf the least distance that any phrase over it has, which no column undercuts."""
        cdef Problem* problem = self.problem
        cdef double* prices = self.basis.prices
        cdef int32_t* parents = self.table.parents
        cdef const Outline* left = &self.table.trees[0].outline
        cdef const Outline* right = &self.table.trees[1].outline
        cdef int32_t slot, row
        cdef double total = 0, largest = 0, least, share
        for slot in range(problem.slots - 1, -1, -1):
            prices[slot] = self.nearest[slot] if parents[slot] < 0 else min(self.nearest[slot], prices[parents[slot]])
        for row in range(self.basis.rows):
            total += min(prices[self.leaves[row]], problem.gap)
        for slot in range(right.phrases):
            largest = max(largest, problem.distances[slot])
        self.unit = min(largest, 1) if largest > 0 else 1
        problem.bonus = BONUS_SHARE * (self.unit + total) / min(left.leaves, right.leaves)
        for row in range(self.basis.rows):
            least = prices[self.leaves[row]]
            # A leaf that is in no pair worth making pays the whole gap, and `_crash` leaves it unpaired.
            share = 0 if least > problem.gap + problem.bonus else problem.bonus / 2
            prices[self.leaves[row]] = share - min(least, problem.gap)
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
        cdef int32_t slots = self.problem.slots
        cdef const int32_t* parents = self.table.parents
        cdef double* depths = self._scratch
        cdef int32_t row, slot
        write_paths(self.problem, basis, self.table.trees[0].outline.leaves)
        for slot in range(slots - 1, -1, -1):
            depths[slot] = 1 + (depths[parents[slot]] if parents[slot] >= 0 else 0)
        memset(basis.occupied, 0, slots // SLOTS_PER_BLOCK * basis.row_words * sizeof(uint64_t))
        for row in range(basis.padded_rows):
            basis.values[row] = row < basis.rows
            basis.limits[row] = basis.entries[row] = 0
            basis.norms[row] = 1
        for row in range(basis.rows):
            basis.firsts[row] = self.leaves[row]
            basis.seconds[row] = self.artificial
            basis.norms[row] = depths[self.leaves[row]]
            self._mark_path(row, self.leaves[row])
        self._pivots_since_reset = 0

    cdef inline void _mark_path(self, int32_t row, int32_t slot) noexcept nogil:
        """Note that a row of the inverse has numbers for `slot` and the phrases over it."""
        cdef size_t words = self.basis.row_words
        while words and slot >= 0:
            self.basis.occupied[slot // SLOTS_PER_BLOCK * words + row // 64] |= 1ULL << row % 64
            slot = self.table.parents[slot]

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
        if problem.gap < INFINITY:
            for row in range(basis.rows):
                if basis.prices[self.leaves[row]] == -problem.gap:
                    basis.seconds[row] = self.unpaired
                    basis.limits[row] = INFINITY
        for left in range(lefts):
            if basis.limits[left] or 2 * self.nearest[left] + 2 * basis.prices[left] > tight:
                continue
            # Going on from the last partner keeps a repeated word with its neighbours.
            for step in range(rights):
                right = guess + step if guess + step < rights else guess + step - rights
                slot, row = problem.offset + right, lefts + right
                if 2 * distance_of(problem, left, slot) + basis.prices[left] + basis.prices[slot] <= tight:
                    if basis.values[row] > basis.limits[row]:
                        break
            else:
                continue
            guess = right + 1
            basis.seconds[left] = slot
            basis.limits[left] = INFINITY
            basis.values[row] = 0
            basis.norms[row] += basis.norms[left]
            subtract_left_part(problem, basis, left, row)
            self._mark_path(row, left)

    cdef void _leave_unpaired(self, int side) noexcept nogil:
        """Charge the whole gap to each waiting leaf of one tree that no pair then undercuts, as a pivot would."""
        cdef Basis* basis = &self.basis
        cdef Problem* problem = self.problem
        cdef const int32_t* parents = self.table.parents
        cdef double* offers = self._scratch
        cdef int32_t first = side * self.table.trees[0].outline.leaves, row, slot, item, count = 0
        cdef double rise, room
        for row in range(first, first + self.table.trees[side].outline.leaves):
            basis.listed[count] = row
            count += basis.values[row] > basis.limits[row]
        if count < FEWEST_TO_LEAVE:
            return
        least_offers(problem, basis, self.table.starts[side], problem.slots if side else problem.offset, offers)
        for item in range(count):
            row = basis.listed[item]
            slot = self.leaves[row]
            rise, room = problem.gap + basis.prices[slot], INFINITY
            while slot >= 0:
                room = min(room, offers[slot] + basis.tolls[slot])
                slot = parents[slot]
            if not rise + 2 * problem.bonus < room:
                continue
            slot = self.leaves[row]
            while slot >= 0:
                basis.prices[slot] -= rise
                basis.tolls[slot] -= rise
                slot = parents[slot]
            self.objective += rise
            basis.seconds[row] = self.unpaired
            basis.limits[row] = INFINITY

    cdef void _raise_prices(self, int side, double share) noexcept nogil:
        """Spread `share` of each phrase's least reduced cost evenly over its leaves that still wait for a column."""
        cdef Basis* basis = &self.basis
        cdef Problem* problem = self.problem
        cdef const Outline* outline = &self.table.trees[side].outline
        cdef const int32_t* parents = outline.parent
        cdef int32_t start = self.table.starts[side], root = outline.phrases - 1, phrase, count = 0
        cdef int32_t first_row = side * self.table.trees[0].outline.leaves
        cdef int32_t* waiting = basis.listed
        cdef double* rises = self._scratch + start
        cdef double* prices = basis.prices + start
        cdef double* tolls = basis.tolls + start
        cdef const double* barriers = basis.barriers + start
        cdef double bonus = problem.bonus, gap = problem.gap
        for phrase in range(outline.leaves):
            waiting[phrase] = basis.values[first_row + phrase] > basis.limits[first_row + phrase]
            count += waiting[phrase]
        if count < FEWEST_TO_RAISE:
            return
        memset(waiting + outline.leaves, 0, (outline.phrases - outline.leaves) * sizeof(int32_t))
        for phrase in range(root):
            waiting[parents[phrase]] += waiting[phrase]
        least_offers(problem, basis, start, problem.slots if side else problem.offset, self._scratch)
        for phrase in range(root + 1):
            rises[phrase] = max(0.0, rises[phrase] + tolls[phrase] - bonus) * share / max(1, waiting[phrase])
        for phrase in range(root - 1, -1, -1):
            rises[phrase] = min(rises[phrase], rises[parents[phrase]])
        for phrase in range(outline.leaves):
            rises[phrase] = min(rises[phrase], max(0.0, gap + prices[phrase])) if waiting[phrase] else 0
        memset(rises + outline.leaves, 0, (outline.phrases - outline.leaves) * sizeof(double))
        for phrase in range(root):
            rises[parents[phrase]] += rises[phrase]
        for phrase in range(root + 1):
            prices[phrase] -= rises[phrase]
            tolls[phrase] = prices[phrase] + barriers[phrase]
        self.objective += rises[root]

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
            self.table.upcoming.fetch(LINES_PER_PIVOT)
            self._count_iteration()
        return CUT_OFF

    cdef double certified_bound(self) noexcept nogil:
        """Bound every match that avoids the closed slots, from the duals alone: no pivot is trusted."""
        cdef int32_t row
        self._sum_prices()
        cdef double bound = self.objective + shortfall(self.problem, &self.basis, self._scratch)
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
        cdef const int32_t* first_leaves = outline.first
        cdef double* barriers = basis.barriers
        if merged:
            for at in range(slot - start):
                barriers[start + at] += INFINITY_OR_ZERO[(first_leaves[at] < first) | (first_leaves[at] >= end)]
        else:
            while slot >= 0:
                barriers[slot] = INFINITY
                slot = self.table.parents[slot]
        for at in range(self.problem.slots):
            basis.tolls[at] = basis.prices[at] + barriers[at]
        for at in range(basis.rows):
            basis.limits[at] = INFINITY_OR_ZERO[barriers[basis.firsts[at]] + barriers[basis.seconds[at]] > 0]

    cdef int save(self, size_t depth) except -1 nogil:
        """Remember the state. The inverse is too large to keep, so `restore` pivots back to it."""
        cdef size_t rows = self.basis.rows, slots = self.problem.slots, at
        if self._saved_columns.size() < (depth + 1) * 2 * rows:
            self._saved_columns.resize((depth + 1) * 2 * rows)
        if self._saved_prices.size() < (depth + 1) * (slots + 1):
            self._saved_prices.resize((depth + 1) * (slots + 1))
        if self._saved_closed.size() < (depth + 1) * slots:
            self._saved_closed.resize((depth + 1) * slots)
        memcpy(&self._saved_columns[depth * 2 * rows], self.basis.firsts, 2 * rows * sizeof(int32_t))
        cdef double* prices = &self._saved_prices[depth * (slots + 1)]
        prices[0] = self.objective
        memcpy(prices + 1, self.basis.prices, slots * sizeof(double))
        cdef uint8_t* closed = &self._saved_closed[depth * slots]
        cdef const double* barriers = self.basis.barriers
        for at in range(slots):
            closed[at] = barriers[at] > 0
        return 0

    cdef int restore(self, size_t depth) except -1 nogil:
        """Go back to a saved state. A call to `narrow` must follow."""
        cdef Basis* basis = &self.basis
        cdef size_t rows = basis.rows, slots = self.problem.slots, at, row, best, item, moved_count = 0
        cdef const int32_t* firsts = &self._saved_columns[depth * 2 * rows]
        cdef const int32_t* seconds = firsts + rows
        cdef double size, largest
        if self._pivots_since_reset > 1000 + 100 * basis.rows:  # sheds the rounding errors
            self._reset()
        if self._marks.size() < slots * slots // 4:
            self._marks.resize(slots * slots // 4)
        cdef uint8_t* marks = self._marks.data()

        # Most rows still have the column that they had.
        cdef int32_t* moved = basis.listed + slots + SCREEN_LANES
        cdef int32_t* missing = moved + rows
        for row in range(rows):
            moved[moved_count] = row
            moved_count += (firsts[row] != basis.firsts[row]) | (seconds[row] != basis.seconds[row])
        for item in range(moved_count):
            row = moved[item]
            flip(marks, firsts[row] * slots + seconds[row], WANTED)
            flip(marks, basis.firsts[row] * slots + basis.seconds[row], PRESENT)
        cdef size_t count = 0
        for item in range(moved_count):
            row = missing[count] = moved[item]
            count += not flags(marks, firsts[row] * slots + seconds[row]) & PRESENT
            # Until `narrow`, a limit of 0 marks a row that has to go.
            basis.limits[row] = flags(marks, basis.firsts[row] * slots + basis.seconds[row]) & WANTED
        for item in range(moved_count):
            row = moved[item]
            flip(marks, firsts[row] * slots + seconds[row], WANTED)
            flip(marks, basis.firsts[row] * slots + basis.seconds[row], PRESENT)

        for at in range(count):
            find_entries(self.problem, basis, firsts[missing[at]], seconds[missing[at]])
            largest, best = 0, 0
            for item in range(moved_count):
                row = moved[item]
                size = 0 if basis.limits[row] else fabs(basis.entries[row])
                best = row if size > largest else best
                largest = max(size, largest)
            if largest > NONZERO:
                self._replace(best, firsts[missing[at]], seconds[missing[at]])
            self.table.watch.spend(16 * slots)
        cdef const double* prices = &self._saved_prices[depth * (slots + 1)]
        self.objective = prices[0]
        memcpy(basis.prices, prices + 1, slots * sizeof(double))
        cdef const uint8_t* closed = &self._saved_closed[depth * slots]
        for at in range(slots):
            basis.barriers[at] = INFINITY_OR_ZERO[not closed[at]]
        return self._count_iteration()


# Two bits per column, all clear between calls, compare two bases in linear time.
cdef enum:
    WANTED = 1
    PRESENT = 2


cdef inline void flip(uint8_t* marks, size_t column, int flag) noexcept nogil:
    marks[column // 4] ^= flag << (column % 4 * 2)


cdef inline int flags(const uint8_t* marks, size_t column) noexcept nogil:
    return marks[column // 4] >> (column % 4 * 2)
