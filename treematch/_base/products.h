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
    for (int row = 0; row < row_count; row++)
        for (int column = 0; column < column_count; column++)
            *out++ = dot(rows + row * size, columns + column * size, size);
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
