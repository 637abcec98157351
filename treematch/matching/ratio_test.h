// Vector code for _simplex.pyx: which column enters the basis. It follows pivots.h.
//
// A column's ratio is its reduced cost over its entry, and the least one wins. An entry is the sum of two slots'
// numbers, so only columns with a positive slot can be positive, and those slots are few. A pass in float32 bounds
// their columns' ratios from below, and only those that may win are then computed in float64.

constexpr double SCREEN_ERROR = 1e-6;      // of a reduced cost in float32, as a share of its tolls
constexpr double QUOTIENT_ERROR = 5e-4;    // of a ratio there, as a share of itself
constexpr double WINDOW_IN_BONUSES = 500;  // how far above the screen's lowest ratio the winner is first sought
constexpr int SLOT_BITS = 15;              // a column's two slots are kept in one number

// In larger tables, so many slots with equal entries are screened together, for up to so many values at a time.
constexpr int MOST_SLOTS_ONE_BY_ONE = 256, TOGETHER = 4, QUEUES = 8;

// The columns that join one slot with all of the other tree's.
struct Columns {
    int start, count;  // the other tree's slots
    const float *distances, *widths, *tolls, *entries;
    float width, toll, entry;  // the slot's own
};

static inline Columns columns_of(const Problem& problem, const Screen& screen, int slot, bool is_right) {
    const int start = is_right ? 0 : problem.offset, count = is_right ? problem.offset : problem.slots - start;
    const int own = is_right ? slot + SCREEN_LANES : slot, other = is_right ? 0 : start + SCREEN_LANES;
    const float* table = is_right ? problem.mirrored : problem.distances;
    const float discount = (float)problem.bonus + 1.2e-38f;  // the least normal float covers what smaller ones lose
    return {
        start, count, table + (ptrdiff_t)(is_right ? slot - problem.offset : slot) * count,
        screen.widths + other, screen.tolls + other, screen.entries + other,
        screen.widths[own], screen.tolls[own] - discount, screen.entries[own],
    };
}

// Adds to a list the numbers from `first` on whose bits are set in `lanes`, and returns its new length.
static inline int list_lanes(unsigned lanes, int first, int32_t* listed, int count) {
#if SIMD_BYTES == 64
    const __m512i numbers = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m512i places = _mm512_add_epi32(_mm512_set1_epi32(first), numbers);
    _mm512_storeu_si512(listed + count, _mm512_maskz_compress_epi32((__mmask16)lanes, places));
    return count + __builtin_popcount(lanes);
#else
    for (; lanes; lanes &= lanes - 1) listed[count++] = first + lowest_bit(lanes);
    return count;
#endif
}

// Copies one tree's part of the leaving row and of the tolls to the screen, and lists its open, positive slots.
static inline int fill_screen(const Basis* basis, const double* row, double sign, int start, int end, int shift,
                              int32_t* listed) {
    const double* tolls = basis->tolls;
    float *screen_entries = basis->screen.entries + shift, *screen_tolls = basis->screen.tolls + shift;
    int count = 0;
    for (int at = start; at < end; at += DOUBLE_LANES) {
        const Doubles entry = load(row + at) * sign, toll = load(tolls + at);
        store_narrowed(screen_entries + at, entry);
        store_narrowed(screen_tolls + at, lesser(toll * (1 - SCREEN_ERROR), toll * (1 + SCREEN_ERROR)));
#if SIMD_BYTES == 64
        const __mmask8 open = _mm512_cmp_pd_mask(toll, splat(NEVER), _CMP_LT_OQ);
        count = list_lanes(_mm512_mask_cmp_pd_mask(open, entry, splat(NONZERO), _CMP_GT_OQ), at, listed, count);
#else
        for (int slot = at; slot < at + DOUBLE_LANES; slot++) {
            listed[count] = slot;
            count += (row[slot] * sign > NONZERO) & (tolls[slot] < NEVER);
        }
#endif
    }
    return count;
}

