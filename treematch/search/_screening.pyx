"""What can be told of pairs of texts without matching their trees."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from treematch._base.products cimport dot
from treematch.analysis cimport ALIKE, CLASH, CONTENT, MARKER, AnalyzedTexts, Fact, MeaningTable, Text, Word, is_end_of

import numpy as np


cdef int check_pairs(AnalyzedTexts texts, const int64_t[::1] left, const int64_t[::1] right) except -1:
    cdef Py_ssize_t at
    if left.shape[0] != right.shape[0]:
        raise ValueError("each left text needs a right one")
    for at in range(left.shape[0]):
        if <size_t>left[at] >= texts.texts.size() or <size_t>right[at] >= texts.texts.size():
            raise IndexError(f"pair {at} names a text that is not among the {texts.texts.size()}")
    return 0


cdef inline bint is_stated_value(const Fact* fact, MeaningTable table) noexcept nogil:
    return not fact.is_weak and table.meanings[fact.meaning].form != MARKER


cdef bint is_answered(const Fact* fact, const Text* other, MeaningTable table) noexcept nogil:
    cdef const Fact* rival
    cdef int32_t at
    for at in range(other.fact_count):
        rival = &other.facts[at]
        if table.agreement(fact, rival) >= ALIKE or is_end_of(fact, rival) or is_end_of(rival, fact):
            return True
    return False


cdef inline uint64_t concept_at(const Text* text, int32_t at) noexcept nogil:
    return text.words[at].concept if 0 <= at < text.size else 0


cdef bint stand_alike(const Text* one, const Fact* fact, const Text* other, const Fact* rival) noexcept nogil:
    return (
        concept_at(one, fact.first - 1) == concept_at(other, rival.first - 1)
        and concept_at(one, fact.last + 1) == concept_at(other, rival.last + 1)
    )


cdef bint have_clash(const Text* one, const Text* other, MeaningTable table) noexcept nogil:
    cdef const Fact* fact
    cdef const Fact* rival
    cdef int32_t left, right
    cdef bint adds_none = one.fact_count == other.fact_count
    for left in range(one.fact_count):
        fact = &one.facts[left]
        if not is_stated_value(fact, table) or is_answered(fact, other, table):
            continue
        for right in range(other.fact_count):
            rival = &other.facts[right]
            if is_stated_value(rival, table) and table.agreement(fact, rival) == CLASH:
                if stand_alike(one, fact, other, rival) and (adds_none or not is_answered(rival, one, table)):
                    return True
    return False


def clashes(AnalyzedTexts texts not None, const int64_t[::1] left not None, const int64_t[::1] right not None):
    """Tell in which pairs two values between the same words clash, and nothing in the other text agrees with either.

    In texts with equally many facts, one such value is enough, since it cannot be a mere addition.
    """
    check_pairs(texts, left, right)
    result = np.empty(left.shape[0], np.uint8)
    cdef uint8_t[::1] out = result
    cdef const Text* one
    cdef const Text* other
    cdef Py_ssize_t at
    with nogil:
        for at in range(left.shape[0]):
            one, other = &texts.texts[left[at]], &texts.texts[right[at]]
            out[at] = have_clash(one, other, texts.meanings) or have_clash(other, one, texts.meanings)
    return result.view(bool)


cdef float best_likeness(const Word* word, const Text* other, Py_ssize_t dim) noexcept nogil:
    cdef const Word* rival
    cdef float best = 0
    cdef int32_t at
    for at in range(other.size):
        if other.words[at].concept == word.concept:
            return 1
    for at in range(other.size):
        rival = &other.words[at]
        if rival.flags & CONTENT:
            best = max(best, dot(word.form.vector, rival.form.vector, dim) * word.form.scale * rival.form.scale)
    return best


cdef void add_weights(const Text* text, const Text* other, Py_ssize_t dim, float* total, float* missing) noexcept nogil:
    cdef int32_t at
    for at in range(text.size):
        if text.words[at].flags & CONTENT:
            total[0] += text.words[at].weight
            missing[0] += text.words[at].weight * (1 - best_likeness(&text.words[at], other, dim))


def weights(AnalyzedTexts texts not None, const int64_t[::1] left not None, const int64_t[::1] right not None):
    """Return a row for each pair: the weight of both texts' content words, and how much of it the other text lacks.

    A word is lacking as far as its cosine with the nearest content word falls short of 1.
    """
    check_pairs(texts, left, right)
    result = np.zeros((left.shape[0], 2), np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t at
    with nogil:
        for at in range(left.shape[0]):
            add_weights(&texts.texts[left[at]], &texts.texts[right[at]], texts.dim, &out[at, 0], &out[at, 1])
            add_weights(&texts.texts[right[at]], &texts.texts[left[at]], texts.dim, &out[at, 0], &out[at, 1])
    return result
