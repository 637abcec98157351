// Cython runs no destructors for a class's C arrays of vectors, so `__dealloc__` must free their memory.
#pragma once
#include <vector>

template <class... T>
void release(std::vector<T> (&... sides)[2]) {
    ((std::vector<T>().swap(sides[0]), std::vector<T>().swap(sides[1])), ...);
}
