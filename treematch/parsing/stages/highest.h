// Compiled once per instruction set by cwembed/simd/each_target.h.

// Returns the place of the first of the highest of `count` scores.
static inline int highest(const float* scores, int count) {
    if (count < FLOAT_LANES || FLOAT_LANES == 1) {
        int best = 0;
        float most = scores[0];
        for (int at = 1; at < count; at++) {
            best = scores[at] > most ? at : best;
            most = scores[at] > most ? scores[at] : most;
        }
        return best;
    }
    const int last = count - FLOAT_LANES;  // the last vector overlaps the one before
    Floats least = -load(scores + last);
    for (int at = 0; at < last; at += FLOAT_LANES) least = lesser(least, -load(scores + at));
    const Floats most = splat(-least_lane(least));
    for (int start = 0; start < count; start += 64) {
        uint64_t found = 0;
        for (int at = start; at < std::min(start + 64, count); at += FLOAT_LANES) {
            const int from = std::min(at, last);
            found |= uint64_t{lanes_at_most(most, load(scores + from)) >> (at - from)} << (at - start);
        }
        if (found) return start + lowest_bit(found);
    }
    return 0;
}
