// Vector code for _table.pyx. Products take half the arithmetic of differences, but lose the small distances, so
// those are measured again from differences.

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

typedef Floats Tile[TILE_ROWS][TILE_COLUMNS];

// A tile's totals, row by row. They fill one vector, unless that has a single lane.
constexpr int TOTALS = TILE_ROWS * TILE_COLUMNS;

static inline void add_up_tile(const Tile& sums, float* totals) {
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
    store(totals, QUARTERS(upper, lower));
#undef QUARTERS
#elif SIMD_BYTES == 32
    const __m256 upper = _mm256_hadd_ps(_mm256_hadd_ps(sums[0][0], sums[0][1]), _mm256_hadd_ps(sums[1][0], sums[1][1]));
    const __m256 lower = _mm256_hadd_ps(_mm256_hadd_ps(sums[2][0], sums[2][1]), _mm256_hadd_ps(sums[3][0], sums[3][1]));
    store(totals, _mm256_permute2f128_ps(upper, lower, 0x20) + _mm256_permute2f128_ps(upper, lower, 0x31));
#else
    for (int row = 0; row < TILE_ROWS; row++) totals[row] = sum_lanes(sums[row][0]);
#endif
}

static inline void store_roots(const float* squares, float* out, ptrdiff_t stride) {
#if SIMD_BYTES == 64
    const Floats tile = _mm512_maskz_sqrt_ps(0xFFFF, load(squares));
    _mm_storeu_ps(out, _mm512_maskz_extractf32x4_ps(15, tile, 0));
    _mm_storeu_ps(out + stride, _mm512_maskz_extractf32x4_ps(15, tile, 1));
    _mm_storeu_ps(out + 2 * stride, _mm512_maskz_extractf32x4_ps(15, tile, 2));
    _mm_storeu_ps(out + 3 * stride, _mm512_maskz_extractf32x4_ps(15, tile, 3));
#else
    float roots[TOTALS];
    for (int at = 0; at < TOTALS; at++) roots[at] = std::sqrt(squares[at]);
    for (int row = 0; row < TILE_ROWS; row++)
        std::memcpy(out + row * stride, roots + row * TILE_COLUMNS, TILE_COLUMNS * sizeof(float));
#endif
}

// Fills TILE_ROWS rows of `out`. `right` lists `count` vectors, a multiple of TILE_COLUMNS.
static void single_strip(const void* const* left, const void* const* right, int count, ptrdiff_t dim, float* out,
                         ptrdiff_t stride) {
    for (int start = 0; start < count; start += TILE_COLUMNS) {
        Tile sums;
        Floats columns[TILE_COLUMNS];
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
        float squares[TOTALS];
        add_up_tile(sums, squares);
        store_roots(squares, out + start, stride);
    }
}

// Adds up the lanes of TILE_ROWS vectors.
static inline void add_up_rows(const Floats* sums, float* totals) {
#if SIMD_BYTES >= 32
    __m256 halves[TILE_ROWS];
    for (int row = 0; row < TILE_ROWS; row++)
#if SIMD_BYTES == 64
        halves[row] = _mm512_maskz_extractf32x8_ps(0xFF, sums[row], 0) +
                      _mm512_maskz_extractf32x8_ps(0xFF, sums[row], 1);
#else
        halves[row] = sums[row];
#endif
    const __m256 both = _mm256_hadd_ps(_mm256_hadd_ps(halves[0], halves[1]), _mm256_hadd_ps(halves[2], halves[3]));
    _mm_storeu_ps(totals, _mm256_castps256_ps128(both) + _mm256_extractf128_ps(both, 1));
#else
    for (int row = 0; row < TILE_ROWS; row++) totals[row] = sum_lanes(sums[row]);
#endif
}

// Returns the share of two squared lengths below which their distance from a product might be off by over two
// millionths. It grows with the terms that a lane adds up.
static float near_share(ptrdiff_t width) { return (width / FLOAT_LANES + 8) / 64.0f; }

