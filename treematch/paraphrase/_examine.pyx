"""Runs the paraphrase kernels over pairs of texts, without the GIL."""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

import numpy as np

from treematch.matching._search cimport NodePair
from treematch.paraphrase._aligner cimport Aligner
from treematch.paraphrase._differences cimport ADDED, REMOVED, Differences
from treematch.paraphrase._features cimport Features, feature_count
from treematch.paraphrase._likeness cimport Likeness
from treematch.paraphrase._links cimport word_links
from treematch.paraphrase._reading cimport Texts
from treematch.paraphrase._words cimport Text


cdef class Examiner:
    """One thread's kernels. Sides are put in a canonical order, so a pair and its mirror image agree."""

    cdef Texts texts
    cdef Likeness likeness
    cdef Aligner aligner
    cdef Differences differences
    cdef Features features
    cdef bint mirrored

    def __cinit__(self, Texts texts not None, blend):
        self.texts = texts
        self.likeness = Likeness(texts.lexicon, texts.dim)
        self.aligner = Aligner(self.likeness, blend)
        self.differences = Differences(self.aligner)
        self.features = Features(self.differences)

    cdef int _run(self, size_t left, size_t right, float* features) except -1 nogil:
        cdef const Text* one = &self.texts.texts.at(left)
        cdef const Text* other = &self.texts.texts.at(right)
        if not (one.size and other.size):
            with gil:
                raise ValueError(f"text {right if one.size else left} could not be read")
        self.mirrored = one.hash > other.hash
        self.likeness.fill(other if self.mirrored else one, one if self.mirrored else other)
        self.aligner.run()
        self.differences.run()
        return self.features.measure(features)

    cdef int _record(self, vector[int32_t]& record) except -1 nogil:
        """Append the changes: how many, then for each its kind, its sureness, and two counted lists of words."""
        cdef int32_t change, side, at, kind
        cdef size_t count_at
        record.push_back(self.differences.changes.size())
        for change in range(<int32_t>self.differences.changes.size()):
            kind = self.differences.changes[change].kind
            record.push_back(ADDED + REMOVED - kind if self.mirrored and kind in (ADDED, REMOVED) else kind)
            record.push_back(self.differences.changes[change].sure != 0)
            for side in range(2):
                count_at = record.size()
                record.push_back(0)
                for at in range(self.likeness.texts[side ^ self.mirrored].size):
                    if self.differences.owners[side ^ self.mirrored][at] == change:
                        record.push_back(at)
                        record[count_at] += 1
        return 0

    def measure(self, const Py_ssize_t[::1] left, const Py_ssize_t[::1] right, bint with_changes):
        """Return the pairs' features, and `with_changes` a list per pair of (kind, sure, left words, right words)."""
        features = np.empty((left.shape[0], feature_count()), dtype=np.float32)
        cdef float[:, ::1] view = features
        cdef vector[int32_t] record
        cdef Py_ssize_t pair
        with nogil:
            for pair in range(left.shape[0]):
                self._run(left[pair], right[pair], &view[pair, 0])
                if with_changes:
                    self._record(record)
        return features, unpacked(record)

    def explain(self, size_t left, size_t right):
        """Return one pair's features, changes, alignment, role-aware node vectors, and match."""
        features, changes = self.measure(np.array([left], dtype=np.intp), np.array([right], dtype=np.intp), True)
        cdef Aligner aligner = self.aligner
        cdef int first = self.mirrored, side, nodes
        cdef vector[NodePair] pairs = aligner.pairs
        cdef size_t at
        for at in range(pairs.size() if self.mirrored else 0):
            pairs[at].left, pairs[at].right = pairs[at].right, pairs[at].left
        vectors = []
        for side in (first, 1 - first):
            nodes = aligner.parents[side].size()
            vectors.append(np.array(<float[:nodes, :aligner.trees[side].dim]>aligner.vectors[side].data()))
        packed = (<const char*>pairs.data())[: pairs.size() * sizeof(NodePair)] if pairs.size() else b""
        match = aligner.result.score, aligner.result.lower_bound, aligner.result.iterations, packed
        links = sorted([link[::-1] if self.mirrored else link for link in word_links(self.differences)])
        return features, changes[0], links, vectors, match


cdef list unpacked(const vector[int32_t]& record):
    cdef size_t at = 0
    cdef int32_t word
    pairs = []
    while at < record.size():
        changes = []
        at += 1
        for _ in range(record[at - 1]):
            change = [record[at], record[at + 1]]
            at += 2
            for _ in range(2):
                change.append(tuple([record[at + 1 + word] for word in range(record[at])]))
                at += record[at] + 1
            changes.append(change)
        pairs.append(changes)
    return pairs
