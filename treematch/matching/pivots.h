// Vector code for _simplex.pyx: the steps of a dual simplex pivot but the ratio test, and passes over the table.

constexpr double INFEASIBLE = 1e-7;   // a value further than this outside its limits must be mended
constexpr double NONZERO = 1e-7;      // entries of the inverse are small fractions, so less is rounding
constexpr double NEGLIGIBLE = 1e-12;  // larger errors must be eliminated too, or they feed on each other
constexpr double NEVER = HUGE_VAL;

static inline Doubles lane_numbers() {
    const double numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load(numbers);
}

// Lists the places before `end` whose magnitude is above `floor`.
static inline int list_above(const double* values, double floor, int end, int32_t* listed) {
    int count = 0;
#if SIMD_BYTES == 64
    for (int at = 0; at < end; at += 8) {
        const __mmask8 above = _mm512_cmp_pd_mask(_mm512_abs_pd(load(values + at)), splat(floor), _CMP_GT_OQ);
        const __m256i places = _mm256_add_epi32(_mm256_set1_epi32(at), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        _mm256_storeu_si256((__m256i*)(listed + count), _mm256_maskz_compress_epi32(above, places));
        count += __builtin_popcount(above);
    }
#else
    for (int at = 0; at < end; at++) {
        listed[count] = at;
        count += std::fabs(values[at]) > floor;
    }
#endif
    return count;
}

static inline bool has_only_zeros(const double* block) {
#if SIMD_BYTES == 64
    return !_mm512_cmp_pd_mask(load(block), Doubles{}, _CMP_NEQ_OQ);
#else
    uint64_t numbers[SLOTS_PER_BLOCK], bits = 0;
    std::memcpy(numbers, block, sizeof numbers);
    for (uint64_t number : numbers) bits |= number;
    return !(bits << 1);  // whatever their signs
#endif
}

// Returns about `numerator / denominator`, to one part in ten thousand.
static inline Doubles rough_quotient(Doubles numerator, Doubles denominator) {
#if SIMD_BYTES == 64
    return numerator * (Doubles)_mm512_maskz_rcp14_pd(0xFF, denominator);
#else
    return numerator / denominator;
#endif
}

// Steepest edge: returns the row that is furthest outside its limits for its length, or -1.
static int leaving_row(const Basis* basis) {
    Doubles best = {}, rows = splat(-1.0), numbers = lane_numbers();
    for (int at = 0; at < basis->padded_rows; at += DOUBLE_LANES, numbers += DOUBLE_LANES) {
        const Doubles value = load(basis->values + at);
        const Doubles inside = lesser(value, load(basis->limits + at) - value);
        const Doubles slope = rough_quotient(-inside * inside, load(basis->norms + at));
        const Doubles key = inside < -INFEASIBLE ? slope : Doubles{};
        rows = key < best ? numbers : rows;
        best = lesser(key, best);
    }
    return (int)least_lane(best == splat(least_lane(best)) ? rows : splat(NEVER));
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
    const ptrdiff_t slots = problem->slots;
    const double* inverse = basis->inverse;
    double* entries = basis->entries;
    const int words = basis->row_words;
    if (!words) {
        for (int at = 0, rows = basis->rows; at < rows; at++, inverse += slots)
            entries[at] = inverse[first] + inverse[second];
        return;
    }
    const uint64_t* with_first = basis->occupied + first / SLOTS_PER_BLOCK * words;
    const uint64_t* with_second = basis->occupied + second / SLOTS_PER_BLOCK * words;
    std::memset(entries, 0, basis->rows * sizeof(double));
    for (int word = 0; word < words; word++)
        for (uint64_t rows = with_first[word] | with_second[word]; rows; rows &= rows - 1) {
            const int at = 64 * word + lowest_bit(rows);
            entries[at] = inverse[at * slots + first] + inverse[at * slots + second];
        }
}

// Takes the pivot row from each of the `count` listed rows, as often as that row's entry times `scale` says. Two
// rows go at once, and the pivot row is the last that is listed.
static inline void subtract_whole_rows(ptrdiff_t slots, Basis* basis, int leaving, double scale, int count) {
    double *inverse = basis->inverse, *norms = basis->norms;
    const double *pivot_row = inverse + leaving * slots, *entries = basis->entries;
    const int32_t* listed = basis->listed;
    for (int item = 0; item < count; item += 2) {
        const int one = listed[item], other = listed[std::min(item + 1, count - 1)];
        double *first_row = inverse + one * slots, *second_row = inverse + other * slots;
        const double first_factor = entries[one] * scale, second_factor = entries[other] * scale;
        Doubles first_squares = {}, second_squares = {};
        for (ptrdiff_t slot = 0; slot < slots; slot += DOUBLE_LANES) {
            const Doubles pivot = load(pivot_row + slot);
            const Doubles first = load(first_row + slot) - pivot * first_factor;
            const Doubles second = load(second_row + slot) - pivot * second_factor;
            store(first_row + slot, first);
            store(second_row + slot, second);
            first_squares += first * first;
            second_squares += second * second;
        }
        norms[one] = sum_lanes(first_squares);
        norms[other] = sum_lanes(second_squares);
    }
}

// The same, only in the blocks where the pivot row has more than zeros.
static inline void subtract_blocks(ptrdiff_t slots, Basis* basis, int leaving, double scale, int count) {
    double* pivot_row = basis->inverse + leaving * slots;
    const int words = basis->row_words;
    int32_t* blocks = basis->blocks;
    uint64_t* changed = basis->changed;
    int block_count = 0;
    for (int slot = 0; slot < slots; slot += SLOTS_PER_BLOCK) {
        blocks[block_count] = slot;
        block_count += !has_only_zeros(pivot_row + slot);
    }
    std::memset(changed, 0, words * sizeof(uint64_t));
    for (int item = 0; item < count - 1; item++) {
        const int at = basis->listed[item];
        double* row = basis->inverse + at * slots;
        const double factor = basis->entries[at] * scale, *next_row = basis->inverse + basis->listed[item + 1] * slots;
        Doubles growth = {};
        for (int block = 0; block < block_count; block++)
            for (int part = 0; part < SLOTS_PER_BLOCK; part += DOUBLE_LANES) {
                const int slot = blocks[block] + part;
                if (!part) prefetch(next_row + slot);
                const Doubles before = load(row + slot), after = before - load(pivot_row + slot) * factor;
                store(row + slot, after);
                growth += after * after - before * before;
            }
        basis->norms[at] = std::max(basis->norms[at] + sum_lanes(growth), NEGLIGIBLE);
        changed[at / 64] |= uint64_t{1} << at % 64;
    }
    // Measuring this row anew keeps the errors of a running total from lasting.
    Doubles squares = {};
    for (int block = 0; block < block_count; block++) {
        uint64_t* occupied = basis->occupied + (unsigned)blocks[block] / SLOTS_PER_BLOCK * words;
        for (int word = 0; word < words; word++) occupied[word] |= changed[word];
        for (int part = 0; part < SLOTS_PER_BLOCK; part += DOUBLE_LANES) {
            const Doubles piece = load(pivot_row + blocks[block] + part) * scale;
            store(pivot_row + blocks[block] + part, piece);
            squares += piece * piece;
        }
    }
    basis->norms[leaving] = sum_lanes(squares);
}

// Puts the column whose entries were just found in the place of row `leaving`.
static void eliminate(const Problem* problem, Basis* basis, int leaving) {
    double *entries = basis->entries, *values = basis->values;
    const double own_entry = entries[leaving], scale = 1 / own_entry, value = values[leaving] * scale;
    entries[leaving] = 0;
    int count = list_above(entries, NEGLIGIBLE, basis->padded_rows, basis->listed);
    for (int at = 0, end = basis->padded_rows; at < end; at += DOUBLE_LANES)
        store(values + at, load(values + at) - load(entries + at) * value);
    values[leaving] = value;
    basis->work += (int64_t)(count + 3) * problem->slots + 16 * basis->rows;
    entries[leaving] = own_entry - 1;  // taking the row from itself so often scales it
    basis->listed[count++] = leaving;
    if (basis->row_words)
        subtract_blocks(problem->slots, basis, leaving, scale, count);
    else
        subtract_whole_rows(problem->slots, basis, leaving, scale, count);
}

// Passes over the table take this many of its rows at a time; it has a multiple of eight.
constexpr int ROWS_AT_ONCE = 4;

// Writes for each slot of one tree, from `start` to `end`, its least cost plus the toll of a slot of the other.
static void least_offers(const Problem* problem, const Basis* basis, int start, int end, double* __restrict least) {
    const int first = start ? 0 : problem->offset, rows = problem->slots - (end - start);
    const float* table = start ? problem->distances : problem->mirrored;
    const double *widths = problem->widths, *tolls = basis->tolls;
    for (int at = start; at < end; at += DOUBLE_LANES) store(least + at, splat(NEVER));
    for (ptrdiff_t row = 0; row < rows; row += ROWS_AT_ONCE) {
        const double *own_widths = widths + first + row, *own_tolls = tolls + first + row;
        if (*std::min_element(own_tolls, own_tolls + ROWS_AT_ONCE) == NEVER) continue;
        for (int at = start; at < end; at += DOUBLE_LANES) {
            Doubles lowest = load(least + at);
            for (int next = 0; next < ROWS_AT_ONCE; next++) {
                const Doubles distances = load_widened(table + (row + next) * (end - start) + at - start);
                lowest = lesser(distances * (load(widths + at) + own_widths[next]) + own_tolls[next], lowest);
            }
            store(least + at, lowest);
        }
    }
}

// Returns the sum, over the right slots, of each one's least reduced cost where that is negative.
static double shortfall(const Problem* problem, const Basis* basis, double* scratch) {
    least_offers(problem, basis, problem->offset, problem->slots, scratch);
    Doubles total = {};
    for (int at = problem->offset; at < problem->slots; at += DOUBLE_LANES)
        total += lesser(load(scratch + at) + load(basis->tolls + at), Doubles{});
    return sum_lanes(total);
}

// Writes the least of each of the `columns` of a table. Vectors may reach past the end of a row.
static void column_minima(const float* table, int rows, int columns, float* __restrict scratch, double* minima) {
    for (int at = 0; at < columns; at += FLOAT_LANES) store(scratch + at, splat((float)NEVER));
    for (ptrdiff_t row = 0; row < rows; row += ROWS_AT_ONCE)
        for (int at = 0; at < columns; at += FLOAT_LANES) {
            Floats least = load(table + row * columns + at);
            for (int next = 1; next < ROWS_AT_ONCE; next++)
                least = lesser(least, load(table + (row + next) * columns + at));
            store(scratch + at, lesser(least, load(scratch + at)));
        }
    for (int at = 0; at < columns; at += DOUBLE_LANES) store(minima + at, load_widened(scratch + at));
}

// Makes each row of the inverse 1 for the phrases over its leaf, and 0 for the others.
static void write_paths(const Problem* problem, Basis* basis, int left_rows) {
    const double *firsts = problem->first_rows, *lasts = problem->last_rows;
    const int slots = problem->slots, offset = problem->offset;
    double* numbers = basis->inverse;
    for (int row = 0, rows = basis->rows; row < rows; row++, numbers += slots) {
        const int start = row < left_rows ? 0 : offset, end = row < left_rows ? offset : slots;
        const Doubles own = splat((double)row);
        for (int at = start; at < end; at += DOUBLE_LANES) {
            const auto is_over = (load(firsts + at) <= own) & (own <= load(lasts + at));
            store(numbers + at, is_over ? splat(1.0) : Doubles{});
        }
        const int other_start = row < left_rows ? offset : 0, other_end = row < left_rows ? slots : offset;
        for (int at = other_start; at < other_end; at += DOUBLE_LANES) store(numbers + at, Doubles{});
    }
}

// Takes the left tree's part of one row of the inverse from another's, which has only zeros there.
static void subtract_left_part(const Problem* problem, Basis* basis, int row, int from_row) {
    const double* source = basis->inverse + (ptrdiff_t)row * problem->slots;
    double* target = basis->inverse + (ptrdiff_t)from_row * problem->slots;
    for (int at = 0, end = problem->offset; at < end; at += DOUBLE_LANES) store(target + at, -load(source + at));
}
