// Compiles a header of vector code once per instruction set, and picks one at run time.
//
//     #define SIMD_BODY "treematch/matching/pivots.h"     // no include guard, no #include inside
//     #include "cwembed/simd/each_target.h"
//
// The body sees the types and helpers of lanes.h. Cython then declares each of its functions as
//
//     void scale "SIMD_PICK(scale)"(float* row, int size)
//
// TREEMATCH_SIMD=portable or avx2 lowers the choice, which is how the tests reach every path.

#ifndef SIMD_PICK
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#ifndef __GNUC__
#define SIMD_ONE_LANE  // MSVC has no vector extensions
#endif

#if !defined(SIMD_ONE_LANE) && defined(__x86_64__)
#define SIMD_X86
#include <immintrin.h>

static int simd_widest() {
    __builtin_cpu_init();
    const char* wanted = std::getenv("TREEMATCH_SIMD");
    if (wanted && !std::strcmp(wanted, "portable")) return 0;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 0;
    if (wanted && !std::strcmp(wanted, "avx2")) return 1;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                   __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
               ? 2 : 1;
}
static const int simd_level = simd_widest();
#define SIMD_PICK(name) (simd_level == 2 ? avx512::name : simd_level == 1 ? avx2::name : portable::name)
#else
static const int simd_level = 0;
#define SIMD_PICK(name) portable::name
#endif
#endif

#ifdef SIMD_X86
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma")
#endif
#define SIMD_BYTES 64
namespace avx512 {
#ifndef SIMD_HAS_LANES
#include "lanes.h"
#endif
#include SIMD_BODY
}
#undef SIMD_BYTES
#ifdef __clang__
#pragma clang attribute pop
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC pop_options
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif
#define SIMD_BYTES 32
namespace avx2 {
#ifndef SIMD_HAS_LANES
#include "lanes.h"
#endif
#include SIMD_BODY
}
#undef SIMD_BYTES
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif

#ifdef SIMD_ONE_LANE
#define SIMD_BYTES 0
#else
#define SIMD_BYTES 16  // SSE2 or NEON, which every 64-bit CPU has
#endif
namespace portable {
#ifndef SIMD_HAS_LANES
#include "lanes.h"
#endif
#include SIMD_BODY
}
#undef SIMD_BYTES
#undef SIMD_BODY
#define SIMD_HAS_LANES
