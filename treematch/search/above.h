// Compiled once per instruction set by cwembed/simd/each_target.h.

// `sums` has 64 numbers for each row. Sets a bit of the row's mask for each whose product with its scale and the row's
// factor is above the row's bar. With no addition to fuse, every instruction set rounds alike.
static inline void mark_above(const float* sums, const float* scales, const float* factors, const float* bars,
                              int row_count, uint64_t* masks) {
    for (int row = 0; row < row_count; row++) {
        uint64_t at_most = 0;
        for (int at = 0; at < 64; at += FLOAT_LANES) {
            const Floats products = load(sums + 64 * row + at) * load(scales + at) * factors[row];
            at_most |= (uint64_t)lanes_at_most(products, splat(bars[row])) << at;
        }
        masks[row] = ~at_most;
    }
}
