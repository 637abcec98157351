// Vector code for _outline.pyx.

static float largest_single(const float* numbers, ptrdiff_t count) {
    // Without their signs, floats are ordered as their bits are, and a loop over integers is vectorised.
    int32_t most = 0;
    for (ptrdiff_t at = 0; at < count; at++) {
        int32_t bits;
        std::memcpy(&bits, numbers + at, sizeof bits);
        bits &= 0x7FFFFFFF;
        most = bits > most ? bits : most;
    }
    float largest;
    std::memcpy(&largest, &most, sizeof largest);
    return largest;
}
