// The linear program, as the vector code sees it. _table.pyx and _simplex.pyx own the memory.
#pragma once
#include <cstdint>

#include "treematch/_base/prefetch.h"

constexpr int SLOTS_PER_BLOCK = 8;
constexpr int SCREEN_LANES = 16;  // the most floats in a vector

struct Problem {
    int offset;        // the right tree's first slot
    int slots;
    float* distances;  // a row per left slot; infinite in the padding
    float* mirrored;   // the same with a row per right slot
    double* widths;    // per slot, the leaves under it
    double* first_rows;  // per slot, the rows of the first and the last of those; the padding has none
    double* last_rows;
    double gap;        // infinite if every leaf must be paired
    double bonus;      // a tiny reward per pair, which sends ties to smaller phrases
};

// The ratio test's first pass, in float32. The right tree's slots come SCREEN_LANES later than elsewhere, and both
// trees' are followed by as many that never pass, so that a vector may reach past a tree's end.
struct Screen {
    float* widths;
    float* tolls;
    float* entries;  // the leaving row, with its sign
    float* ratios;   // per listed slot, a vector: the least that the ratios of each lane's columns may be
    int32_t* slots;  // scratch: the listed slots that pass, and one slot's partners that do
    int32_t* partners;
};

// The basis has a row per leaf of either tree. A column is two slots: a pair of phrases, or a leaf with
// one of the two spare slots, which stand for "unpaired" and for "artificial".
struct Basis {
    int rows;
    int padded_rows;
    int32_t* firsts;   // per row, its column
    int32_t* seconds;
    double* values;    // per row, how much of its column is in the solution
    double* limits;    // per row, the most that its value may be: infinite, or 0 if the column is closed
    double* norms;     // per row, the squared length of its row of `inverse`
    // The inverse of the basis, with each leaf's entry also added into every phrase over that leaf. So
    // the entry for any column is the sum of two numbers, and no prefix sums are needed.
    double* inverse;
    // Per block of slots, a bit for each row of `inverse` that may have more than zeros there.
    uint64_t* occupied;
    int row_words;     // in each block's part of `occupied`, and in `changed`; 0 if the inverse is too small for them
    double* prices;    // per slot, minus the sum of its leaves' duals
    double* barriers;  // per slot, infinite if branching has closed it, else 0
    double* tolls;     // prices plus barriers
    double* entries;   // scratch: per row, the entering column's entry
    int32_t* listed;   // scratch: slots or rows that a step has to visit
    int32_t* blocks;   // scratch: where the pivot row has more than zeros
    uint64_t* changed; // scratch: a bit for each row that a pivot changes
    Screen screen;
    int64_t work;      // numbers touched so far, roughly
};
