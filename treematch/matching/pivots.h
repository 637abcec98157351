// Vector code for _simplex.pyx: the steps of a dual simplex pivot.

constexpr double INFEASIBLE = 1e-7;   // a value further than this outside its limits must be mended
constexpr double NONZERO = 1e-7;      // entries of the inverse are small fractions, so less is rounding
constexpr double NEGLIGIBLE = 1e-12;  // larger errors must be eliminated too, or they feed on each other
constexpr double NEVER = HUGE_VAL;

static inline Doubles lane_numbers() {
    const double numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load(numbers);
}

// Lists the places from `start` to `end` where `sign * values` is above `floor`, or with no sign the magnitude.
static inline int list_above(const double* values, double sign, double floor, int start, int end, int32_t* listed) {
    int count = 0;
#if SIMD_BYTES == 64
    for (int at = start; at < end; at += 8) {
        const Doubles piece = load(values + at);
        const Doubles size = sign ? piece * sign : (Doubles)_mm512_abs_pd(piece);
        const __mmask8 above = _mm512_cmp_pd_mask(size, splat(floor), _CMP_GT_OQ);
        const __m256i places = _mm256_add_epi32(_mm256_set1_epi32(at), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        _mm256_storeu_si256((__m256i*)(listed + count), _mm256_maskz_compress_epi32(above, places));
        count += __builtin_popcount(above);
    }
#else
    for (int at = start; at < end; at++) {
        listed[count] = at;
        count += (sign ? values[at] * sign : std::fabs(values[at])) > floor;
    }
#endif
    return count;
}

// Of the lanes that hold the least key, returns the least label.
static inline double label_of_least(Doubles keys, Doubles labels) {
    return least_lane(keys == splat(least_lane(keys)) ? labels : splat(NEVER));
}

// Steepest edge: returns the row that is furthest outside its limits for its length, or -1.
static int leaving_row(const Basis* basis) {
    Doubles best = {}, rows = splat(-1.0), numbers = lane_numbers();
    for (int at = 0; at < basis->padded_rows; at += DOUBLE_LANES, numbers += DOUBLE_LANES) {
        const Doubles value = load(basis->values + at);
        const Doubles inside = lesser(value, load(basis->limits + at) - value);
        const Doubles key = inside < -INFEASIBLE ? -inside * inside / load(basis->norms + at) : Doubles{};
        rows = key < best ? numbers : rows;
        best = lesser(key, best);
    }
    return (int)label_of_least(best, rows);
}

// Looks at the columns that join the `listed` slots with each slot from `start` to `end`. `table` is
// offset so that it is indexed by slot both ways.
static inline void scan_columns(const Problem* problem, const Basis* basis, const double* row, double sign,
                                double slack, const int32_t* listed, int count, const float* table, int table_start,
                                int start, int end, Doubles& least, Doubles& columns) {
    const Doubles numbers = lane_numbers();
    for (int item = 0; item < count; item++) {
        const int slot = listed[item];
        const float* distances = table + (ptrdiff_t)(slot - table_start) * (end - start);
        const double width = problem->widths[slot], toll = basis->tolls[slot] - problem->bonus + slack;
        const double own = sign * row[slot];
        Doubles labels = numbers + (double)(slot * problem->slots + start);
        for (int at = start; at < end; at += DOUBLE_LANES, labels += DOUBLE_LANES) {
            const Doubles entry = load(row + at) * sign + own;
            const Doubles reduced = load_widened(distances + at - start) * (load(problem->widths + at) + width) +
                                    (load(basis->tolls + at) + toll);
            const Doubles ratio = entry > NONZERO ? reduced / entry : splat(NEVER);
            columns = ratio < least ? labels : columns;
            least = lesser(ratio, least);
        }
    }
}

// The ratio test. Returns false if no column can mend the row; else the two slots of the first column
// whose reduced cost reaches zero. `slack` sends ties to larger entries, which are safer to pivot on.
//
// An entry is the sum of two slots' numbers, so only columns with a positive slot can be positive, and
// those slots are few.
static bool entering_column(const Problem* problem, Basis* basis, int leaving, double sign, double slack, int unpaired,
                            int32_t* slots) {
    const double* row = basis->inverse + (ptrdiff_t)leaving * problem->slots;
    const int offset = problem->offset, end = problem->slots;
    int32_t* listed = basis->listed;
    const int lefts = list_above(row, sign, NONZERO, 0, offset, listed);
    const int rights = list_above(row, sign, NONZERO, offset, end, listed + lefts);
    Doubles least = splat(NEVER), columns = splat(-1.0);
    scan_columns(problem, basis, row, sign, slack, listed, lefts, problem->distances, 0, offset, end, least, columns);
    scan_columns(problem, basis, row, sign, slack, listed + lefts, rights, problem->mirrored, offset, 0, offset,
                 least, columns);
    basis->work += 2 * ((int64_t)lefts * (end - offset) + (int64_t)rights * offset);

    int column = (int)label_of_least(least, columns);
    if (problem->gap < NEVER) {
        double best = least_lane(least);
        for (int item = 0; item < lefts + rights; item++) {
            const int slot = listed[item];
            const double ratio = (problem->gap + basis->tolls[slot] + slack) / (sign * row[slot]);
            const bool better = (problem->widths[slot] == 1) & (ratio < best);
            column = better ? slot * end + unpaired : column;
            best = better ? ratio : best;
        }
    }
    if (column < 0) return false;
    slots[0] = column / end;
    slots[1] = column % end;
    return true;
}

// Moves the duals by `step` times a row of the inverse.
static void move_prices(const Problem* problem, Basis* basis, int leaving, double step) {
    const double* row = basis->inverse + (ptrdiff_t)leaving * problem->slots;
    double *prices = basis->prices, *tolls = basis->tolls;
    const double* barriers = basis->barriers;
    for (int at = 0, end = problem->slots; at < end; at += DOUBLE_LANES) {
        const Doubles price = load(prices + at) - load(row + at) * step;
        store(prices + at, price);
        store(tolls + at, price + load(barriers + at));
    }
}

static void find_entries(const Problem* problem, Basis* basis, int first, int second) {
    const double* row = basis->inverse;
    double* entries = basis->entries;
    const ptrdiff_t slots = problem->slots;
    for (int at = 0, rows = basis->rows; at < rows; at++, row += slots) entries[at] = row[first] + row[second];
}

// Puts the column whose entries were just found in the place of row `leaving`.
static void eliminate(const Problem* problem, Basis* basis, int leaving) {
    const ptrdiff_t slots = problem->slots;
    double* pivot_row = basis->inverse + leaving * slots;
    const double scale = 1 / basis->entries[leaving];
    basis->entries[leaving] = 0;
    const int count = list_above(basis->entries, 0, NEGLIGIBLE, 0, basis->padded_rows, basis->listed);
    const double value = basis->values[leaving] * scale;
    for (int item = 0; item < count; item++) {
        const int at = basis->listed[item];
        double* row = basis->inverse + at * slots;
        const double factor = basis->entries[at] * scale;
        Doubles squares = {};
        for (ptrdiff_t slot = 0; slot < slots; slot += DOUBLE_LANES) {
            const Doubles piece = load(row + slot) - load(pivot_row + slot) * factor;
            store(row + slot, piece);
            squares += piece * piece;
        }
        basis->norms[at] = sum_lanes(squares);
        basis->values[at] -= basis->entries[at] * value;
    }
    for (ptrdiff_t slot = 0; slot < slots; slot += DOUBLE_LANES)
        store(pivot_row + slot, load(pivot_row + slot) * scale);
    basis->norms[leaving] *= scale * scale;
    basis->values[leaving] = value;
    basis->work += (count + 3) * slots + 16 * basis->rows;
}

// Returns the sum, over the first `phrases` left slots, of each one's least reduced cost where that is negative.
static double shortfall(const Problem* problem, const Basis* basis, int phrases) {
    const int offset = problem->offset, columns = problem->slots - offset;
    double total = 0;
    for (int slot = 0; slot < phrases; slot++) {
        const float* distances = problem->distances + (ptrdiff_t)slot * columns;
        const double width = problem->widths[slot];
        Doubles least = splat(NEVER);
        for (int at = 0; at < columns; at += DOUBLE_LANES)
            least = lesser(least, load_widened(distances + at) * (load(problem->widths + offset + at) + width) +
                                      load(basis->tolls + offset + at));
        const double reduced = least_lane(least) + basis->tolls[slot];
        total += reduced < 0 ? reduced : 0;
    }
    return total;
}

// Writes the least of each of the `columns` of a table.
static void column_minima(const float* table, int rows, int columns, double* minima) {
    for (int at = 0; at < columns; at += DOUBLE_LANES) {
        Doubles least = splat(NEVER);
        for (ptrdiff_t row = 0; row < rows; row++) least = lesser(least, load_widened(table + row * columns + at));
        store(minima + at, least);
    }
}
