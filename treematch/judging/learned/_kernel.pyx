"""Takes pairs of texts through the aligner and the judge's network, and tells each change what it costs."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t

from treematch.alignment cimport Aligner, Link
from treematch.analysis cimport ADDED, REMOVED, REPLACED, ROLES_CHANGED, AnalyzedTexts
from treematch.judging._features cimport FeatureKernel
from treematch.judging.learned._evidence cimport Evidence, WordRows
from treematch.judging.learned._network cimport Logits, Network, Weights
from treematch.parsing.label_ids cimport PUNCT

from collections import namedtuple

import numpy as np

# A row of `logits` has the answers for the right text, those for the left, and the verdict.
Judged = namedtuple("Judged", "features logits sure_kinds changes")

cdef enum:
    SHORT_TEXT = 128  # words


@cython.final
cdef class JudgeKernel:
    """For one thread. A word with a loss of `telling_loss` or more is listed, even if the aligner let it pass."""

    cdef FeatureKernel measurer
    cdef Aligner aligner
    cdef Network network
    cdef float telling_loss

    def __cinit__(
        self, FeatureKernel measurer not None, WordRows listed not None, Weights weights not None, float telling_loss
    ):
        if measurer.columns.size() < <size_t>weights.means.shape[0]:
            raise ValueError("the network reads more features than are measured")
        self.measurer, self.aligner, self.telling_loss = measurer, measurer.aligner, telling_loss
        self.network = Network(weights, Evidence(measurer.aligner, listed))

    def turn_to(self, AnalyzedTexts texts not None):
        """Keep the memory for other texts, and tell whether they fit."""
        return self.aligner.turn_to(texts)

    def rest(self):
        """Let go of the texts, and tell whether they were short enough to have left little memory in use."""
        cdef size_t at
        cdef int32_t longest = 0
        for at in range(self.aligner.texts.texts.size()):
            longest = max(longest, self.aligner.texts.texts[at].size)
        self.aligner.turn_to(AnalyzedTexts())
        return longest <= SHORT_TEXT

    cdef int _judge_pair(self, size_t left, size_t right, float* features, Logits* out) except -1 nogil:
        cdef int at
        self.measurer.measure_pair(left, right, True, features)
        self.network.evidence.gather()
        self.network.run(features, out)
        for at in range(0 if self.aligner.mirrored else 3):
            out.answers[0][at], out.answers[1][at] = out.answers[1][at], out.answers[0][at]
        return 0

    cdef int _open_change(self, int side, int32_t word) except -1 nogil:
        cdef const Link* link = &self.aligner.findings.links[side][word]
        cdef int kind = ADDED if side else REMOVED
        cdef int32_t change = -1
        if link.partner >= 0:
            kind = ROLES_CHANGED if link.coverage >= self.aligner.findings.thresholds.same else REPLACED
            change = self.aligner.findings.links[1 - side][link.partner].owner
        elif word and self.aligner.findings.links[side][word - 1].partner < 0:
            change = self.aligner.findings.links[side][word - 1].owner
            if change >= 0 and self.aligner.findings.changes[change].kind != kind:
                change = -1
        if change < 0:
            change = self.aligner.findings.add(kind, False)
        self.aligner.findings.claim(change, side, word, word)
        if link.partner >= 0:
            self.aligner.findings.claim(change, 1 - side, link.partner, link.partner)
        return 0

    cdef int _weigh_changes(self) except -1 nogil:
        """A change costs what its worst word does."""
        cdef int32_t side, word, place, owner
        cdef const Link* link
        cdef float loss
        for side in range(2):
            for word in range(self.aligner.findings.texts[side].size):
                link, place = &self.aligner.findings.links[side][word], self.aligner.shortener.places[side][word]
                if place < 0:
                    continue
                loss = self.network.losses[self.network.evidence.starts[side] + place]
                if link.owner < 0 and loss >= self.telling_loss and not link.is_answered:
                    if link.coverage < 1 and self.aligner.findings.texts[side].words[word].tag != PUNCT:
                        self._open_change(side, word)
                owner = link.owner
                if owner >= 0:
                    self.aligner.findings.changes[owner].loss = max(
                        self.aligner.findings.changes[owner].loss, <uint8_t>(100 * loss if loss > 0 else 0)
                    )
        return 0

    def judge(
        self, const Py_ssize_t[::1] left not None, const Py_ssize_t[::1] right not None, bint with_changes=False,
    ):
        """Judge each pair of positions. The lists of Changes are empty unless asked for."""
        features = self.measurer.empty_rows(left.shape[0], right.shape[0])
        logits = np.empty((left.shape[0], sizeof(Logits) // sizeof(float)), dtype=np.float32)
        sure_kinds = np.zeros(left.shape[0], dtype=np.uint16)
        cdef float[:, ::1] feature_rows = features, logit_rows = logits
        cdef uint16_t[::1] kinds = sure_kinds
        cdef Py_ssize_t pair
        try:
            with nogil:
                for pair in range(left.shape[0]):
                    self._judge_pair(left[pair], right[pair], &feature_rows[pair, 0], <Logits*>&logit_rows[pair, 0])
                    kinds[pair] = self.aligner.findings.sure_kinds()
                    if with_changes:
                        self._weigh_changes()
                        self.aligner.note_changes()
        finally:
            changes = self.aligner.take_changes()
        return Judged(features, logits, sure_kinds, changes)
