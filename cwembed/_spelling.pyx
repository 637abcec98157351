"""Vectors for unknown words, from hashes of their character n-grams."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libcpp.vector cimport vector

cdef enum:
    SHORTEST = 3
    LONGEST = 5
    BOUNDARY = 0x110000  # one past Unicode, so that no character looks like a word's edge


cdef inline uint64_t scrambled(uint64_t state) noexcept nogil:
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9ULL
    state = (state ^ (state >> 27)) * 0x94D049BB133111EBULL
    return state ^ (state >> 31)


cdef int hash_ngrams(const uint32_t* word, int64_t size, vector[uint64_t]& hashes) except -1 nogil:
    """Hash the n-grams of the word between its edges, and last the whole word."""
    cdef int64_t start, at
    cdef uint64_t state
    hashes.clear()
    for start in range(-1, size - 1):
        state = 0
        for at in range(start, min(start + LONGEST, size + 1)):
            state = scrambled(state + 1 + (word[at] if 0 <= at < size else <uint32_t>BOUNDARY))
            if at - start + 1 >= SHORTEST:
                hashes.push_back(state)
    state = 1
    for at in range(size):
        state = scrambled(state + 1 + word[at])
    hashes.push_back(state)
    return 0


cdef void add_signs(float* row, Py_ssize_t dim, uint64_t seed, float weight) noexcept nogil:
    cdef Py_ssize_t block, at
    cdef uint64_t bits
    for block in range((dim + 63) // 64):
        bits = scrambled(seed + <uint64_t>(block + 1) * 0x9E3779B97F4A7C15ULL)
        for at in range(block * 64, min(dim, block * 64 + 64)):
            row[at] += weight * (<int>(bits & 1) * 2 - 1)
            bits >>= 1


cdef void rescale(float* row, Py_ssize_t dim, float length) noexcept nogil:
    cdef Py_ssize_t at
    cdef double total = 0
    for at in range(dim):
        total += <double>row[at] * row[at]
    if total > 0:
        total = length / sqrt(total)
        for at in range(dim):
            row[at] *= <float>total


def ngram_hashes(const uint32_t[::1] word):
    cdef vector[uint64_t] hashes
    hash_ngrams(&word[0], word.shape[0], hashes)
    hashes.pop_back()
    return hashes


def spell(
    const uint32_t[::1] letters,
    const int64_t[::1] ends,
    const float[:, ::1] table,
    float learned_length,
    float[:, ::1] out,
):
    cdef vector[uint64_t] hashes
    cdef Py_ssize_t word, ngram, at, ngrams, dim = out.shape[1]
    cdef int64_t start = 0
    cdef const float* learned
    cdef float* row
    with nogil:
        for word in range(ends.shape[0]):
            hash_ngrams(&letters[0] + start, ends[word] - start, hashes)
            start = ends[word]
            ngrams = hashes.size() - 1
            row = &out[word, 0]
            for ngram in range(ngrams):
                if table.shape[0]:
                    learned = &table[hashes[ngram] % <uint64_t>table.shape[0], 0]
                    for at in range(dim):
                        row[at] += learned[at]
                else:
                    add_signs(row, dim, hashes[ngram], 1)
            rescale(row, dim, learned_length)
            add_signs(row, dim, hashes[ngrams], 1 / sqrt(dim))
            rescale(row, dim, 1)
