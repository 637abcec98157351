// The linear program, as the vector code sees it. _table.pyx and _simplex.pyx own the memory.
#pragma once
#include <cstdint>

struct Problem {
    int offset;        // the right tree's first slot
    int slots;
    float* distances;  // a row per left slot; infinite in the padding
    float* mirrored;   // the same with a row per right slot
    double* widths;    // per slot, the leaves under it
    double gap;        // infinite if every leaf must be paired
    double bonus;      // a tiny reward per pair, which sends ties to smaller phrases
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
    double* prices;    // per slot, minus the sum of its leaves' duals
    double* barriers;  // per slot, infinite if branching has closed it, else 0
    double* tolls;     // prices plus barriers
    double* entries;   // scratch: per row, the entering column's entry
    int32_t* listed;   // scratch: slots or rows that a step has to visit
    int64_t work;      // numbers touched so far, roughly
};
