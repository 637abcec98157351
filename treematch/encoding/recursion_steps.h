// Encoding, and backpropagation through trees: a body for cwembed/simd/each_target.h.

// Scales a row to unit length, and returns the factor. A row of zeros stays so.
static inline float normalize(float* row, int dim) {
    const float square = dot(row, row, dim), factor = square > 1e-30f ? 1 / std::sqrt(square) : 0;
    for (int j = 0; j < dim; j += FLOAT_LANES) store(row + j, load(row + j) * factor);
    return factor;
}

static inline float squash(float* row, int dim) {
    for (int j = 0; j < dim; j += FLOAT_LANES) store(row + j, tanh_lanes(load(row + j)));
    return normalize(row, dim);
}

// Turns the gradient of `squash`'s result `unit` into that of its input.
static inline void unsquash(float* gradient, const float* unit, float inverse_length, int dim) {
    const float along = dot(gradient, unit, dim), length = inverse_length > 0 ? 1 / inverse_length : 0;
    for (int j = 0; j < dim; j += FLOAT_LANES) {
        const Floats direction = load(unit + j), tanh = direction * length;
        store(gradient + j, (load(gradient + j) - along * direction) * inverse_length * (1.0f - tanh * tanh));
    }
}

static inline void set_unit_word(float* row, const float* word, int dim) {
    std::memset(row + padded(dim) - 16, 0, 16 * sizeof(float));
    std::memcpy(row, word, dim * sizeof(float));
    const float square = dot(row, row, dim);
    if (!(square > 1e-20f && square < 1e30f)) {  // too small or too large to square in float32
        float largest = 0;
        for (int j = 0; j < dim; j++) largest = std::max(largest, std::fabs(row[j]));
        for (int j = 0; largest > 0 && j < dim; j++) row[j] /= largest;
    }
    normalize(row, dim);
}

// For the merges from `start` to `end` in the climb's order, adds the part of each child that is a word, or
// of each that is not.
static void add_children(const Layers& layers, const Forest& forest, Climb& climb, int start, int end, bool words) {
    const int dim = layers.dim, width = padded(dim);
    for (int side = 0; side < 2; side++) {
        int count = 0;
        for (int at = start; at < end; at++) {
            const int child = forest.child(climb.order[at], side);
            if ((child < forest.leaves) != words) continue;
            copy_row(climb.inputs[count], climb.vectors[climb.place[child]], width);
            copy_row(climb.sums[count], climb.vectors[forest.leaves + at], width);
            climb.parents[count++] = forest.leaves + at;
        }
        if (count) add_product(count, dim, dim, {climb.inputs[0], width, 1}, layers.encoder(side), width, climb.sums[0], width);
        for (int i = 0; i < count; i++) copy_row(climb.vectors[climb.parents[i]], climb.sums[i], width);
    }
}

static void climb_forest(const Layers& layers, const Forest& forest, Climb& climb) {
    const int dim = layers.dim;
    for (int leaf = 0; leaf < forest.leaves; leaf++)
        set_unit_word(climb.vectors[leaf], forest.words + std::ptrdiff_t(leaf) * dim, dim);
    for (int at = 0; at < forest.merges; at++) copy_row(climb.vectors[forest.leaves + at], layers.encoder_bias(), padded(dim));
    // Reading a matrix costs more than a few rows' arithmetic, so all the words go through it together.
    add_children(layers, forest, climb, 0, forest.merges, true);
    for (std::size_t level = 1; level < climb.level_ends.size(); level++) {
        const int start = climb.level_ends[level - 1], end = climb.level_ends[level];
        add_children(layers, forest, climb, start, end, false);
        for (int at = start; at < end; at++) climb.inverse_lengths[at] = squash(climb.vectors[forest.leaves + at], dim);
    }
}

// Writes the vector of each of `rows` to an unpadded row of `out`.
static void encode_rows(const Layers& layers, const Forest& forest, const int32_t* rows, int count, float* out) {
    Climb climb(forest, layers.dim);
    climb_forest(layers, forest, climb);
    for (int i = 0; i < count; i++)
        std::memcpy(out + std::ptrdiff_t(i) * layers.dim, climb.vectors[climb.place[rows[i]]], layers.dim * sizeof(float));
}

// Lists every use of the decoder, in waves that each start from the wave before. Output 2i + side is decoding i's.
static void plan_decodings(const Forest& forest, bool unfolding, std::vector<Decoding>& plan, std::vector<int>& wave_ends) {
    std::vector<int> words(forest.leaves + forest.merges, 1);
    for (int merge = 0; merge < forest.merges; merge++) {
        const int size = words[forest.child(merge, 0)] + words[forest.child(merge, 1)];
        words[forest.leaves + merge] = std::min(size, MAX_UNFOLDED_WORDS + 1);
        if (!unfolding || size <= MAX_UNFOLDED_WORDS) plan.push_back({merge, -1});
    }
    wave_ends.assign(1, 0);
    while (wave_ends.back() < int(plan.size())) {
        const int start = wave_ends.back(), end = int(plan.size());
        wave_ends.push_back(end);
        for (int output = 2 * start; unfolding && output < 2 * end; output++) {
            const int target = forest.child(plan[output / 2].merge, output % 2);
            if (target >= forest.leaves) plan.push_back({target - forest.leaves, output});
        }
    }
}

