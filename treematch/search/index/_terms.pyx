"""The terms by which texts are looked up: their words, and the runs of three letters in those."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libcpp.algorithm cimport sort, unique
from libcpp.vector cimport vector

from treematch.analysis cimport AnalyzedTexts, Key, Text, mixed
from treematch.parsing.label_ids cimport PUNCT

import numpy as np

cdef enum:
    BITS = 20
    EDGE = 32   # stands before and after a word

TERM_COUNT = 1 << BITS


cdef inline uint32_t term(uint64_t code, bint is_word) noexcept nogil:
    return (code * 0x9E3779B97F4A7C15ULL) >> (65 - BITS) << 1 | is_word


cdef int add_trigrams(const Key* key, vector[uint32_t]& terms) except -1 nogil:
    cdef int32_t at
    cdef uint64_t before, after
    for at in range(key.size):
        before = key.ordinary[at - 1] if at else <uint32_t>EDGE
        after = key.ordinary[at + 1] if at + 1 < key.size else <uint32_t>EDGE
        terms.push_back(term(mixed(before << 21 | key.ordinary[at], after), False))
    return 0


def terms_of(AnalyzedTexts texts not None):
    """Return where each text's terms start, and the terms, rising within a text. Those of whole words are odd."""
    starts = np.zeros(texts.texts.size() + 1, np.int64)
    cdef int64_t[::1] ends = starts[1:]
    cdef vector[uint32_t] terms
    cdef const Text* text
    cdef size_t at, first
    cdef int32_t word
    with nogil:
        for at in range(texts.texts.size()):
            text, first = &texts.texts[at], terms.size()
            for word in range(text.size):
                if text.words[word].tag != PUNCT:
                    terms.push_back(term(text.words[word].lemma.hash, True))
                    add_trigrams(text.words[word].form, terms)
            terms.push_back(term(text.hash, False))  # so that an equal text is always a candidate
            sort(terms.begin() + first, terms.end())
            terms.erase(unique(terms.begin() + first, terms.end()), terms.end())
            ends[at] = terms.size()
    packed = (<const char*>terms.data())[: terms.size() * sizeof(uint32_t)] if terms.size() else b""
    return starts, np.frombuffer(packed, np.uint32)
