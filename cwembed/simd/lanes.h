// Vectors of SIMD_BYTES bytes. Arithmetic, comparisons and `?:` work lane by lane, and mix with scalars.

#if SIMD_BYTES
typedef float Floats __attribute__((vector_size(SIMD_BYTES)));
typedef double Doubles __attribute__((vector_size(SIMD_BYTES)));
#else
typedef float Floats;
typedef double Doubles;
#endif
constexpr int FLOAT_LANES = sizeof(Floats) / sizeof(float);
constexpr int DOUBLE_LANES = sizeof(Doubles) / sizeof(double);

// Loads and stores need no alignment.
static inline Floats load(const float* from) { Floats v; std::memcpy(&v, from, sizeof v); return v; }
static inline Doubles load(const double* from) { Doubles v; std::memcpy(&v, from, sizeof v); return v; }
static inline void store(float* to, Floats v) { std::memcpy(to, &v, sizeof v); }
static inline void store(double* to, Doubles v) { std::memcpy(to, &v, sizeof v); }
static inline Floats splat(float value) { return value - Floats{}; }
static inline Doubles splat(double value) { return value - Doubles{}; }

// DOUBLE_LANES floats, as doubles.
static inline Doubles load_widened(const float* from) {
#if SIMD_BYTES == 64
    return _mm512_maskz_cvtps_pd(0xFF, _mm256_loadu_ps(from));
#elif SIMD_BYTES == 32
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
#elif SIMD_BYTES
    return Doubles{from[0], from[1]};
#else
    return *from;
#endif
}

// Stores DOUBLE_LANES floats.
static inline void store_narrowed(float* to, Doubles v) {
#if SIMD_BYTES == 64
    _mm256_storeu_ps(to, _mm512_maskz_cvtpd_ps(0xFF, v));
#elif SIMD_BYTES == 32
    _mm_storeu_ps(to, _mm256_cvtpd_ps(v));
#elif SIMD_BYTES
    to[0] = (float)v[0], to[1] = (float)v[1];
#else
    *to = (float)v;
#endif
}

// Folds halves together, so that a reduction takes log(lanes) steps.
#if SIMD_BYTES == 64
#define SIMD_FOLD(OP)                                                                                  \
    v = OP(v, (Doubles)_mm512_maskz_shuffle_f64x2(0xFF, v, v, 0x4E));                                  \
    v = OP(v, (Doubles)_mm512_maskz_shuffle_f64x2(0xFF, v, v, 0xB1));                                  \
    return OP(v, (Doubles)_mm512_maskz_permute_pd(0xFF, v, 0x55))[0];
#elif SIMD_BYTES == 32
#define SIMD_FOLD(OP)                                                                                  \
    v = OP(v, (Doubles)_mm256_permute2f128_pd(v, v, 1));                                               \
    return OP(v, (Doubles)_mm256_permute_pd(v, 5))[0];
#elif SIMD_BYTES
#define SIMD_FOLD(OP) return OP(v, (Doubles{v[1], v[0]}))[0];
#else
#define SIMD_FOLD(OP) return v;
#endif

static inline Doubles lesser(Doubles a, Doubles b) { return a < b ? a : b; }
static inline Floats lesser(Floats a, Floats b) { return a < b ? a : b; }
static inline Doubles added(Doubles a, Doubles b) { return a + b; }
static inline double sum_lanes(Doubles v) { SIMD_FOLD(added) }
static inline double least_lane(Doubles v) { SIMD_FOLD(lesser) }
#undef SIMD_FOLD

#if SIMD_BYTES
static inline float sum_lanes(Floats v) {
    float lanes[FLOAT_LANES];
    store(lanes, v);
    return (float)sum_lanes(load_widened(lanes) + load_widened(lanes + DOUBLE_LANES));
}
static inline float least_lane(Floats v) {
    float lanes[FLOAT_LANES];
    store(lanes, v);
    return (float)least_lane(lesser(load_widened(lanes), load_widened(lanes + DOUBLE_LANES)));
}
#else
static inline float sum_lanes(Floats v) { return v; }
static inline float least_lane(Floats v) { return v; }
#endif

// Bit k tells whether lane k of `a` is at most that of `b`.
static inline unsigned lanes_at_most(Floats a, Floats b) {
#if SIMD_BYTES == 64
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#elif SIMD_BYTES == 32
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
#elif SIMD_BYTES
    const auto bits = (a <= b) & decltype(a <= b){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
#else
    return a <= b;
#endif
}

// The place of the lowest bit that is set; there must be one.
static inline int lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    int place = 0;
    while (!(bits >> place & 1)) place++;
    return place;
#endif
}