// Copies `count` vectors, a multiple of TILE_ROWS, to aligned rows of `width`, and writes their squared lengths.
static void pack_rows(const void* const* rows, int count, ptrdiff_t dim, ptrdiff_t width, float* packed,
                      float* squares) {
    for (int start = 0; start < count; start += TILE_ROWS) {
        const float* from[TILE_ROWS];
        Floats sums[TILE_ROWS];
        for (int row = 0; row < TILE_ROWS; row++) from[row] = (const float*)rows[start + row], sums[row] = Floats{};
        float* to = packed + start * width;
        ptrdiff_t at = 0;
        for (; at + FLOAT_LANES <= dim; at += FLOAT_LANES)
            for (int row = 0; row < TILE_ROWS; row++) {
                const Floats piece = load(from[row] + at);
                store(to + row * width + at, piece);
                sums[row] += piece * piece;
            }
        for (; at < width; at += FLOAT_LANES)
            for (int row = 0; row < TILE_ROWS; row++) {
                const Floats piece = at < dim ? load_first(from[row] + at, (int)(dim - at)) : Floats{};
                store(to + row * width + at, piece);
                sums[row] += piece * piece;
            }
        add_up_rows(sums, squares + start);
    }
}

// Measures from differences the places that are listed in `near_places`, as TILE_ROWS × column + row.
static inline void measure_near(const Products* products, int count, float* out, ptrdiff_t stride) {
    const ptrdiff_t width = products->width;
    int32_t* near_places = products->near_places;
    for (int spare = 0; count && spare < TILE_ROWS - 1; spare++) near_places[count + spare] = near_places[0];
    for (int start = 0; start < count; start += TILE_ROWS) {
        const float *left[TILE_ROWS], *right[TILE_ROWS];
        Floats sums[TILE_ROWS];
        for (int item = 0; item < TILE_ROWS; item++) {
            const unsigned place = near_places[start + item];
            left[item] = products->left + place % TILE_ROWS * width;
            right[item] = products->right + place / TILE_ROWS * width;
            sums[item] = Floats{};
        }
        for (ptrdiff_t at = 0; at < width; at += FLOAT_LANES)
            for (int item = 0; item < TILE_ROWS; item++) {
                const Floats difference = load(left[item] + at) - load(right[item] + at);
                sums[item] += difference * difference;
            }
        float squares[TILE_ROWS];
        add_up_rows(sums, squares);
        for (int item = 0; item < TILE_ROWS; item++) squares[item] = std::sqrt(squares[item]);
        for (int item = 0; item < TILE_ROWS; item++) {
            const unsigned place = near_places[start + item];
            out[place % TILE_ROWS * stride + place / TILE_ROWS] = squares[item];
        }
    }
}

