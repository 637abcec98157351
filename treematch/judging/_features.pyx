"""Measures the features that a model names, for pairs of texts, without the GIL."""

cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from treematch._base.release cimport release
from treematch.alignment cimport Aligner
from treematch.analysis cimport AnalyzedTexts, Text
from treematch.judging._match_features cimport (
    measure_aligned_words, measure_missing_words, measure_plain_match, measure_role_match,
)
from treematch.judging._role_features cimport measure_order, measure_roles
from treematch.judging._word_features cimport (
    measure_cosines, measure_identity, measure_sequences, measure_trigrams, measure_unsaid,
)

from collections import namedtuple

import numpy as np

from .lexical_weights import Bags

Measured = namedtuple("Measured", "features sure_kinds changes")


def groups():
    """Return each group's fields in the order of their memory, as 0.0, or as a list of two."""
    cdef Groups empty
    memset(&empty, 0, sizeof(Groups))
    return empty


@cython.final
cdef class FeatureKernel:
    """For one thread."""

    def __cinit__(self, Aligner aligner not None, wanted, const Py_ssize_t[:, ::1] columns not None):
        """`wanted` says of each group whether to compute it, and `columns` has the fields of a Column in each row."""
        cdef Py_ssize_t at
        self.aligner = aligner
        self.wanted = wanted
        self.needs_alignment = (
            self.wanted.role_match or self.wanted.aligned_words or self.wanted.missing_words or self.wanted.order
            or self.wanted.roles
        )
        if not columns.shape[0] or columns.shape[1] != 3:
            raise ValueError("there must be at least one column, each of three numbers")
        for at in range(columns.shape[0]):
            self.columns.push_back(Column(columns[at, 0], columns[at, 1], columns[at, 2] != 0))
            if max(self.columns[at].first, self.columns[at].second) >= sizeof(Groups) // sizeof(float):
                raise ValueError(f"column {at} is no feature")

    def __dealloc__(self):
        release(self._concepts)

    cdef int _measure_groups(self, bint must_align) except -1 nogil:
        cdef Groups* out = &self.groups
        cdef const Text** texts = self.aligner.likeness.texts
        memset(out, 0, sizeof(Groups))
        if self.wanted.identity:
            measure_identity(texts[0], texts[1], &out.identity)
        if self.wanted.cosines:
            measure_cosines(self.aligner.likeness, self._sums, &out.cosines)
        if self.wanted.sequences:
            measure_sequences(texts, self._concepts, self._places, &out.sequences)
        if self.wanted.trigrams:
            measure_trigrams(texts, &out.trigrams)
        if self.wanted.unsaid:
            measure_unsaid(self.aligner.likeness, &out.unsaid)
        if self.wanted.plain_match:
            self.aligner.matcher.match_plain()
            measure_plain_match(self.aligner.matcher, &out.plain_match)
        if self.needs_alignment or must_align:
            self.aligner.align()
        if self.wanted.role_match:
            measure_role_match(self.aligner.differences, &out.role_match)
        if self.wanted.aligned_words:
            measure_aligned_words(self.aligner.differences, &out.aligned_words)
        if self.wanted.missing_words:
            measure_missing_words(self.aligner.differences, 0, &out.missing_words)
            measure_missing_words(self.aligner.differences, 1, &out.missing_words)
        if self.wanted.order:
            measure_order(self.aligner.differences, &out.order)
        if self.wanted.roles:
            measure_roles(self.aligner.differences, &out.roles)
        return 0

    cdef int measure_pair(self, size_t left, size_t right, bint must_align, float* row) except -1 nogil:
        cdef const float* values = <const float*>&self.groups
        cdef float first, second
        cdef size_t at
        self.aligner.start(left, right)
        self._measure_groups(must_align)
        for at in range(self.columns.size()):
            first, second = values[self.columns[at].first], values[self.columns[at].second]
            row[at] = max(first, second) if self.columns[at].larger else min(first, second)
        return 0

    cdef object empty_rows(self, Py_ssize_t lefts, Py_ssize_t rights):
        if lefts != rights:
            raise ValueError("left and right must be equally long")
        return np.empty((lefts, self.columns.size()), dtype=np.float32)

    def measure(
        self, const Py_ssize_t[::1] left not None, const Py_ssize_t[::1] right not None, bint with_changes=False,
    ):
        """Measure each pair of positions. The lists of Changes are empty unless asked for."""
        features = self.empty_rows(left.shape[0], right.shape[0])
        cdef float[:, ::1] rows = features
        sure_kinds = np.zeros(left.shape[0], dtype=np.uint16)
        cdef uint16_t[::1] kinds = sure_kinds
        cdef Py_ssize_t pair
        try:
            with nogil:
                for pair in range(left.shape[0]):
                    self.measure_pair(left[pair], right[pair], with_changes, &rows[pair, 0])
                    if with_changes or self.needs_alignment:
                        kinds[pair] = self.aligner.findings.sure_kinds()
                    if with_changes:
                        self.aligner.note_changes()
        finally:
            changes = self.aligner.take_changes()
        return Measured(features, sure_kinds, changes)


def lemma_bags(
    AnalyzedTexts texts not None, const Py_ssize_t[::1] left not None, const Py_ssize_t[::1] right not None,
    bint with_bigrams=False,
):
    """Return the Bags of pairs of positions. A code's last bit says whether the lemma, or the bigram, is shared."""
    cdef vector[uint64_t] codes, lemmas
    cdef const Text* text
    cdef size_t pair, side, at, before
    if left.shape[0] != right.shape[0]:
        raise ValueError("left and right must be equally long")
    counts = np.zeros(left.shape[0], dtype=np.intp)
    cdef Py_ssize_t[::1] view = counts
    with nogil:
        for pair in range(<size_t>left.shape[0]):
            lemmas.clear()
            for side in range(2):
                text = &texts.texts.at(right[pair] if side else left[pair])
                for at in range(<size_t>text.size):
                    lemmas.push_back(text.words[at].lemma.hash << 1 | side)
                    if with_bigrams and at:
                        lemmas.push_back((31 * text.words[at - 1].lemma.hash + text.words[at].lemma.hash) << 1 | side)
            sort(lemmas.begin(), lemmas.end())
            before = codes.size()
            for at in range(lemmas.size()):
                if at == 0 or lemmas[at] >> 1 != lemmas[at - 1] >> 1:
                    codes.push_back(lemmas[at] >> 1 << 1)
                elif lemmas[at] != lemmas[at - 1]:
                    codes[codes.size() - 1] |= 1
            view[pair] = codes.size() - before
    packed = (<const char*>codes.data())[: codes.size() * sizeof(uint64_t)] if codes.size() else b""
    return Bags(np.frombuffer(packed, dtype=np.uint64), counts)
