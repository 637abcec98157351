// Vector code for _weighted.pyx.

static inline float length_of(const float* row, ptrdiff_t dim) {
    Floats lanes = {};
    ptrdiff_t at = 0;
    for (; at + FLOAT_LANES <= dim; at += FLOAT_LANES) lanes += load(row + at) * load(row + at);
    float total = sum_lanes(lanes);
    for (; at < dim; at++) total += row[at] * row[at];
    return std::sqrt(total);
}

// Scales `row` to unit length, and adds `share` of the result to `total`. A negative share stands for
// the length that the row had.
static void pass_up(float* __restrict row, float share, float* __restrict total, ptrdiff_t dim) {
    const float length = length_of(row, dim);
    const float scale = length > 0 ? 1 / length : 0;
    const float passed = share < 0 ? 1 : share * scale;
    if (total)
        for (ptrdiff_t at = 0; at < dim; at++) total[at] += passed * row[at];
    for (ptrdiff_t at = 0; at < dim; at++) row[at] *= scale;
}

// The scale is a double, since it may be beyond what a float holds.
static void copy_scaled(const float* __restrict from, double scale, float* __restrict to, ptrdiff_t dim) {
    for (ptrdiff_t at = 0; at < dim; at++) to[at] = (float)(from[at] * scale);
}
