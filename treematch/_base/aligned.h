// Vector code loads and stores whole cache lines, which takes twice as long where they straddle two.
#pragma once
#include <cstddef>
#include <new>
#include <vector>

template <class T>
struct OnCacheLines {
    using value_type = T;
    static constexpr std::size_t LINE = 64;

    OnCacheLines() = default;
    template <class Other>
    OnCacheLines(const OnCacheLines<Other>&) {}
    T* allocate(std::size_t count) { return (T*)::operator new(count * sizeof(T), std::align_val_t(LINE)); }
    void deallocate(T* memory, std::size_t) { ::operator delete(memory, std::align_val_t(LINE)); }
    bool operator==(const OnCacheLines&) const { return true; }
    bool operator!=(const OnCacheLines&) const { return false; }
};

using AlignedFloats = std::vector<float, OnCacheLines<float>>;
