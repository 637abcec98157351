"""Runs the judge's network on the evidence of one pair. A layer's outputs are rounded to bytes for the next."""

cimport cython
from libc.math cimport expf, log1pf
from libc.string cimport memcpy, memset

from treematch._base.bytes cimport add_products, contrast, to_bytes
from treematch._base.products cimport sum_chosen
from treematch.judging.learned._evidence cimport FULL, Contrast, Neighbours, as_byte

cdef enum:
    STEPS = 32          # of a byte, in an activation of 1
    WORD_IDS = 5        # the others are added to the comparison
    ALL_IDS = 7
    LOSS_SUMMARIES = 2

cdef float LEAST_WEIGHT = 8     # beside a word's own, in the means
cdef float FEATURE_STEPS = 16   # in a standard deviation


cdef inline void keep_larger(uint8_t* largest, const uint8_t* other, int32_t size) noexcept nogil:
    cdef int32_t at
    for at in range(size):
        largest[at] = largest[at] if largest[at] > other[at] else other[at]


cdef inline void add_bytes(float* total, const uint8_t* state, float weight, int32_t size) noexcept nogil:
    cdef int32_t at
    for at in range(size):
        total[at] += weight * state[at]


@cython.final
cdef class Weights:
    """Each of `layers` is its weights as (inputs / 4, outputs, 4), and its outputs' scales and biases."""

    def __cinit__(
        self, list layers not None, const float[:, ::1] table not None, const float[::1] means not None,
        const float[::1] scales not None,
    ):
        cdef const int8_t[:, :, ::1] weights
        cdef const float[::1] own_scales, biases
        cdef int stage
        if len(layers) != STAGE_COUNT:
            raise ValueError(f"the network must have {STAGE_COUNT} layers")
        self.table, self.means, self.scales, self.width, self._borrowed = table, means, scales, table.shape[1], []
        for stage in range(STAGE_COUNT):
            weights, own_scales, biases = layers[stage]
            if (
                weights.shape[2] != 4 or not 0 < weights.shape[0] < 1 << 14 or not 0 < weights.shape[1] < 1 << 14
                or weights.shape[1] % OUTPUT_BLOCK or not weights.shape[1] == own_scales.shape[0] == biases.shape[0]
            ):
                raise ValueError(f"the layer {Stage(stage).name} has a wrong shape")
            self._borrowed.append((weights, own_scales, biases))
            self.layers[stage] = Layer(
                &weights[0, 0, 0], &own_scales[0], &biases[0], 4 * weights.shape[0], weights.shape[1]
            )
        width, side = self.width, self.layers[<int>SIDE].outputs
        inputs = {
            CONTEXT: 5 * width, COMPARISON: 4 * width + sizeof(Contrast), PHRASE: 5 * width, LOSS: width,
            TOTALS: (means.shape[0] + 3) // 4 * 4, SIDE: 7 * width + 2 * LOSS_SUMMARIES, ANSWER: side, BOTH: 2 * side,
            VERDICT: self.layers[<int>BOTH].outputs,
        }
        outputs = dict.fromkeys([WORD, CONTEXT, COMPARISON, PHRASE, TOTALS], width)
        for stage in range(STAGE_COUNT):
            if (
                self.layers[stage].inputs != inputs.get(stage, self.layers[stage].inputs)
                or self.layers[stage].outputs != outputs.get(stage, self.layers[stage].outputs)
            ):
                raise ValueError(f"the layer {Stage(stage).name} does not fit the others")
        if means.shape[0] != scales.shape[0]:
            raise ValueError("the features' means and scales do not fit together")


