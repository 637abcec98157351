# Measures of how two sequences of hashes overlap.

from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector

from treematch.analysis cimport Key, Text, mixed
from treematch.parsing.label_ids cimport PUNCT

ctypedef vector[uint64_t] Sequence

cdef enum:
    LONGEST_NGRAM = 4
    LETTER_WORDS = 128     # 64-bit words in a set of letter trigrams


cdef inline int ngram_shares(
    const Sequence& own, const Sequence& other, vector[int32_t]& runs, float* shares
) except -1 nogil:
    """Write the share of the own 1- to 4-grams that the other has; 1 for a length that neither reaches."""
    cdef int32_t rows = own.size(), columns = other.size(), row, column, longest, length
    cdef int32_t found[LONGEST_NGRAM]
    found[:] = [0, 0, 0, 0]
    runs.assign(columns + 1, 0)
    for row in range(rows):
        longest = 0
        for column in range(columns, 0, -1):
            runs[column] = (runs[column - 1] + 1) * (own[row] == other[column - 1])
            longest = max(longest, runs[column])
        for length in range(LONGEST_NGRAM):
            found[length] += longest > length
    for length in range(LONGEST_NGRAM):
        shares[length] = found[length] / <float>(rows - length) if rows > length else columns <= length
    return 0


cdef inline int32_t edit_distance(
    const Sequence& one, const Sequence& other, vector[int32_t]& costs, int32_t substitution
) except -1 nogil:
    """With substitutions at 2, this is what lies outside the longest common subsequence."""
    cdef int32_t columns = other.size(), row, column, diagonal, cost
    costs.resize(columns + 1)
    for column in range(columns + 1):
        costs[column] = column
    for row in range(<int32_t>one.size()):
        diagonal, costs[0] = costs[0], row + 1
        for column in range(columns):
            cost = diagonal + substitution * (one[row] != other[column])
            diagonal = costs[column + 1]
            costs[column + 1] = min(cost, diagonal + 1, costs[column] + 1)
    return costs[columns]


cdef inline float letter_trigrams(const Text* text, uint64_t* own, const uint64_t* other) noexcept nogil:
    """Mark a text's letter trigrams in `own`, or with `other` return the share that is marked there."""
    cdef uint64_t window = 0, bit
    cdef int32_t at, letter, found = 0, count = 0
    cdef const Key* key
    for at in range(text.size):
        key = text.words[at].form
        if text.words[at].tag == PUNCT:
            continue
        for letter in range(key.size):
            window = (window << 21 | key.letters[letter]) & 0x7FFFFFFFFFFFFFFFULL
            bit = mixed(window, 0) % (64 * LETTER_WORDS)
            if other:
                found += other[bit // 64] >> (bit % 64) & 1
            else:
                own[bit // 64] |= 1ULL << (bit % 64)
            count += 1
    return found / <float>count if count else 0