// Returns the lesser of `least` and about `reduced / entry`, in the lanes whose entry is positive.
static inline Floats lesser_quotients(Floats least, Floats reduced, Floats entry) {
    const Floats floor = splat((float)NONZERO / 2);
#if SIMD_BYTES == 64
    const __mmask16 positive = _mm512_cmp_ps_mask(entry, floor, _CMP_GT_OQ);
    return _mm512_mask_min_ps(least, positive, reduced * (Floats)_mm512_maskz_rcp14_ps(0xFFFF, entry), least);
#else
    return entry > floor ? lesser(reduced / entry, least) : least;
#endif
}

// Returns the lesser of `least` and the screen's ratios for a vector of columns, of COUNT slots with equal entries.
template <int COUNT>
static inline Floats lesser_ratios(Floats least, const Columns* columns, int at) {
    const Floats widths = load(columns->widths + at);
    Floats offer = load(columns->distances + at) * (widths + columns->width) + columns->toll;
    for (int next = 1; next < COUNT; next++)
        offer = lesser(offer, load(columns[next].distances + at) * (widths + columns[next].width) + columns[next].toll);
    return lesser_quotients(least, offer + load(columns->tolls + at), load(columns->entries + at) + columns->entry);
}

// Gives COUNT of the listed slots, which have equal entries, the least ratios that any of them has. Returns those.
template <int COUNT>
static inline Floats screen_together(const Problem& problem, const Screen& screen, const int32_t* listed,
                                     const int* items, bool is_right) {
    Columns columns[COUNT];
    for (int at = 0; at < COUNT; at++) columns[at] = columns_of(problem, screen, listed[items[at]], is_right);
    Floats ratios = splat((float)NEVER);
    for (int at = 0; at < columns->count; at += FLOAT_LANES) ratios = lesser_ratios<COUNT>(ratios, columns, at);
    for (int at = 0; at < COUNT; at++) store(screen.ratios + items[at] * FLOAT_LANES, ratios);
    return ratios;
}

// Screens the columns of the listed slots from `first` to `end`, which are of one tree. Returns the least of their
// ratios and `least`.
template <bool IS_RIGHT>
static inline Floats screen_columns(const Problem problem, const Screen screen, const int32_t* listed, int first,
                                    int end, Floats least) {
    if (problem.slots <= MOST_SLOTS_ONE_BY_ONE) {
        for (int item = first; item < end; item++)
            least = lesser(least, screen_together<1>(problem, screen, listed, &item, IS_RIGHT));
        return least;
    }
    // Entries take few values, and slots that share one can share the divisions. Each value waits in its own queue.
    struct Queue {
        float entry;
        int count, items[TOGETHER];
    } queues[QUEUES];
    int queue_count = 0;
    for (int item = first; item < end; item++) {
        const float entry = columns_of(problem, screen, listed[item], IS_RIGHT).entry;
        int found = 0;
        while (found < queue_count && queues[found].entry != entry) found++;
        if (found == QUEUES) {
            least = lesser(least, screen_together<1>(problem, screen, listed, &item, IS_RIGHT));
            continue;
        }
        Queue& queue = queues[found];
        if (found == queue_count) queues[queue_count++] = {entry, 0, {}};
        queue.items[queue.count++] = item;
        if (queue.count == TOGETHER) {
            least = lesser(least, screen_together<TOGETHER>(problem, screen, listed, queue.items, IS_RIGHT));
            queue.count = 0;
        }
    }
    for (int at = 0; at < queue_count; at++) {
        const int count = queues[at].count, *items = queues[at].items;
        if (count & 2) least = lesser(least, screen_together<2>(problem, screen, listed, items, IS_RIGHT));
        if (count & 1) least = lesser(least, screen_together<1>(problem, screen, listed, items + count - 1, IS_RIGHT));
    }
    return least;
}

struct Choice {
    double ratio = NEVER;
    int column = -1;

    void offer(double other_ratio, int other_column) {
        column = other_ratio < ratio ? other_column : column;
        ratio = other_ratio < ratio ? other_ratio : ratio;
    }
};