// Adds to `near_places` the places of a tile whose `squares` are at most their `limits`, and returns the new count.
static inline int list_near(const float* squares, const float* limits, int start, int32_t* near_places, int count) {
#if SIMD_BYTES == 64
    const __mmask16 lanes = lanes_at_most(load(squares), load(limits));
    const __m512i places = _mm512_add_epi32(_mm512_set1_epi32(TILE_ROWS * start),
                                            _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    _mm512_storeu_si512(near_places + count, _mm512_maskz_compress_epi32(lanes, places));
    return count + __builtin_popcount(lanes);
#else
    for (int at = 0; at < TOTALS; at++) {
        near_places[count] = TILE_ROWS * (start + at % TILE_COLUMNS) + at / TILE_COLUMNS;
        count += squares[at] <= limits[at];
    }
    return count;
#endif
}

// Returns, for each place of a tile, the number of its column.
static inline Floats across_tile(const float* columns) {
#if SIMD_BYTES == 64
    return _mm512_maskz_broadcast_f32x4(0xFFFF, _mm_loadu_ps(columns));
#elif SIMD_BYTES == 32
    return Floats{columns[0], columns[1], columns[0], columns[1], columns[0], columns[1], columns[0], columns[1]};
#else
    return splat(*columns);
#endif
}

// Inlined, it would share the registers with its caller's constants, and keep some of its sums in memory.
#ifdef __GNUC__
__attribute__((noinline))
#endif
static void multiply_strip(const Products* products, Upcoming* upcoming) {
    const ptrdiff_t width = products->width;
    const int count = products->count;
    const float* packed = products->left;
    float* dots = products->dots;
    for (int start = 0; start < count; start += TILE_COLUMNS) {
        const float* right = products->right + start * width;
        upcoming->fetch(TILE_COLUMNS);
        Tile sums;
        for (int row = 0; row < TILE_ROWS; row++)
            for (int column = 0; column < TILE_COLUMNS; column++) sums[row][column] = Floats{};
        for (ptrdiff_t at = 0; at < width; at += FLOAT_LANES) {
            Floats columns[TILE_COLUMNS];
            for (int column = 0; column < TILE_COLUMNS; column++) columns[column] = load(right + column * width + at);
            for (int row = 0; row < TILE_ROWS; row++) {
                const Floats piece = load(packed + row * width + at);
                for (int column = 0; column < TILE_COLUMNS; column++) sums[row][column] += piece * columns[column];
            }
        }
        add_up_tile(sums, dots + TILE_ROWS * start);
    }
}

// As single_strip, from products with the packed right vectors. Returns how many had to be measured again.
static int product_strip(const void* const* left, ptrdiff_t dim, const Products* products, Upcoming* upcoming,
                         float* out, ptrdiff_t stride) {
    const ptrdiff_t width = products->width;
    const float share = near_share(width);
    float left_squares[TILE_ROWS], down_tile[TOTALS];
    pack_rows(left, TILE_ROWS, dim, width, products->left, left_squares);
    for (int at = 0; at < TOTALS; at++) down_tile[at] = left_squares[at / TILE_COLUMNS];
    const int count = products->count;
    const float* dots = products->dots;
    multiply_strip(products, upcoming);
    // In a loop of their own, the roots do not hold up the products. A negative square is among the near ones.
    int32_t* near_places = products->near_places;
    const float* right_squares = products->squares;
    int near_count = 0;
    for (int start = 0; start < count; start += TILE_COLUMNS) {
        float squares[TOTALS], limits[TOTALS];
        for (int at = 0; at < TOTALS; at += FLOAT_LANES) {
            const Floats both = load(down_tile + at) + across_tile(right_squares + start);
            store(squares + at, both - 2 * load(dots + TILE_ROWS * start + at));
            store(limits + at, both * share);
        }
        store_roots(squares, out + start, stride);
        near_count = list_near(squares, limits, start, near_places, near_count);
    }
    measure_near(products, near_count, out, stride);
    return near_count;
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

static inline void transpose_block(const float* from, ptrdiff_t columns, float* to, ptrdiff_t rows) {
#if SIMD_BYTES >= 32
    for (int half = 0; half < 8; half += 4) {
        __m256 lines[4];
        for (int row = 0; row < 4; row++) {
            const float* upper = from + row * columns + half;
            lines[row] =
                _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(upper)), _mm_loadu_ps(upper + 4 * columns), 1);
        }
        const __m256 a = _mm256_unpacklo_ps(lines[0], lines[1]), b = _mm256_unpacklo_ps(lines[2], lines[3]);
        const __m256 c = _mm256_unpackhi_ps(lines[0], lines[1]), d = _mm256_unpackhi_ps(lines[2], lines[3]);
        _mm256_storeu_ps(to + half * rows, _mm256_shuffle_ps(a, b, 0x44));
        _mm256_storeu_ps(to + (half + 1) * rows, _mm256_shuffle_ps(a, b, 0xEE));
        _mm256_storeu_ps(to + (half + 2) * rows, _mm256_shuffle_ps(c, d, 0x44));
        _mm256_storeu_ps(to + (half + 3) * rows, _mm256_shuffle_ps(c, d, 0xEE));
    }
#else
    for (int down = 0; down < 8; down++)
        for (int across = 0; across < 8; across++) to[across * rows + down] = from[down * columns + across];
#endif
}

// `rows` and `columns` are multiples of eight.
static void transpose(const float* from, ptrdiff_t rows, ptrdiff_t columns, float* to) {
    for (ptrdiff_t column = 0; column < columns; column += 8)
        for (ptrdiff_t row = 0; row < rows; row += 8)
            transpose_block(from + row * columns + column, columns, to + column * rows + row, rows);
}