// Returns the squared error of decoding, and adds its gradients for the decoder and for the climb's vectors.
// The vectors to be given back count as constants, as in Pollack's RAAM. If they could move to meet the
// decoder, all phrases would drift to one point, and nearly every best match would be root against root.
static double decode(const Layers& layers, const Forest& forest, const Climb& climb, bool unfolding,
                     const Layers& gradient, const Rows& vector_gradients, int64_t* compared) {
    const int dim = layers.dim, width = padded(dim);
    std::vector<Decoding> plan;
    std::vector<int> wave_ends;
    plan_decodings(forest, unfolding, plan, wave_ends);
    const int count = int(plan.size());
    Rows inputs(count, width, Rows::UNSET), outputs(2 * plan.size(), width, Rows::UNSET);
    Rows input_gradients(count, width), slopes(2 * plan.size(), width), transposed(2 * width, width);
    std::vector<float> inverse_lengths(2 * plan.size());
    auto own_place = [&](int i) { return climb.place[forest.leaves + plan[i].merge]; };

    double error = 0;
    for (std::size_t wave = 1; wave < wave_ends.size(); wave++) {
        const int start = wave_ends[wave - 1], end = wave_ends[wave];
        for (int i = start; i < end; i++) {
            copy_row(inputs[i], plan[i].source < 0 ? climb.vectors[own_place(i)] : outputs[plan[i].source], width);
            for (int side = 0; side < 2; side++) copy_row(outputs[2 * i + side], layers.decoder_bias(side), width);
        }
        for (int side = 0; side < 2; side++)
            add_product(end - start, dim, dim, {inputs[start], width, 1}, layers.decoder(side), width,
                        outputs[2 * start + side], 2 * width);
        for (int output = 2 * start; output < 2 * end; output++) {
            inverse_lengths[output] = squash(outputs[output], dim);
            const int target = forest.child(plan[output / 2].merge, output % 2);
            if (unfolding && target >= forest.leaves) continue;
            add_scaled(slopes[output], 2, outputs[output], dim);
            add_scaled(slopes[output], -2, climb.vectors[climb.place[target]], dim);
            error += dot(slopes[output], slopes[output], dim) / 4;
            ++*compared;
        }
    }

    for (int side = 0; side < 2; side++) transpose(dim, width, layers.decoder(side), transposed[side * width], width);
    for (std::size_t wave = wave_ends.size() - 1; wave > 0; wave--) {
        const int start = wave_ends[wave - 1], end = wave_ends[wave];
        for (int output = 2 * start; output < 2 * end; output++) {
            unsquash(slopes[output], outputs[output], inverse_lengths[output], dim);
            add_scaled(gradient.decoder_bias(output % 2), 1, slopes[output], dim);
        }
        add_product(end - start, dim, 2 * width, {slopes[2 * start], 2 * width, 1}, transposed[0], width,
                    input_gradients[start], width);
        for (int i = start; i < end; i++)
            add_scaled(plan[i].source < 0 ? vector_gradients[own_place(i)] : slopes[plan[i].source], 1, input_gradients[i], dim);
    }
    for (int side = 0; count && side < 2; side++)
        add_product(dim, dim, count, {inputs[0], 1, width}, slopes[side], 2 * width, gradient.decoder(side), width);
    return error;
}

// Passes the gradients of the climb's vectors down the trees, and adds the encoder's.
static void descend(const Layers& layers, const Forest& forest, const Climb& climb, const Layers& gradient,
                    const Rows& slopes) {
    const int dim = layers.dim, width = padded(dim);
    Rows transposed(2 * width, width), input_gradients(2 * std::size_t(forest.merges), width);
    for (int side = 0; side < 2; side++) transpose(dim, width, layers.encoder(side), transposed[side * width], width);
    for (std::size_t level = climb.level_ends.size() - 1; level > 0; level--) {
        const int start = climb.level_ends[level - 1], end = climb.level_ends[level];
        for (int at = start; at < end; at++) {
            unsquash(slopes[forest.leaves + at], climb.vectors[forest.leaves + at], climb.inverse_lengths[at], dim);
            add_scaled(gradient.encoder_bias(), 1, slopes[forest.leaves + at], dim);
        }
        if (level == 1) break;  // below are only words, which do not learn
        for (int side = 0; side < 2; side++) {
            add_product(end - start, dim, dim, {slopes[forest.leaves + start], width, 1}, transposed[side * width], width,
                        input_gradients[2 * start + side], 2 * width);
            for (int at = start; at < end; at++)
                add_scaled(slopes[climb.place[forest.child(climb.order[at], side)]], 1, input_gradients[2 * at + side], dim);
        }
    }
    for (int side = 0; side < 2; side++) {
        for (int at = 0; at < forest.merges; at++)
            copy_row(climb.inputs[at], climb.vectors[climb.place[forest.child(climb.order[at], side)]], width);
        add_product(dim, dim, forest.merges, {climb.inputs[0], 1, width}, slopes[forest.leaves], width,
                    gradient.encoder(side), width);
    }
}

// Returns the summed squared error of `compared` decoded vectors, and adds its gradient to `gradient`.
static double add_gradient(const Layers& layers, const Forest& forest, bool unfolding, const Layers& gradient,
                           int64_t* compared) {
    Climb climb(forest, layers.dim);
    climb_forest(layers, forest, climb);
    Rows vector_gradients(forest.leaves + forest.merges, padded(layers.dim));
    const double error = decode(layers, forest, climb, unfolding, gradient, vector_gradients, compared);
    descend(layers, forest, climb, gradient, vector_gradients);
    return error;
}
