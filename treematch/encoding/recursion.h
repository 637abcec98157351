// The data of the recursive autoencoder; recursion_steps.h computes with it.
#pragma once
#include <algorithm>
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

// A forest's vectors. Merges of one height do not depend on each other, so they share a matrix product.
struct Climb {
    Climb(const Forest& forest, int dim)
        : place(forest.leaves + forest.merges), order(forest.merges), inverse_lengths(forest.merges),
          vectors(forest.leaves + forest.merges, padded(dim), Rows::UNSET),
          inputs(forest.merges, padded(dim), Rows::UNSET), sums(forest.merges, padded(dim), Rows::UNSET),
          parents(forest.merges) {
        std::vector<int> heights(place.size());
        level_ends.assign(1, 0);
        for (int merge = 0; merge < forest.merges; merge++) {
            const int height = 1 + std::max(heights[forest.child(merge, 0)], heights[forest.child(merge, 1)]);
            heights[forest.leaves + merge] = height;
            if (height == int(level_ends.size())) level_ends.push_back(0);
            level_ends[height]++;
        }
        for (std::size_t level = 1; level < level_ends.size(); level++) level_ends[level] += level_ends[level - 1];
        std::vector<int> next(level_ends);
        for (int leaf = 0; leaf < forest.leaves; leaf++) place[leaf] = leaf;
        for (int merge = 0; merge < forest.merges; merge++) {
            const int at = next[heights[forest.leaves + merge] - 1]++;
            order[at] = merge;
            place[forest.leaves + merge] = forest.leaves + at;
        }
    }

    std::vector<int> place;       // per row of the forest, its row in `vectors`
    std::vector<int> order;       // merges, lowest first
    std::vector<int> level_ends;  // in `order`, from a leading 0
    std::vector<float> inverse_lengths;
    Rows vectors;
    Rows inputs, sums;  // scratch for one matrix product
    std::vector<int> parents;  // the row in `vectors` of each of `sums`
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
