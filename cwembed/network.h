// The state of the Collobert & Weston network; network_steps.h computes with it.
#pragma once
#include <algorithm>
#include <vector>

#include "cwembed/buffers.h"

constexpr int BATCH = 512;
// Workers step on their own copy of the dense layers, whose cache lines would otherwise bounce between cores.
constexpr int BATCHES_PER_MERGE = 4;

struct Network {
    int dim, ngram, hidden;
    int corrupted;  // the position whose word is replaced
    float* table;   // a padded row per word
    float* dense;   // padded rows: ngram * dim of the hidden layer, its bias, the output layer

    int bias_row() const { return ngram * dim; }
    int output_row() const { return ngram * dim + 1; }
    int dense_rows() const { return ngram * dim + 2; }
    std::ptrdiff_t dense_size() const { return std::ptrdiff_t(dense_rows()) * padded(hidden); }
};

// AdaGrad's rates and its sums of squared gradients: one a word, and one a dense weight.
struct Steps {
    float word_rate, dense_rate;
    float* word_squares;
    float* dense_squares;
};

// Numbers the different words at one position of a batch. Common words repeat so often that multiplying
// each only once saves about half of the work.
class Distinct {
public:
    void clear() {
        count = 0;
        std::fill(slots, slots + SLOTS, -1);
    }
    int number(int32_t word) {
        unsigned at = uint32_t(word) * 2654435769u >> 20;
        while (slots[at] >= 0 && words[slots[at]] != word) at = (at + 1) % SLOTS;
        if (slots[at] < 0) {
            slots[at] = int16_t(count);
            words[count++] = word;
        }
        return slots[at];
    }
    int count;
    int32_t words[2 * BATCH];

private:
    static constexpr int SLOTS = 1 << 12;
    int16_t slots[SLOTS];
};

// A window is ngram words, then the word that corrupts it.
struct Batch {
    explicit Batch(const Network& net)
        : inputs(2 * BATCH, padded(net.dim)), parts(2 * BATCH, padded(net.hidden)),
          real(BATCH, padded(net.hidden)), corrupt(BATCH, padded(net.hidden)),
          transposed(padded(net.hidden), padded(net.dim)), dense_gradient(net.dense_rows(), padded(net.hidden)),
          word_gradients(std::size_t(net.ngram + 1) * BATCH, padded(net.dim), Rows::UNSET) {}

    Distinct distinct;
    int real_numbers[BATCH], corrupt_numbers[BATCH];  // in `distinct`
    Rows inputs, parts;                               // per distinct word: its vector, its part of the hidden layer
    Rows real, corrupt;                               // per window: hidden units, and then their gradients
    float real_scores[BATCH], corrupt_scores[BATCH];
    std::vector<int32_t> violators;  // the windows inside the margin, which alone have a gradient
    Rows transposed, dense_gradient, word_gradients;
    std::vector<int32_t> gradient_words;  // a word per row of word_gradients; it may recur for each position
};

#define SIMD_BODY "cwembed/layers.h"
#include "cwembed/simd/each_target.h"
#define SIMD_BODY "cwembed/network_steps.h"
#include "cwembed/simd/each_target.h"
