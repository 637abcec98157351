// Scores, gradients and AdaGrad steps of the network in network.h: a body for simd/each_target.h.

static inline float* word_row(const Network& net, int word) {
    return net.table + std::ptrdiff_t(word) * padded(net.dim);
}

static inline float* dense_row(const Network& net, int row) {
    return net.dense + std::ptrdiff_t(row) * padded(net.hidden);
}

static inline void prefetch_row(const float* row, int size) {
#ifdef __GNUC__
    for (int j = 0; j < size; j += 16) __builtin_prefetch(row + j);
#endif
}

// Finds the distinct words at a position, corrupting words included, and copies their vectors.
static void gather(const Network& net, Batch& batch, const int32_t* windows, int count, int position) {
    const int stride = net.ngram + 1, AHEAD = 8;
    Distinct& distinct = batch.distinct;
    distinct.clear();
    for (int i = 0; i < count; i++) batch.real_numbers[i] = distinct.number(windows[i * stride + position]);
    if (position == net.corrupted)
        for (int i = 0; i < count; i++) batch.corrupt_numbers[i] = distinct.number(windows[i * stride + net.ngram]);
    for (int i = 0; i < distinct.count; i++) {
        if (i + AHEAD < distinct.count) prefetch_row(word_row(net, distinct.words[i + AHEAD]), net.dim);
        copy_row(batch.inputs[i], word_row(net, distinct.words[i]), net.dim);
    }
    std::memset(batch.parts[0], 0, sizeof(float) * distinct.count * batch.parts.width);
}

static void project(const Network& net, Batch& batch, const int32_t* windows, int count, int position) {
    gather(net, batch, windows, count, position);
    add_product(batch.distinct.count, net.hidden, net.dim, {batch.inputs[0], batch.inputs.width, 1},
                dense_row(net, position * net.dim), batch.parts.width, batch.parts[0], batch.parts.width);
}

// Sets the sigmoid units from the two parts of their input, and returns the output layer's score.
static inline float activate(const Network& net, const float* context, const float* word, float* units) {
    const float* output = dense_row(net, net.output_row());
    Floats score{};
    for (int j = 0, size = net.hidden; j < size; j += FLOAT_LANES) {
        const Floats unit = 0.5f + 0.5f * tanh_lanes(0.5f * (load(context + j) + load(word + j)));
        store(units + j, unit);
        score += unit * load(output + j);
    }
    return sum_lanes(score);
}

static void forward(const Network& net, Batch& batch, const int32_t* windows, int count) {
    // A window and its corrupt twin share all but one word's part of the hidden layer.
    const Rows& contexts = batch.real;
    for (int i = 0; i < count; i++) copy_row(contexts[i], dense_row(net, net.bias_row()), net.hidden);
    for (int position = 0; position < net.ngram; position++) {
        if (position == net.corrupted) continue;
        project(net, batch, windows, count, position);
        for (int i = 0; i < count; i++) add_scaled(contexts[i], 1, batch.parts[batch.real_numbers[i]], net.hidden);
    }
    project(net, batch, windows, count, net.corrupted);
    for (int i = 0; i < count; i++) {
        batch.corrupt_scores[i] = activate(net, contexts[i], batch.parts[batch.corrupt_numbers[i]], batch.corrupt[i]);
        batch.real_scores[i] = activate(net, contexts[i], batch.parts[batch.real_numbers[i]], batch.real[i]);
    }
}

// Returns the hinge loss. The violators' hidden gradients become the first rows of `real` and `corrupt`.
static double find_violators(const Network& net, Batch& batch, const int32_t* windows, int count) {
    const int stride = net.ngram + 1;
    const float* output = dense_row(net, net.output_row());
    float* output_gradient = batch.dense_gradient[net.output_row()];
    float* bias_gradient = batch.dense_gradient[net.bias_row()];
    double loss = 0;
    batch.violators.clear();
    for (int i = 0, kept = 0; i < count; i++) {
        const float shortfall = 1 - batch.real_scores[i] + batch.corrupt_scores[i];
        if (shortfall <= 0) continue;
        loss += shortfall;
        batch.violators.insert(batch.violators.end(), windows + i * stride, windows + (i + 1) * stride);
        for (int j = 0; j < net.hidden; j += FLOAT_LANES) {
            const Floats real = load(batch.real[i] + j), corrupt = load(batch.corrupt[i] + j);
            const Floats real_slope = load(output + j) * real * (real - 1.0f);
            const Floats corrupt_slope = load(output + j) * corrupt * (1.0f - corrupt);
            store(batch.real[kept] + j, real_slope);
            store(batch.corrupt[kept] + j, corrupt_slope);
            store(bias_gradient + j, load(bias_gradient + j) + (real_slope + corrupt_slope));
            store(output_gradient + j, load(output_gradient + j) + (corrupt - real));
        }
        kept++;
    }
    return loss;
}

