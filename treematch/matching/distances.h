// Vector code for _table.pyx. Distances come from differences, not from a Gram matrix, which would lose
// the small ones.

constexpr int TILE_ROWS = 4;
constexpr int TILE_COLUMNS = FLOAT_LANES >= TILE_ROWS ? FLOAT_LANES / TILE_ROWS : 1;

static inline Floats load_first(const float* from, int count) {
#if SIMD_BYTES == 64
    return _mm512_maskz_loadu_ps((__mmask16)((1u << count) - 1), from);
#elif SIMD_BYTES == 32
    const __m256i wanted = _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    return _mm256_maskload_ps(from, wanted);
#else
    float lanes[FLOAT_LANES] = {};
    for (int at = 0; at < count; at++) lanes[at] = from[at];
    return load(lanes);
#endif
}

// Adds up the lanes of each sum, and stores the square roots.
static inline void store_tile(Floats (&sums)[TILE_ROWS][TILE_COLUMNS], float* out, ptrdiff_t stride) {
#if SIMD_BYTES == 64
    const __mmask16 all = 0xFFFF;
    Floats rows[TILE_ROWS];
    for (int row = 0; row < TILE_ROWS; row++) {
        const Floats* s = sums[row];
        const Floats a = _mm512_maskz_unpacklo_ps(all, s[0], s[1]) + _mm512_maskz_unpackhi_ps(all, s[0], s[1]);
        const Floats b = _mm512_maskz_unpacklo_ps(all, s[2], s[3]) + _mm512_maskz_unpackhi_ps(all, s[2], s[3]);
        rows[row] = _mm512_maskz_shuffle_ps(all, a, b, 0x44) + _mm512_maskz_shuffle_ps(all, a, b, 0xEE);
    }
#define QUARTERS(a, b) (_mm512_maskz_shuffle_f32x4(all, a, b, 0x88) + _mm512_maskz_shuffle_f32x4(all, a, b, 0xDD))
    const Floats upper = QUARTERS(rows[0], rows[1]), lower = QUARTERS(rows[2], rows[3]);
    const Floats tile = _mm512_maskz_sqrt_ps(all, QUARTERS(upper, lower));
#undef QUARTERS
    _mm_storeu_ps(out, _mm512_maskz_extractf32x4_ps(15, tile, 0));
    _mm_storeu_ps(out + stride, _mm512_maskz_extractf32x4_ps(15, tile, 1));
    _mm_storeu_ps(out + 2 * stride, _mm512_maskz_extractf32x4_ps(15, tile, 2));
    _mm_storeu_ps(out + 3 * stride, _mm512_maskz_extractf32x4_ps(15, tile, 3));
#elif SIMD_BYTES == 32
    const __m256 upper = _mm256_hadd_ps(_mm256_hadd_ps(sums[0][0], sums[0][1]), _mm256_hadd_ps(sums[1][0], sums[1][1]));
    const __m256 lower = _mm256_hadd_ps(_mm256_hadd_ps(sums[2][0], sums[2][1]), _mm256_hadd_ps(sums[3][0], sums[3][1]));
    float tile[FLOAT_LANES];
    store(tile, _mm256_sqrt_ps(_mm256_permute2f128_ps(upper, lower, 0x20) +
                               _mm256_permute2f128_ps(upper, lower, 0x31)));
    for (int row = 0; row < TILE_ROWS; row++) std::memcpy(out + row * stride, tile + 2 * row, 2 * sizeof(float));
#else
    for (int row = 0; row < TILE_ROWS; row++) out[row * stride] = std::sqrt(sum_lanes(sums[row][0]));
#endif
}

