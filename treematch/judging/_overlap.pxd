# Measures of how two sequences of hashes overlap.

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from treematch.analysis cimport Key, Text, mixed
from treematch.parsing.label_ids cimport PUNCT

ctypedef vector[uint64_t] Sequence

cdef enum:
    LONGEST_NGRAM = 4
    LETTER_WORDS = 128     # 64-bit words in a set of letter trigrams

cdef struct Overlap:
    int32_t edits
    int32_t outside     # the longest common subsequence
    float shares[2][LONGEST_NGRAM]  # of a side's 1- to 4-grams, that the other has; 1 for a length that neither reaches

# What is known of one place in a sequence. The last three pass along its row, from one strip of columns to the next.
cdef struct Place:
    uint8_t longest_run     # of shared items that ends here, up to LONGEST_NGRAM
    uint8_t carry, rises, falls


cdef inline uint64_t equal_columns(const Sequence* sides, int32_t row, int32_t first, Place* places) noexcept nogil:
    """Return a bit for each of 64 columns that equals the row, and note the runs that end there."""
    cdef const uint64_t* rows = sides[0].data()
    cdef const uint64_t* columns = sides[1].data()
    cdef Place* of_columns = places + sides[0].size()
    cdef uint64_t equal = 0
    cdef int32_t column
    cdef uint8_t run
    for column in range(first, min(first + 64, <int32_t>sides[1].size())):
        if rows[row] == columns[column]:
            equal, run = equal | 1ULL << (column - first), 1
            while run < LONGEST_NGRAM and run <= min(row, column) and rows[row - run] == columns[column - run]:
                run += 1
            places[row].longest_run = max(places[row].longest_run, run)
            of_columns[column].longest_run = max(of_columns[column].longest_run, run)
    return equal


cdef inline void walk_strip(const Sequence* sides, int32_t first, Place* places, Overlap* out) noexcept nogil:
    """Take 64 columns of both tables at once: of edits as Myers (1999) does, and of subsequences as Hyyrö (2004)."""
    cdef uint64_t unused = ~0ULL, ups = ~0ULL, downs = 0, equal, total, steady, rises, falls
    cdef int32_t row, bit
    cdef Place before
    for row in range(<int32_t>sides[0].size()):
        equal = equal_columns(sides, row, first, places)
        before = places[row]
        total = unused + (unused & equal) + before.carry
        places[row].carry = total < unused or (before.carry and total == unused)
        unused = total | (unused & ~equal)

        steady = (((equal | before.falls) & ups) + ups ^ ups) | equal | before.falls
        rises, falls = downs | ~(steady | ups), ups & steady
        places[row].rises, places[row].falls = rises >> 63, falls >> 63
        rises, falls = rises << 1 | before.rises, falls << 1 | before.falls
        ups, downs = falls | ~(equal | downs | rises), rises & (equal | downs)
    for bit in range(min(64, <int32_t>sides[1].size() - first)):
        out.edits += <int32_t>(ups >> bit & 1) - <int32_t>(downs >> bit & 1)
        out.outside += 2 * <int32_t>(unused >> bit & 1) - 1


cdef inline int measure_overlap(const Sequence* sides, vector[Place]& places, Overlap* out) except -1 nogil:
    cdef int32_t side, strip, at, length, found, size
    cdef const Place* own
    places.assign(sides[0].size() + sides[1].size(), Place(0, 0, 1, 0))
    out.edits = out.outside = sides[0].size()
    for strip in range((<int32_t>sides[1].size() + 63) // 64):
        walk_strip(sides, 64 * strip, places.data(), out)
    for side in range(2):
        own, size = places.data() + side * sides[0].size(), sides[side].size()
        for length in range(LONGEST_NGRAM):
            found = 0
            for at in range(size):
                found += own[at].longest_run > length
            out.shares[side][length] = (
                found / <float>(size - length) if size > length else <int32_t>sides[1 - side].size() <= length
            )
    return 0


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
