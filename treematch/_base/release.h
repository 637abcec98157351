// Cython runs no destructors for a class's C arrays of vectors, so `__dealloc__` must free their memory.
#pragma once

template <class... Vector>
void release(Vector (&... sides)[2]) {
    ((Vector().swap(sides[0]), Vector().swap(sides[1])), ...);
}