// Returns the first column with the least ratio, of those that have at most `limit` on the screen.
static inline Choice best_within(const Problem* problem, const Basis* basis, int listed_count, const double* row,
                                 double sign, double slack, float limit) {
    const Screen screen = basis->screen;
    const double *widths = problem->widths, *tolls = basis->tolls;
    const int32_t* listed = basis->listed;
    int slot_count = 0;
    for (int item = 0; item < listed_count; item++) {
        screen.slots[slot_count] = listed[item];
        slot_count += lanes_at_most(load(screen.ratios + item * FLOAT_LANES), splat(limit)) != 0;
    }
    Choice choice;
    for (int item = 0; item < slot_count; item++) {
        const int slot = screen.slots[item];
        const Columns columns = columns_of(*problem, screen, slot, slot >= problem->offset);
        int count = 0;
        for (int at = 0; at < columns.count; at += FLOAT_LANES) {
            const Floats ratios = lesser_ratios<1>(splat((float)NEVER), &columns, at);
            count = list_lanes(lanes_at_most(ratios, splat(limit)), at, screen.partners, count);
        }
        const double width = widths[slot], toll = tolls[slot] - problem->bonus + slack, own = sign * row[slot];
        for (int partner = 0; partner < count; partner++) {
            const int at = screen.partners[partner], other = columns.start + at;
            const double entry = row[other] * sign + own;
            const double reduced = columns.distances[at] * (widths[other] + width) + (tolls[other] + toll);
            if (entry > NONZERO) choice.offer(reduced / entry, slot << SLOT_BITS | other);
        }
    }
    return choice;
}

// Returns a float that is above `ratio` by `errors` times the screen's relative error.
static inline float raised(double ratio, int errors) {
    return (float)std::min(ratio + std::fabs(ratio) * (errors * QUOTIENT_ERROR), 3e38);
}

// Returns false if no column can mend the row; else the two slots of the first column whose reduced cost reaches
// zero. `slack` sends ties to larger entries, which are safer to pivot on.
static bool entering_column(const Problem* problem, Basis* basis, int leaving, double sign, double slack, int unpaired,
                            int32_t* slots) {
    const double* row = basis->inverse + (ptrdiff_t)leaving * problem->slots;
    const int offset = problem->offset, end = problem->slots;
    int32_t* listed = basis->listed;
    const int lefts = fill_screen(basis, row, sign, 0, offset, 0, listed);
    const int count = lefts + fill_screen(basis, row, sign, offset, end, SCREEN_LANES, listed + lefts);
    basis->work += 2 * ((int64_t)lefts * (end - offset) + (int64_t)(count - lefts) * offset);

    Floats least = screen_columns<true>(*problem, basis->screen, listed, lefts, count, splat((float)NEVER));
    least = screen_columns<false>(*problem, basis->screen, listed, 0, lefts, least);
    const float lowest = least_lane(least);
    Choice unpairing, choice;
    if (problem->gap < NEVER)
        for (int item = 0; item < count; item++) {
            const int slot = listed[item];
            if (problem->widths[slot] == 1)
                unpairing.offer((problem->gap + basis->tolls[slot] + slack) / (sign * row[slot]),
                                slot << SLOT_BITS | unpaired);
        }
    if (lowest <= raised(unpairing.ratio, 1)) {
        // The winner is nearly always this near the lowest on the screen; if not, the first try tells how near.
        const float limit = raised(lowest + WINDOW_IN_BONUSES * problem->bonus, 3);
        choice = best_within(problem, basis, count, row, sign, slack, limit);
        if (raised(choice.ratio, 1) > limit)
            choice = best_within(problem, basis, count, row, sign, slack, raised(choice.ratio, 1));
    }
    choice.offer(unpairing.ratio, unpairing.column);
    slots[0] = choice.column >> SLOT_BITS;
    slots[1] = choice.column & ((1 << SLOT_BITS) - 1);
    return choice.column >= 0;
}
