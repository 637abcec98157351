// A dense layer in 8-bit integers; compiled once per instruction set by cwembed/simd/each_target.h.
//
// Inputs are at most 127, so two products fit 16 bits and every instruction set gives the same sums.

// Rounds `scale * value + offset` to a byte from 0 to 127. NaN gives 0.
static inline void to_bytes(const float* __restrict values, float scale, float offset, ptrdiff_t size,
                            uint8_t* __restrict out) {
    ptrdiff_t at = 0;
#if SIMD_BYTES
    typedef int32_t Ints __attribute__((vector_size(SIMD_BYTES)));
    typedef uint8_t Narrow __attribute__((vector_size(FLOAT_LANES)));
    for (; at + FLOAT_LANES <= size; at += FLOAT_LANES) {
        const Floats value = scale * load(values + at) + (offset + 0.5f);
        const Floats within = lesser(value > 0 ? value : Floats{}, splat(127.0f));
        const Narrow bytes = __builtin_convertvector(__builtin_convertvector(within, Ints), Narrow);
        std::memcpy(out + at, &bytes, sizeof bytes);
    }
#endif
    for (; at < size; at++) {
        const float value = scale * values[at] + (offset + 0.5f);
        out[at] = (uint8_t)(value > 127 ? 127 : value > 0 ? value : 0);
    }
}

// Writes how far apart two states are, and then their product.
static inline void contrast(const uint8_t* __restrict one, const uint8_t* __restrict other, int size,
                            uint8_t* __restrict out) {
    for (int at = 0; at < size; at++) out[at] = std::max(one[at], other[at]) - std::min(one[at], other[at]);
    for (int at = 0; at < size; at++) out[size + at] = (uint16_t)(one[at] * other[at] + 64) >> 7;
}

#if SIMD_BYTES
typedef int32_t Sums __attribute__((vector_size(SIMD_BYTES)));
static inline Floats as_floats(Sums sums) { return __builtin_convertvector(sums, Floats); }
#else
typedef int32_t Sums;
static inline Floats as_floats(Sums sums) { return (float)sums; }
#endif

// Each lane holds four inputs and their four weights.
template <bool FUSED>
static inline Sums add_four_products(Sums sums, Sums inputs, Sums weights) {
#if SIMD_BYTES == 64
    if (FUSED) {
        // Spelled out, since the compiler may use this instruction nowhere else: the first AVX-512 CPUs lack it.
        asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(inputs), "v"(weights));
        return sums;
    }
    const __m512i pairs = _mm512_maddubs_epi16((__m512i)inputs, (__m512i)weights);
    return sums + (Sums)_mm512_madd_epi16(pairs, _mm512_set1_epi16(1));
#elif SIMD_BYTES == 32
    const __m256i pairs = _mm256_maddubs_epi16((__m256i)inputs, (__m256i)weights);
    return sums + (Sums)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
#elif SIMD_BYTES
    typedef int16_t Shorts __attribute__((vector_size(SIMD_BYTES)));
    const Shorts some = (Shorts)inputs, theirs = (Shorts)weights;
    const Sums pairs = (Sums)((some & 255) * (theirs << 8 >> 8) + (some >> 8) * (theirs >> 8));
    return sums + (pairs << 16 >> 16) + (pairs >> 16);
#else
    for (int shift = 0; shift < 32; shift += 8) sums += (int8_t)(inputs >> shift) * (int8_t)(weights >> shift);
    return sums;
#endif
}

// Keeps the sums of ROWS rows and COLUMNS vectors of outputs in registers.
template <bool FUSED, int ROWS, int COLUMNS>
static inline void add_tile(const uint8_t* rows, int inputs, const int8_t* weights, const float* scales,
                            const float* biases, int outputs, float* out) {
    Sums sums[ROWS][COLUMNS] = {};
    for (int input = 0; input < inputs; input += 4) {
        Sums loaded[COLUMNS];
        for (int column = 0; column < COLUMNS; column++)
            std::memcpy(&loaded[column], weights + input * outputs + column * sizeof(Sums), sizeof(Sums));
        for (int row = 0; row < ROWS; row++) {
            int32_t four;
            std::memcpy(&four, rows + row * inputs + input, sizeof four);
            for (int column = 0; column < COLUMNS; column++)
                sums[row][column] = add_four_products<FUSED>(sums[row][column], Sums{} + four, loaded[column]);
        }
    }
    for (int row = 0; row < ROWS; row++)
        for (int column = 0, at = 0; column < COLUMNS; column++, at += FLOAT_LANES) {
            float* total = out + row * outputs + at;
            store(total, load(total) + load(biases + at) + load(scales + at) * as_floats(sums[row][column]));
        }
}

template <bool FUSED, int ROWS>
static inline void add_rows(const uint8_t* rows, int inputs, const int8_t* weights, const float* scales,
                            const float* biases, int outputs, float* out) {
    constexpr int COLUMNS = SIMD_BYTES == 64 ? 4 : 2;  // as many as the registers allow
    int at = 0;
    for (; at + COLUMNS * FLOAT_LANES <= outputs; at += COLUMNS * FLOAT_LANES)
        add_tile<FUSED, ROWS, COLUMNS>(rows, inputs, weights + 4 * at, scales + at, biases + at, outputs, out + at);
    for (; at < outputs; at += FLOAT_LANES)
        add_tile<FUSED, ROWS, 1>(rows, inputs, weights + 4 * at, scales + at, biases + at, outputs, out + at);
}

template <bool FUSED>
static void add_all_rows(const uint8_t* rows, int row_count, int inputs, const int8_t* weights, const float* scales,
                         const float* biases, int outputs, float* out) {
    ptrdiff_t row = 0;
    for (; row + 4 <= row_count; row += 4)
        add_rows<FUSED, 4>(rows + row * inputs, inputs, weights, scales, biases, outputs, out + row * outputs);
    for (; row + 2 <= row_count; row += 2)
        add_rows<FUSED, 2>(rows + row * inputs, inputs, weights, scales, biases, outputs, out + row * outputs);
    if (row < row_count)
        add_rows<FUSED, 1>(rows + row * inputs, inputs, weights, scales, biases, outputs, out + row * outputs);
}

// Adds `scales * (rows @ weights) + biases` to `out`. The weights' shape is (inputs / 4, outputs, 4), and `outputs` is
// a multiple of 16.
static inline void add_products(const uint8_t* rows, int row_count, int inputs, const int8_t* weights,
                                const float* scales, const float* biases, int outputs, float* out) {
#if SIMD_BYTES == 64
    if (__builtin_cpu_supports("avx512vnni"))
        return add_all_rows<true>(rows, row_count, inputs, weights, scales, biases, outputs, out);
#endif
    add_all_rows<false>(rows, row_count, inputs, weights, scales, biases, outputs, out);
}
