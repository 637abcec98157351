// What distances.h needs to measure by products, and to have the vectors at hand. _table.pyx owns the memory.
#pragma once
#include <cstddef>
#include <cstdint>

struct Products {
    float* left;           // the vectors of one strip, in aligned rows that end in zeros
    float* right;          // all of the right tree's, likewise
    float* squares;        // their squared lengths
    float* dots;           // scratch: a strip's products, tile by tile
    int32_t* near_places;  // scratch: the places of a strip that products cannot measure
    std::ptrdiff_t width;
    int count;
};

constexpr int CACHE_LINE = 64;

// Into the second cache, since the first is taken by the pair at hand.
inline void prefetch_range(const void* start, std::ptrdiff_t size) {
#ifdef __GNUC__
    for (std::ptrdiff_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch((const char*)start + at, 0, 2);
    __asm__ volatile("");  // as in prefetch.h
#endif
}

// The vectors of the next two trees of a batch, which come from main memory bit by bit while these are matched.
struct Upcoming {
    const char* starts[2] = {};
    std::ptrdiff_t sizes[2] = {};  // in bytes, of what has not been fetched

    void fetch(int lines) {
        const int side = sizes[1] > 0;
        if (sizes[side] <= 0) return;
        prefetch_range(starts[side], lines * CACHE_LINE);
        starts[side] += lines * CACHE_LINE;
        sizes[side] -= lines * CACHE_LINE;
    }
};
