// Scratch memory for the vector code of layers.h.
#pragma once
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

constexpr int padded(int size) { return (size + 15) / 16 * 16; }

// Rows that start on cache lines: a load across two lines costs double.
class Rows {
public:
    enum Start { ZEROS, UNSET };
    Rows(std::size_t count, int width, Start start = ZEROS) : width(width), memory(new float[count * width + 16]) {
        first = memory.get() + (-reinterpret_cast<std::uintptr_t>(memory.get()) % 64) / sizeof(float);
        if (start == ZEROS) std::fill_n(first, count * width, 0.0f);
    }
    float* operator[](std::ptrdiff_t row) const { return first + row * width; }
    const int width;

private:
    std::unique_ptr<float[]> memory;
    float* first;
};
