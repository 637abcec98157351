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

static inline void copy_unpadded(float* to, const float* from, int size) {
    if (size < FLOAT_LANES) return void(std::memcpy(to, from, size * sizeof(float)));
    for (int j = 0; j < size; j += FLOAT_LANES) {
        const int at = std::min(j, size - FLOAT_LANES);  // the last vector overlaps the one before
        store(to + at, load(from + at));
    }
}

static inline void set_unit_word(float* row, const float* word, int dim) {
    std::memset(row + padded(dim) - 16, 0, 16 * sizeof(float));
    copy_unpadded(row, word, dim);
    const float square = dot(row, row, dim);
    if (!(square > 1e-20f && square < 1e30f)) {  // too small or too large to square in float32
        float largest = 0;
        for (int j = 0; j < dim; j++) largest = std::max(largest, std::fabs(row[j]));
        for (int j = 0; largest > 0 && j < dim; j++) row[j] /= largest;
    }
    normalize(row, dim);
}

static void climb_forest(const Layers& layers, const Forest& forest, Climb& climb) {
    const int dim = layers.dim, width = padded(dim);
    const float* bias = layers.encoder_bias();
    for (int leaf = 0; leaf < forest.leaves; leaf++)
        set_unit_word(climb.vectors[climb.place[leaf]], forest.words + std::ptrdiff_t(leaf) * dim, dim);
    for (int pass = 0; pass <= climb.root_pass(); pass++) {
        const int start = climb.pass_starts[pass], end = climb.pass_starts[pass + 1];
        for (int at = start; at < end; at++) {
            const int merge = climb.order[at] - forest.leaves;
            if (merge < 0) continue;
            const float* left = climb.parts[climb.place[forest.child(merge, 0)]];
            const float* right = climb.parts[climb.place[forest.child(merge, 1)]];
            float* vector = climb.vectors[at];
            for (int j = 0; j < width; j += FLOAT_LANES)
                store(vector + j, tanh_lanes(load(bias + j) + load(left + j) + load(right + j)));
            climb.inverse_lengths[at] = normalize(vector, dim);
        }
        if (start < end && pass < climb.root_pass())
            add_product(end - start, dim, dim, {climb.vectors[start], width, 1}, layers.encoder(pass % 2), width,
                        climb.parts[start], width);
    }
}

// Writes the vector of each of `rows` to an unpadded row of `out`.
static void encode_rows(const Layers& layers, const Forest& forest, const int32_t* rows, int count, float* out) {
    Climb climb(forest, layers.dim);
    climb_forest(layers, forest, climb);
    for (int i = 0; i < count; i++)
        copy_unpadded(out + std::ptrdiff_t(i) * layers.dim, climb.vectors[climb.place[rows[i]]], layers.dim);
}

// Lists every use of the decoder, in waves that each start from the wave before. Output 2i + side is decoding i's.
static void plan_decodings(const Forest& forest, bool unfolding, std::vector<Decoding>& plan,
                           std::vector<int>& wave_ends) {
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
            add_scaled(plan[i].source < 0 ? vector_gradients[own_place(i)] : slopes[plan[i].source], 1,
                       input_gradients[i], dim);
    }
    for (int side = 0; count && side < 2; side++)
        add_product(dim, dim, count, {inputs[0], 1, width}, slopes[side], 2 * width, gradient.decoder(side), width);
    return error;
}

// Passes the gradients of the climb's vectors down the trees, and adds the encoder's.
static void descend(const Layers& layers, const Forest& forest, const Climb& climb, const Layers& gradient,
                    const Rows& slopes) {
    const int dim = layers.dim, width = padded(dim);
    Rows transposed(2 * width, width), part_slopes(climb.place.size(), width);
    for (int side = 0; side < 2; side++) transpose(dim, width, layers.encoder(side), transposed[side * width], width);
    for (int pass = climb.root_pass(); pass >= 0; pass--) {
        const int start = climb.pass_starts[pass], end = climb.pass_starts[pass + 1];
        if (start < end && pass < climb.root_pass()) {
            add_product(dim, dim, end - start, {climb.vectors[start], 1, width}, part_slopes[start], width,
                        gradient.encoder(pass % 2), width);
            if (pass >= 2)  // the first two passes hold only words, which do not learn
                add_product(end - start, dim, dim, {part_slopes[start], width, 1}, transposed[pass % 2 * width], width,
                            slopes[start], width);
        }
        for (int at = start; at < end; at++) {
            const int merge = climb.order[at] - forest.leaves;
            if (merge < 0) continue;
            unsquash(slopes[at], climb.vectors[at], climb.inverse_lengths[at], dim);
            add_scaled(gradient.encoder_bias(), 1, slopes[at], dim);
            for (int side = 0; side < 2; side++)
                copy_row(part_slopes[climb.place[forest.child(merge, side)]], slopes[at], dim);
        }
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
