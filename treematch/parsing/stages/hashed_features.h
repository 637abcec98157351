// The features of one decision, each hashed to an offset in a table of weights.
#pragma once
#include <cstdint>

struct WeightTable {
    const void* weights;
    uint64_t rows;
};

struct Features {
    static constexpr int CAPACITY = 64;
    uint32_t offsets[CAPACITY];
    int64_t count;
    uint64_t group;
    WeightTable table;

    // Templates are told apart by their group and their place in it, so a group adds the same ones each time.
    void start(WeightTable weights, uint64_t number) {
        table = weights;
        count = 0;
        group = number * CAPACITY;
    }

#ifdef __GNUC__
    __attribute__((always_inline))
#endif
    void add(uint64_t a, uint64_t b = 0, uint64_t c = 0, uint64_t d = 0, uint64_t e = 0) {
        // A product's high bits depend on all of its low bits, so they make the hash.
        uint64_t sum = (group + count + 1) * 0x9E3779B97F4A7C15u + a * 0xC2B2AE3D27D4EB4Fu +
                       b * 0xD6E8FEB86659FD93u + c * 0xFF51AFD7ED558CCDu + d * 0xC4CEB9FE1A85EC53u +
                       e * 0xBF58476D1CE4E5B9u;
        uint64_t offset = ((sum ^ (sum >> 29)) * 0x94D049BB133111EBu >> 32) * table.rows >> 32;
        offsets[count++] = (uint32_t)offset;
#ifdef __GNUC__
        // The table is larger than the nearest caches, and waiting for it is most of a parse's time.
        __builtin_prefetch((const char*)table.weights + offset);
#endif
    }
};
