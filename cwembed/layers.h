// Dense layers for small matrices: a body for simd/each_target.h, shared by both learners.
// Every row that is read or written as vectors must be padded to a multiple of 16 floats.

// A matrix that is read one number at a time, so it may be transposed or unpadded.
struct Strided {
    const float* data;
    std::ptrdiff_t row, column;
    Strided from(int i, int j) const { return {data + i * row + j * column, row, column}; }
};

constexpr int TILE_ROWS = 6;
constexpr int TILE_VECTORS = SIMD_BYTES == 64 ? 4 : 2;  // as many sums as the registers hold
constexpr int TILE_DEPTH = 128;                         // keeps a panel of `right` in the first cache

template <int ROWS, int VECTORS>
static inline void add_tile(int depth, Strided left, const float* right, std::ptrdiff_t right_row, float* out,
                            std::ptrdiff_t out_row) {
    Floats sums[ROWS][VECTORS];
#pragma GCC unroll 8
    for (int i = 0; i < ROWS; i++)
#pragma GCC unroll 8
        for (int j = 0; j < VECTORS; j++) sums[i][j] = load(out + i * out_row + j * FLOAT_LANES);
    for (int k = 0; k < depth; k++) {
#pragma GCC unroll 8
        for (int i = 0; i < ROWS; i++) {
            const Floats factor = splat(left.data[i * left.row + k * left.column]);
#pragma GCC unroll 8
            for (int j = 0; j < VECTORS; j++) sums[i][j] += factor * load(right + k * right_row + j * FLOAT_LANES);
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < ROWS; i++)
#pragma GCC unroll 8
        for (int j = 0; j < VECTORS; j++) store(out + i * out_row + j * FLOAT_LANES, sums[i][j]);
}

template <int ROWS, int VECTORS>
static void add_panel(int rows, int vectors, int depth, Strided left, const float* right, std::ptrdiff_t right_row,
                      float* out, std::ptrdiff_t out_row) {
    if constexpr (VECTORS > 1)
        if (vectors < VECTORS)
            return add_panel<ROWS, VECTORS - 1>(rows, vectors, depth, left, right, right_row, out, out_row);
    int i = 0;
    for (; i + ROWS <= rows; i += ROWS)
        add_tile<ROWS, VECTORS>(depth, left.from(i, 0), right, right_row, out + i * out_row, out_row);
    if constexpr (ROWS > 1)
        if (i < rows)
            add_panel<ROWS - 1, VECTORS>(rows - i, vectors, depth, left.from(i, 0), right, right_row,
                                         out + i * out_row, out_row);
}

template <int ROWS, int VECTORS>
static inline void add_panels(int rows, int columns, int depth, Strided left, const float* right,
                              std::ptrdiff_t right_row, float* out, std::ptrdiff_t out_row) {
    for (int k = 0; k < depth; k += TILE_DEPTH)
        for (int j = 0; j < columns; j += VECTORS * FLOAT_LANES)
            add_panel<ROWS, VECTORS>(rows, (columns - j + FLOAT_LANES - 1) / FLOAT_LANES,
                                     depth - k < TILE_DEPTH ? depth - k : TILE_DEPTH, left.from(0, k),
                                     right + k * right_row + j, right_row, out + j, out_row);
}

// out (rows x columns) += left (rows x depth) * right (depth x columns)
static void add_product(int rows, int columns, int depth, Strided left, const float* right,
                        std::ptrdiff_t right_row, float* out, std::ptrdiff_t out_row) {
    // Few rows take wider tiles, or each multiply-add would wait for the one before.
    const auto add = rows <= TILE_ROWS / 2 ? add_panels<TILE_ROWS / 2, 2 * TILE_VECTORS>
                                           : add_panels<TILE_ROWS, TILE_VECTORS>;
    add(rows, columns, depth, left, right, right_row, out, out_row);
}

static inline void copy_row(float* to, const float* from, int size) {
    for (int j = 0; j < size; j += FLOAT_LANES) store(to + j, load(from + j));
}

static inline void add_scaled(float* to, float scale, const float* from, int size) {
    for (int j = 0; j < size; j += FLOAT_LANES) store(to + j, load(to + j) + scale * load(from + j));
}

static inline float dot(const float* a, const float* b, int size) {
    Floats total{};
    for (int j = 0; j < size; j += FLOAT_LANES) total += load(a + j) * load(b + j);
    return sum_lanes(total);
}

// `from` is rows x columns, and the columns are padded.
static inline void transpose(int rows, int columns, const float* from, float* to, std::ptrdiff_t to_row) {
    int i = 0;
#if SIMD_BYTES >= 32
    for (; i + 4 <= rows; i += 4)
        for (int j = 0; j < columns; j += 4) {
            __m128 block[4];
            for (int k = 0; k < 4; k++) block[k] = _mm_loadu_ps(from + std::ptrdiff_t(i + k) * columns + j);
            _MM_TRANSPOSE4_PS(block[0], block[1], block[2], block[3]);
            for (int k = 0; k < 4; k++) _mm_storeu_ps(to + (j + k) * to_row + i, block[k]);
        }
#endif
    for (; i < rows; i++)
        for (int j = 0; j < columns; j++) to[j * to_row + i] = from[std::ptrdiff_t(i) * columns + j];
}

// Lambert's continued fraction for tanh(x / 4), then the double-angle rule twice. NaN stays NaN.
static inline Floats tanh_lanes(Floats x) {
    const Floats limit = splat(9.0f);
    x = x > limit ? limit : x;
    x = x < -limit ? -limit : x;
    const Floats y = 0.25f * x, square = y * y;
    const Floats top = y * (945.0f + square * (105.0f + square)), bottom = 945.0f + square * (420.0f + 15.0f * square);
    const Floats half_top = 2.0f * top * bottom, half_bottom = top * top + bottom * bottom;
    return 2.0f * half_top * half_bottom / (half_top * half_top + half_bottom * half_bottom);
}
