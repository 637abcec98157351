// The data of the recursive autoencoder; recursion_steps.h computes with it.
#pragma once
#include <algorithm>
#include <numeric>
#include <vector>

#include "cwembed/buffers.h"

// Padded rows: the encoder's matrices for the left and the right child and its bias, then for each side
// the decoder's matrix and bias.
struct Layers {
    int dim;
    float* rows;

    float* row(int number) const { return rows + std::ptrdiff_t(number) * padded(dim); }
    float* encoder(int side) const { return row(side * dim); }
    float* encoder_bias() const { return row(2 * dim); }
    float* decoder(int side) const { return row(2 * dim + 1 + side * (dim + 1)); }
    float* decoder_bias(int side) const { return decoder(side) + std::ptrdiff_t(dim) * padded(dim); }
};

// Binary trees. Rows 0 .. leaves - 1 are words, and merge j makes row leaves + j from two earlier rows.
struct Forest {
    int leaves, merges;
    const int32_t* children;  // two a merge
    const float* words;       // an unpadded row per leaf

    int child(int merge, int side) const { return children[2 * merge + side]; }
};

// A forest's vectors, in the order that they are computed. Reading a matrix costs more than a few rows'
// arithmetic, so passes alternate between the left and the right matrix, and each takes every child on its
// side that is ready. The last pass has the roots, and no matrix.
struct Climb {
    Climb(const Forest& forest, int dim)
        : place(forest.leaves + forest.merges), order(place.size()), inverse_lengths(place.size()),
          vectors(place.size(), padded(dim), Rows::UNSET), parts(place.size(), padded(dim)) {
        const int rows = int(place.size());
        std::vector<int> ready(rows), passes(rows, -1);
        int root_pass = 0;
        for (int merge = 0; merge < forest.merges; merge++)
            for (int side = 0; side < 2; side++) {
                const int child = forest.child(merge, side);
                passes[child] = ready[child] + (ready[child] + side) % 2;
                ready[forest.leaves + merge] = std::max(ready[forest.leaves + merge], passes[child] + 1);
                root_pass = std::max(root_pass, passes[child] + 1);
            }
        pass_starts.assign(root_pass + 2, 0);
        for (int& pass : passes) {
            if (pass < 0) pass = root_pass;
            pass_starts[pass]++;
        }
        std::partial_sum(pass_starts.begin(), pass_starts.end(), pass_starts.begin());
        for (int row = rows - 1; row >= 0; row--) order[place[row] = --pass_starts[passes[row]]] = row;
    }
    int root_pass() const { return int(pass_starts.size()) - 2; }

    std::vector<int> place, order;  // per row of the forest, its place in the arrays below; and the reverse
    std::vector<int> pass_starts;   // and the end of the last
    std::vector<float> inverse_lengths;
    Rows vectors;
    Rows parts;  // what each vector adds to its parent's
};

// Unfolding costs the square of a phrase's length, so longer phrases are encoded but not unfolded.
constexpr int MAX_UNFOLDED_WORDS = 64;

// One use of the decoder, which should give back the two children of `merge`.
struct Decoding {
    int merge;
    int source;  // the decoder output that it starts from, or -1 for the merge's own vector
};

#define SIMD_BODY "cwembed/layers.h"
#include "cwembed/simd/each_target.h"
#define SIMD_BODY "treematch/encoding/recursion_steps.h"
#include "cwembed/simd/each_target.h"
