// The features of one decision, each hashed to an offset in a table of weights.
#pragma once
#include <cstdint>

#include "treematch/_base/prefetch.h"

#ifdef __GNUC__
#define ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE __forceinline
#endif

struct WeightTable {
    const void* weights;
    uint64_t rows;
};

// Returns where the weights of a template with these values start, and asks memory for them.
ALWAYS_INLINE uint32_t fetched_offset(WeightTable table, uint64_t number, uint64_t a, uint64_t b, uint64_t c,
                                      uint64_t d, uint64_t e) {
    // A product's high bits depend on all of its low bits, so they make the hash.
    uint64_t sum = (number + 1) * 0x9E3779B97F4A7C15u + a * 0xC2B2AE3D27D4EB4Fu + b * 0xD6E8FEB86659FD93u +
                   c * 0xFF51AFD7ED558CCDu + d * 0xC4CEB9FE1A85EC53u + e * 0xBF58476D1CE4E5B9u;
    uint64_t offset = ((sum ^ (sum >> 29)) * 0x94D049BB133111EBu >> 32) * table.rows >> 32;
    // The table is larger than the nearest caches, and waiting for it is most of a parse's time.
    prefetch((const char*)table.weights + offset);
    return (uint32_t)offset;
}

struct Features {
    static constexpr int CAPACITY = 64;
    uint32_t offsets[CAPACITY];
    int64_t count;
    uint64_t group;
    WeightTable table;
    bool has_whole_rows;

    // Templates are told apart by their group and their place in it, so a group adds the same ones each time.
    void start(WeightTable weights, uint64_t number) {
        table = weights;
        count = 0;
        group = number * CAPACITY;
        has_whole_rows = true;
    }

    // The same for a decision with at most two classes, whose weights seldom reach into a second cache line.
    void start_narrow(WeightTable weights, uint64_t number) {
        start(weights, number);
        has_whole_rows = false;
    }

    ALWAYS_INLINE void add(uint64_t a, uint64_t b = 0, uint64_t c = 0, uint64_t d = 0, uint64_t e = 0) {
        offsets[count] = fetched_offset(table, group + count, a, b, c, d, e);
        if (has_whole_rows) prefetch((const char*)table.weights + offsets[count] + 63);
        count++;
    }
};