// Adds to `dense_gradient` and sets `word_gradients`; returns the loss.
static double backward(const Network& net, Batch& batch, const int32_t* windows, int count) {
    const double loss = find_violators(net, batch, windows, count);
    const int violators = int(batch.violators.size()) / (net.ngram + 1);
    const int width = batch.parts.width, input_width = batch.inputs.width;
    batch.gradient_words.clear();
    for (int position = 0; violators && position < net.ngram; position++) {
        gather(net, batch, batch.violators.data(), violators, position);
        const int* corrupt_numbers = position == net.corrupted ? batch.corrupt_numbers : batch.real_numbers;
        for (int i = 0; i < violators; i++) {
            add_scaled(batch.parts[batch.real_numbers[i]], 1, batch.real[i], net.hidden);
            add_scaled(batch.parts[corrupt_numbers[i]], 1, batch.corrupt[i], net.hidden);
        }
        const int words = batch.distinct.count;
        float* gradients = batch.word_gradients[batch.gradient_words.size()];
        batch.gradient_words.insert(batch.gradient_words.end(), batch.distinct.words, batch.distinct.words + words);
        std::memset(gradients, 0, sizeof(float) * words * input_width);
        transpose(net.dim, width, dense_row(net, position * net.dim), batch.transposed[0], input_width);
        add_product(words, net.dim, net.hidden, {batch.parts[0], width, 1}, batch.transposed[0], input_width,
                    gradients, input_width);
        add_product(net.dim, net.hidden, words, {batch.inputs[0], 1, input_width}, batch.parts[0], width,
                    batch.dense_gradient[position * net.dim], width);
    }
    return loss;
}

static void step(const Network& net, const Steps& steps, Batch& batch) {
    const float FLOOR = 1e-12f;  // so that 0 / 0 is no step
    const std::size_t words = batch.gradient_words.size(), AHEAD = 8;
    for (std::size_t i = 0; i < words; i++) {
        if (i + AHEAD < words) prefetch_row(word_row(net, batch.gradient_words[i + AHEAD]), net.dim);
        const int32_t word = batch.gradient_words[i];
        const float* gradient = batch.word_gradients[i];
        const float squares = steps.word_squares[word] + dot(gradient, gradient, net.dim) / net.dim;
        steps.word_squares[word] = squares;
        add_scaled(word_row(net, word), -steps.word_rate / std::sqrt(squares + FLOOR), gradient, net.dim);
    }
    float* __restrict gradient = batch.dense_gradient[0];
    float* __restrict squares = steps.dense_squares;
    float* __restrict weights = net.dense;
    const float rate = steps.dense_rate;
    for (std::ptrdiff_t j = 0, size = net.dense_size(); j < size; j++) {
        squares[j] += gradient[j] * gradient[j];
        weights[j] -= rate * gradient[j] / std::sqrt(squares[j] + FLOOR);
        gradient[j] = 0;
    }
}

static void score_windows(const Network& net, const int32_t* windows, std::ptrdiff_t count, float* scores) {
    Batch batch(net);
    for (std::ptrdiff_t start = 0; start < count; start += BATCH) {
        const int size = int(std::min<std::ptrdiff_t>(BATCH, count - start));
        forward(net, batch, windows + start * (net.ngram + 1), size);
        for (int i = 0; i < size; i++) {
            scores[2 * (start + i)] = batch.real_scores[i];
            scores[2 * (start + i) + 1] = batch.corrupt_scores[i];
        }
    }
}

// The gradient of one batch's loss, added to arrays shaped like the network's.
static double add_gradient(const Network& net, const int32_t* windows, int count, const Network& gradient) {
    Batch batch(net);
    forward(net, batch, windows, count);
    const double loss = backward(net, batch, windows, count);
    for (std::size_t i = 0; i < batch.gradient_words.size(); i++)
        add_scaled(word_row(gradient, batch.gradient_words[i]), 1, batch.word_gradients[i], net.dim);
    for (int row = 0; row < net.dense_rows(); row++)
        add_scaled(dense_row(gradient, row), 1, batch.dense_gradient[row], net.hidden);
    return loss;
}

// Hands on what `own` has gained since it equalled `base`, and takes up the other workers' gains.
// There is no lock: a gain that is lost to a race is noise that SGD tolerates (Hogwild).
static void merge(float* shared, float* own, float* base, std::ptrdiff_t size) {
    for (std::ptrdiff_t j = 0; j < size; j += FLOAT_LANES) {
        const Floats merged = load(shared + j) + (load(own + j) - load(base + j));
        store(shared + j, merged);
        store(own + j, merged);
        store(base + j, merged);
    }
}

static double train_windows(const Network& shared, const Steps& shared_steps, const int32_t* windows,
                            std::ptrdiff_t count) {
    const std::ptrdiff_t size = shared.dense_size();
    Batch batch(shared);
    Rows copies(4, int(size));
    Network net = shared;
    Steps steps = shared_steps;
    net.dense = copies[0];
    steps.dense_squares = copies[1];
    auto merge_all = [&] {
        merge(shared.dense, net.dense, copies[2], size);
        merge(shared_steps.dense_squares, steps.dense_squares, copies[3], size);
    };
    double loss = 0;
    for (std::ptrdiff_t start = 0; start < count; start += BATCH) {
        if (start % (BATCH * BATCHES_PER_MERGE) == 0) merge_all();
        const int rows = int(std::min<std::ptrdiff_t>(BATCH, count - start));
        const int32_t* first = windows + start * (net.ngram + 1);
        forward(net, batch, first, rows);
        loss += backward(net, batch, first, rows);
        step(net, steps, batch);
    }
    merge_all();
    return loss;
}
