// Compiled once per instruction set by cwembed/simd/each_target.h.

// Adds up the 64 bytes at each of `count` offsets.
static void sum_rows(const int8_t* table, const uint32_t* offsets, int count, float* scores) {
#if SIMD_BYTES
    typedef int16_t Shorts __attribute__((vector_size(SIMD_BYTES)));
    typedef uint16_t Bits __attribute__((vector_size(SIMD_BYTES)));
    constexpr int PARTS = 64 / SIMD_BYTES, LANES = SIMD_BYTES / 2;
    // A shift widens the odd bytes where they lie. The even ones, made unsigned, are what else the pairs add up to.
    Bits both[PARTS] = {};
    Shorts even[PARTS], odd[PARTS] = {};
    for (int at = 0; at < count; at++)
        for (int part = 0; part < PARTS; part++) {
            Shorts pairs;
            std::memcpy(&pairs, table + offsets[at] + part * SIMD_BYTES, SIMD_BYTES);
            both[part] += (Bits)pairs ^ 128;
            odd[part] += pairs >> 8;
        }
    for (int part = 0; part < PARTS; part++)
        even[part] = (Shorts)(both[part] - ((Bits)odd[part] << 8) - (uint16_t)(128 * count));
    constexpr int FIRST = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    int16_t sums[2][PARTS * LANES];
    std::memcpy(sums[FIRST], even, sizeof even);
    std::memcpy(sums[1 - FIRST], odd, sizeof odd);
    for (int pair = 0; pair < 32; pair++) {
        scores[2 * pair] = sums[0][pair];
        scores[2 * pair + 1] = sums[1][pair];
    }
#else
    int16_t sums[64] = {};
    for (int at = 0; at < count; at++)
        for (int column = 0; column < 64; column++) sums[column] += table[offsets[at] + column];
    for (int column = 0; column < 64; column++) scores[column] = sums[column];
#endif
}
