// Vector code for _easy_first.pyx. A cell holds a feature's two weights, a byte each.

static void fill_cells(const int8_t* table, const Lookup* lookups, const Lookup* end, int16_t* cells) {
#ifdef __GNUC__
#pragma GCC unroll 4
#endif
    for (; lookups < end; lookups++) std::memcpy(cells + lookups->cell, table + lookups->offset, sizeof(int16_t));
}

// Adds up one pair's cells to its two scores.
static void sum_cells(const int16_t* cells, float* scores) {
#if SIMD_BYTES >= 32
    __m256i first = {}, second = {};
    for (int at = 0; at < CELLS_PER_PAIR; at += 16) {
        const __m256i bytes = _mm256_loadu_si256((const __m256i*)(cells + at));
        first = _mm256_add_epi16(first, _mm256_maddubs_epi16(_mm256_set1_epi16(0x0001), bytes));
        second = _mm256_add_epi16(second, _mm256_srai_epi16(bytes, 8));
    }
    const __m256i ones = _mm256_set1_epi16(1);
    const __m256i both = _mm256_hadd_epi32(_mm256_madd_epi16(first, ones), _mm256_madd_epi16(second, ones));
    const __m128i halves = _mm_add_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
    _mm_storel_pi((__m64*)scores, _mm_cvtepi32_ps(_mm_hadd_epi32(halves, halves)));
#else
    const int8_t* bytes = (const int8_t*)cells;
    int16_t first = 0, second = 0;
    for (int at = 0; at < CELLS_PER_PAIR; at++) first += bytes[2 * at], second += bytes[2 * at + 1];
    scores[0] = first, scores[1] = second;
#endif
}
static_assert(CELLS_PER_PAIR % 16 == 0, "sum_cells reads whole vectors");
