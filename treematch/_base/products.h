// Dot products and sums of float vectors; compiled once per instruction set by cwembed/simd/each_target.h.

static inline float dot(const float* one, const float* other, ptrdiff_t size) {
    Floats lanes = {};
    ptrdiff_t at = 0;
    for (; at + FLOAT_LANES <= size; at += FLOAT_LANES) lanes += load(one + at) * load(other + at);
    float total = sum_lanes(lanes);
    for (; at < size; at++) total += one[at] * other[at];
    return total;
}

static void all_dots(const float* rows, int row_count, const float* columns, int column_count, ptrdiff_t size,
                     float* out) {
    constexpr int AT_ONCE = 4;  // independent sums keep the CPU busy, and share the row's loads
    const int in_blocks = size % FLOAT_LANES ? 0 : column_count - column_count % AT_ONCE;
    for (const float* row = rows; row < rows + row_count * size; row += size) {
        for (int first = 0; first < in_blocks; first += AT_ONCE) {
            Floats lanes[AT_ONCE] = {};
            for (ptrdiff_t at = 0; at < size; at += FLOAT_LANES)
                for (int column = 0; column < AT_ONCE; column++)
                    lanes[column] += load(row + at) * load(columns + (first + column) * size + at);
            for (int column = 0; column < AT_ONCE; column++) *out++ = sum_lanes(lanes[column]);
        }
        for (int column = in_blocks; column < column_count; column++) *out++ = dot(row, columns + column * size, size);
    }
}

static inline void add_scaled(float* __restrict total, const float* __restrict piece, float scale, ptrdiff_t size) {
    for (ptrdiff_t at = 0; at < size; at++) total[at] += scale * piece[at];
}

static inline void set_scaled(float* target, const float* piece, float scale, ptrdiff_t size) {
    for (ptrdiff_t at = 0; at < size; at++) target[at] = scale * piece[at];
}

// Returns the length that the vector had.
static inline float make_unit(float* vector, ptrdiff_t size) {
    const float length = std::sqrt(dot(vector, vector, size));
    set_scaled(vector, vector, length > 0 ? 1 / length : 0, size);
    return length;
}

// Writes the sum of `count` rows of a table, whose rows have `size` numbers: a multiple of 16.
static inline void sum_chosen(const float* table, const int32_t* rows, int count, ptrdiff_t size, float* out) {
    for (ptrdiff_t at = 0; at < size; at += FLOAT_LANES) {
        Floats total = {};
        for (int row = 0; row < count; row++) total += load(table + rows[row] * size + at);
        store(out + at, total);
    }
}