@cython.final
cdef class Network:
    """For one thread."""

    def __cinit__(self, Weights weights not None, Evidence evidence not None):
        if evidence.width != weights.layers[<int>WORD].inputs or evidence.listed.count > weights.table.shape[0]:
            raise ValueError("the network was made for other word vectors or other words")
        self.weights, self.evidence = weights, evidence

    cdef int run(self, const float* features, Logits* out) except -1 nogil:
        cdef int32_t size = self.evidence.starts[2], width = self.weights.width
        self._states.resize(size * width)
        self._comparisons.resize(size * width)
        self._start_sums(0, WORD_IDS)
        self._inputs = self.evidence.words
        self._apply(WORD, size, self._states.data())
        self._mix(CONTEXT, self._states.data())
        self._compare()
        self._mix(PHRASE, self._comparisons.data())
        self._sums.clear()
        self._inputs = self._comparisons
        self._apply(LOSS, size, NULL)
        self.losses.resize(size)
        self._pooled.resize(2 * (3 * width + LOSS_SUMMARIES))
        self._pool(0)
        self._pool(1)
        return self._decide(features, out)

    cdef int _apply(self, Stage stage, int32_t rows, uint8_t* activations) except -1 nogil:
        """Add a layer's outputs for `_inputs` to `_sums`, which start at 0 if they were cleared."""
        cdef const Layer* layer = &self.weights.layers[<int>stage]
        self._sums.resize(rows * layer.outputs)
        add_products(
            self._inputs.data(), rows, layer.inputs, layer.weights, layer.scales, layer.biases, layer.outputs,
            self._sums.data(),
        )
        if activations != NULL:
            to_bytes(self._sums.data(), STEPS, 0, rows * layer.outputs, activations)
        return 0

    cdef int _start_sums(self, int first_id, int end_id) except -1 nogil:
        cdef const int32_t* ids = <const int32_t*>self.evidence.ids.data()
        cdef const float* table = &self.weights.table[0, 0]
        cdef int32_t word, width = self.weights.width
        self._sums.resize(self.evidence.starts[2] * width)
        for word in range(self.evidence.starts[2]):
            sum_chosen(table, ids + word * ALL_IDS + first_id, end_id - first_id, width, &self._sums[word * width])
        return 0

    cdef int _mix(self, Stage stage, uint8_t* states) except -1 nogil:
        """Each word reads its state, those before and after it, its head's, and the largest of its dependents'."""
        cdef int32_t word, width = self.weights.width, size = self.evidence.starts[2]
        cdef const Neighbours* near
        cdef uint8_t* row
        self._inputs.resize(size * 5 * width)
        memset(self._inputs.data(), 0, self._inputs.size())
        for word in range(size):
            row, near = &self._inputs[word * 5 * width], &self.evidence.neighbours[word]
            memcpy(row, states + word * width, width)
            if near.before >= 0:
                memcpy(row + width, states + near.before * width, width)
            if near.after >= 0:
                memcpy(row + 2 * width, states + near.after * width, width)
            if near.head >= 0:
                memcpy(row + 3 * width, states + near.head * width, width)
                keep_larger(&self._inputs[(near.head * 5 + 4) * width], states + word * width, width)
        return self._apply(stage, size, states)

    cdef int _compare(self) except -1 nogil:
        cdef int32_t word, width = self.weights.width, size = self.evidence.starts[2]
        cdef const uint8_t* own
        cdef const uint8_t* other
        cdef uint8_t* row
        self._start_sums(WORD_IDS, ALL_IDS)
        self._inputs.resize(size * (4 * width + sizeof(Contrast)))
        for word in range(size):
            row = &self._inputs[word * (4 * width + sizeof(Contrast))]
            own, other = &self._states[word * width], &self._states[self.evidence.neighbours[word].counterpart * width]
            memcpy(row, own, width)
            memcpy(row + width, other, width)
            contrast(own, other, width, row + 2 * width)
            memcpy(row + 4 * width, &self.evidence.contrasts[word], sizeof(Contrast))
        return self._apply(COMPARISON, size, self._comparisons.data())

    cdef int _pool(self, int side) except -1 nogil:
        """Keep a side's largest comparison, its mean comparison, its mean state, and two summaries of its losses."""
        cdef int32_t word, width = self.weights.width
        cdef uint8_t* pooled = &self._pooled[side * (3 * width + LOSS_SUMMARIES)]
        cdef float weight, odds, weights = 0, total_loss = 0, worst = 0
        memset(pooled, 0, width)
        self._totals.assign(2 * width, 0)
        for word in range(self.evidence.starts[side], self.evidence.starts[side + 1]):
            weight = LEAST_WEIGHT + self.evidence.words[(word + 1) * self.evidence.width - 1]  # the last of its Traits
            weights += weight
            keep_larger(pooled, &self._comparisons[word * width], width)
            add_bytes(&self._totals[0], &self._comparisons[word * width], weight, width)
            add_bytes(&self._totals[width], &self._states[word * width], weight, width)
            odds = expf(min(self._sums[word * self.weights.layers[<int>LOSS].outputs], <float>30))
            self.losses[word] = odds / (1 + odds)
            total_loss += log1pf(odds)
            worst = max(worst, self.losses[word])
        to_bytes(self._totals.data(), 1 / weights, 0, 2 * width, pooled + width)
        pooled[3 * width] = as_byte(<float>STEPS * log1pf(total_loss))
        pooled[3 * width + 1] = as_byte(<float>FULL * worst)
        return 0

    cdef int _decide(self, const float* features, Logits* out) except -1 nogil:
        cdef const Layer* layers = self.weights.layers
        cdef int32_t side, at, width = self.weights.width, hidden = layers[<int>SIDE].outputs
        cdef const uint8_t* own
        cdef const uint8_t* other
        cdef uint8_t* row
        self._states.resize(max(width, 2 * hidden, layers[<int>BOTH].outputs))
        cdef uint8_t* states = self._states.data()

        self._inputs.assign(layers[<int>TOTALS].inputs, 0)
        for at in range(self.weights.means.shape[0]):
            self._inputs[at] = as_byte(
                64 + FEATURE_STEPS * (features[at] - self.weights.means[at]) / self.weights.scales[at]
            )
        self._sums.clear()
        self._apply(TOTALS, 1, states)

        self._inputs.resize(2 * layers[<int>SIDE].inputs)
        for side in range(2):
            row = &self._inputs[side * layers[<int>SIDE].inputs]
            own = &self._pooled[side * (3 * width + LOSS_SUMMARIES)]
            other = &self._pooled[(1 - side) * (3 * width + LOSS_SUMMARIES)]
            memcpy(row, own, 2 * width)
            memcpy(row + 2 * width, other, 2 * width)
            contrast(own + 2 * width, other + 2 * width, width, row + 4 * width)
            memcpy(row + 6 * width, states, width)
            memcpy(row + 7 * width, own + 3 * width, LOSS_SUMMARIES)
            memcpy(row + 7 * width + LOSS_SUMMARIES, other + 3 * width, LOSS_SUMMARIES)
        self._sums.clear()
        self._apply(SIDE, 2, states)

        self._inputs.assign(states, states + 2 * hidden)
        self._sums.clear()
        self._apply(ANSWER, 2, NULL)
        for side in range(2):
            memcpy(out.answers[side], &self._sums[side * layers[<int>ANSWER].outputs], sizeof(out.answers[side]))

        for at in range(hidden):  # the same in either order
            self._inputs[at] = min(states[at], states[hidden + at])
            self._inputs[hidden + at] = max(states[at], states[hidden + at])
        self._sums.clear()
        self._apply(BOTH, 1, states)
        self._inputs.assign(states, states + layers[<int>BOTH].outputs)
        self._sums.clear()
        self._apply(VERDICT, 1, NULL)
        memcpy(out.verdict, self._sums.data(), sizeof(out.verdict))
        return 0