// Fills TILE_ROWS rows of `out`. `right` lists `count` vectors, a multiple of TILE_COLUMNS.
static void single_strip(const void* const* left, const void* const* right, int count, ptrdiff_t dim, float* out,
                         ptrdiff_t stride) {
    for (int start = 0; start < count; start += TILE_COLUMNS) {
        Floats sums[TILE_ROWS][TILE_COLUMNS], columns[TILE_COLUMNS];
        for (int row = 0; row < TILE_ROWS; row++)
            for (int column = 0; column < TILE_COLUMNS; column++) sums[row][column] = Floats{};
#define ADD_SQUARES(LOAD)                                                                 \
    for (int column = 0; column < TILE_COLUMNS; column++)                                 \
        columns[column] = LOAD((const float*)right[start + column] + at);                 \
    for (int row = 0; row < TILE_ROWS; row++) {                                           \
        const Floats piece = LOAD((const float*)left[row] + at);                          \
        for (int column = 0; column < TILE_COLUMNS; column++) {                           \
            const Floats difference = piece - columns[column];                            \
            sums[row][column] += difference * difference;                                 \
        }                                                                                 \
    }
#define LOAD_REST(from) load_first(from, (int)(dim - at))
        ptrdiff_t at = 0;
        for (; at + FLOAT_LANES <= dim; at += FLOAT_LANES) { ADD_SQUARES(load) }
        if (at < dim) { ADD_SQUARES(LOAD_REST) }
#undef LOAD_REST
#undef ADD_SQUARES
        store_tile(sums, out + start, stride);
    }
}

static inline Doubles load_widened(const double* from) { return load(from); }

template <class Left, class Right>
static inline double distance_between(const Left* left, const Right* right, ptrdiff_t dim) {
    Doubles even = {}, odd = {};
    ptrdiff_t at = 0;
    for (; at + 2 * DOUBLE_LANES <= dim; at += 2 * DOUBLE_LANES) {
        const Doubles first = load_widened(left + at) - load_widened(right + at);
        const Doubles second = load_widened(left + at + DOUBLE_LANES) - load_widened(right + at + DOUBLE_LANES);
        even += first * first;
        odd += second * second;
    }
    double total = at ? sum_lanes(even + odd) : 0;
    for (; at < dim; at++) total += ((double)left[at] - right[at]) * ((double)left[at] - right[at]);
    return std::sqrt(total);
}

static inline double double_distance(const void* left, bool left_is_double, const void* right, bool right_is_double,
                                     ptrdiff_t dim) {
    if (left_is_double && right_is_double) return distance_between((const double*)left, (const double*)right, dim);
    if (left_is_double) return distance_between((const double*)left, (const float*)right, dim);
    if (right_is_double) return distance_between((const float*)left, (const double*)right, dim);
    return distance_between((const float*)left, (const float*)right, dim);
}

// As single_strip, in double precision.
static void double_strip(const void* const* left, bool left_is_double, const void* const* right, bool right_is_double,
                         int count, ptrdiff_t dim, float* out, ptrdiff_t stride) {
    for (int column = 0; column < count; column++)
        for (int row = 0; row < TILE_ROWS; row++)
            out[row * stride + column] =
                (float)double_distance(left[row], left_is_double, right[column], right_is_double, dim);
}

// `rows` and `columns` are multiples of four.
static void transpose(const float* from, ptrdiff_t rows, ptrdiff_t columns, float* to) {
    for (ptrdiff_t row = 0; row < rows; row += 4)
        for (ptrdiff_t column = 0; column < columns; column += 4) {
            const float* source = from + row * columns + column;
            float* target = to + column * rows + row;
#if SIMD_BYTES >= 32
            __m128 a = _mm_loadu_ps(source), b = _mm_loadu_ps(source + columns);
            __m128 c = _mm_loadu_ps(source + 2 * columns), d = _mm_loadu_ps(source + 3 * columns);
            _MM_TRANSPOSE4_PS(a, b, c, d);
            _mm_storeu_ps(target, a);
            _mm_storeu_ps(target + rows, b);
            _mm_storeu_ps(target + 2 * rows, c);
            _mm_storeu_ps(target + 3 * rows, d);
#else
            for (int down = 0; down < 4; down++)
                for (int across = 0; across < 4; across++)
                    target[across * rows + down] = source[down * columns + across];
#endif
        }
}
