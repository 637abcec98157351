"""Describes each word of an aligned pair, and how it compares with its counterpart."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport uint32_t

from treematch._base.bytes cimport to_bytes
from treematch._base.flat_map cimport clear_for, put, value_of
from treematch._base.products cimport add_scaled, dot, make_unit, set_scaled
from treematch.alignment cimport RESPELLED, Link, WordPair, word_pair
from treematch.analysis cimport *
from treematch.judging._features cimport FeatureKernel
from treematch.parsing.label_ids cimport CAPITALIZED, UPPER

from collections import namedtuple

import numpy as np

# `sizes` has the number of words on each side of a pair. The four after it have a row for each word.
Gathered = namedtuple("Gathered", "features sure_kinds mirrored sizes words ids neighbours contrasts", module=__name__)

cdef float VECTOR_SCALE = 192   # spreads the numbers of a unit vector over a byte's range
cdef float LEAST_WEIGHT = 0.02
cdef float COSINE_SHARE = 0.25  # beside sameness, in choosing a counterpart


cdef inline uint8_t flag(bint holds) noexcept nogil:
    return FULL * (holds != 0)


cdef inline uint8_t share(float value) noexcept nogil:
    return as_byte(<float>FULL * value)


@cython.final
cdef class WordRows:
    """The words that have a row in the network's table. Several may share one."""

    def __cinit__(self, dict rows not None):
        self.count = FIRST_WORD + 1
        clear_for(self.rows, 2 * len(rows))
        for word, row in rows.items():
            if not 0 <= row < 1 << 24:
                raise ValueError(f"the word {word!r} has the row {row}")
            put(self.rows, hash_of(word), FIRST_WORD + 1 + row)
            self.count = max(self.count, FIRST_WORD + 2 + row)


cdef inline int32_t row_of(WordRows listed, const Word* word) noexcept nogil:
    return value_of(listed.rows, word.form.hash) or value_of(listed.rows, word.lemma.hash) or <size_t>FIRST_WORD


@cython.final
cdef class Evidence:
    """For one thread. It reads the words that the aligner kept, with the sides in the aligner's order."""

    def __cinit__(self, Aligner aligner not None, WordRows listed not None):
        self.aligner, self.listed = aligner, listed
        self.width = aligner.likeness.dim + sizeof(Traits)

    cdef int gather(self) except -1 nogil:
        cdef int32_t side, at
        for side in range(2):
            self.starts[side + 1] = self.starts[side] + self.aligner.likeness.texts[side].size
        self.words.resize(self.starts[2] * self.width)
        self.ids.resize(self.starts[2])
        self.neighbours.resize(self.starts[2])
        self.contrasts.resize(self.starts[2])
        for side in range(2):
            for at in range(self.aligner.likeness.texts[side].size):
                self._describe(side, at)
        self._sum_phrases()
        for side in range(2):
            for at in range(self.aligner.likeness.texts[side].size):
                self._contrast(side, at)
        return 0

    cdef void _describe(self, int side, int32_t at) noexcept nogil:
        cdef const Text* text = self.aligner.likeness.texts[side]
        cdef const Word* word = &text.words[at]
        cdef int32_t place = self.starts[side] + at
        cdef Py_ssize_t dim = self.aligner.likeness.dim
        cdef uint8_t* row = &self.words[place * self.width]
        cdef int32_t its = self._counterpart(side, at)
        cdef const Key* form = self._meant(side, at, its)
        to_bytes(form.vector, VECTOR_SCALE * form.scale, 64, dim, row)
        (<Traits*>(row + dim))[0] = Traits(
            flag(word.flags & CONTENT), flag(word.flags & NUMBER), flag(word.flags & NAME), flag(word.flags & NOMINAL),
            flag(word.flags & NEGATOR), flag(word.flags & NEGATED), flag(word.flags & PASSIVE),
            flag(word.flags & LEAD_IN), flag(word.shape in (CAPITALIZED, UPPER)), flag(word.form.is_abjad),
            flag(form.known), flag(word.phrase >= 0), flag(word.flags & HAS_SUBJECT), share(form.rarity),
            share(form.importance / 2), share(word.weight / 2),
        )
        self.ids[place] = Ids(
            row_of(self.listed, word), FIRST_TAG + word.tag % 32, FIRST_ARC + word.arc % 64,
            FIRST_CLASS + word.word_class % 32, FIRST_ROLE + min(word.slots[0].role, 7u), 0, 0,
        )
        self.neighbours[place] = Neighbours(
            place - 1 if at else -1, place + 1 if at + 1 < text.size else -1,
            self.starts[side] + word.head if word.head >= 0 else -1,
            self.starts[1 - side] + its,
        )

    cdef const Key* _meant(self, int side, int32_t at, int32_t its) noexcept nogil:
        """Read a misspelt word as its counterpart. In an abjad, a near spelling is too often another word."""
        cdef const Word* word = &self.aligner.likeness.texts[side].words[at]
        cdef const Key* other = self.aligner.likeness.texts[1 - side].words[its].form
        if word.form.known or not other.known or word.flags & NAME or word.form.is_abjad or other.is_abjad:
            return word.form
        return other if word_pair(self.aligner.likeness, side, at, its).relation == RESPELLED else word.form

    cdef int32_t _counterpart(self, int side, int32_t at) noexcept nogil:
        cdef int32_t other, best = self.aligner.differences.alignment[side][at]
        cdef const WordPair* pair
        cdef float highest = -1
        if best >= 0:
            return best
        for other in range(self.aligner.likeness.texts[1 - side].size):
            pair = word_pair(self.aligner.likeness, side, at, other)
            if best < 0 or pair.sameness + COSINE_SHARE * pair.cosine > highest:
                best, highest = other, pair.sameness + COSINE_SHARE * pair.cosine
        return best

    cdef int _sum_phrases(self) except -1 nogil:
        """Give each word the vector, weight and covered weight of the phrase that it heads."""
        cdef Py_ssize_t dim = self.aligner.likeness.dim
        cdef int32_t side, at, place, head, size = self.starts[2]
        cdef float weight
        self._phrases.resize(size * dim)
        self._weights.resize(size)
        self._covered.resize(size)
        self._waiting.assign(size, 0)
        for side in range(2):
            for at in range(self.aligner.likeness.texts[side].size):
                place = self.starts[side] + at
                weight = self.aligner.likeness.texts[side].words[at].weight + LEAST_WEIGHT
                set_scaled(&self._phrases[place * dim], &self.aligner.likeness.meanings[side][at * dim], weight, dim)
                self._weights[place] = weight
                self._covered[place] = weight * self.aligner.differences.coverage[side][at]
                if self.neighbours[place].head >= 0:
                    self._waiting[self.neighbours[place].head] += 1
        for at in range(size):
            place = at
            while place >= 0 and self._waiting[place] == 0:  # all its dependents are in
                self._waiting[place], head = -1, self.neighbours[place].head
                if head >= 0:
                    add_scaled(&self._phrases[head * dim], &self._phrases[place * dim], 1, dim)
                    self._weights[head] += self._weights[place]
                    self._covered[head] += self._covered[place]
                    self._waiting[head] -= 1
                make_unit(&self._phrases[place * dim], dim)
                place = head
        return 0

    cdef inline bint _correspond(self, int side, int32_t own, int32_t other) noexcept nogil:
        """Tell whether two places hold aligned words, or both hold none."""
        cdef bint has_own = <uint32_t>own < <uint32_t>self.aligner.likeness.texts[side].size
        cdef bint has_other = <uint32_t>other < <uint32_t>self.aligner.likeness.texts[1 - side].size
        cdef bint are_aligned = self.aligner.differences.alignment[side][own * has_own] == other
        return (has_own == has_other) & (are_aligned | (not has_own))  # without branches, which would often be missed

    cdef void _contrast(self, int side, int32_t at) noexcept nogil:
        cdef const Text** texts = self.aligner.likeness.texts
        cdef int32_t bit, place = self.starts[side] + at, its_place = self.neighbours[place].counterpart
        cdef int32_t its = its_place - self.starts[1 - side]
        cdef Py_ssize_t dim = self.aligner.likeness.dim
        cdef const Word* one = &texts[side].words[at]
        cdef const Word* other = &texts[1 - side].words[its]
        cdef const WordPair* pair = word_pair(self.aligner.likeness, side, at, its)
        cdef const Link* link = &self.aligner.findings.links[side][self.aligner.shortener.sources[side][at]]
        cdef Contrast out  # a byte written through a pointer would make the compiler read all else again
        out.is_aligned = flag(self.aligner.differences.alignment[side][at] >= 0)
        out.sameness, out.cosine = share(pair.sameness), share(pair.cosine)
        out.coverage, out.best_sameness = share(link.coverage), share(link.best)
        out.its_coverage = share(self.aligner.differences.coverage[1 - side][its])
        out.is_detached, out.is_answered = flag(link.is_detached), flag(link.is_answered)
        out.same_form = flag(self._meant(side, at, its).hash == self._meant(1 - side, its, at).hash)
        if out.same_form and one.form.hash != other.form.hash:
            out.cosine = FULL
        out.same_tag, out.same_arc = flag(one.tag == other.tag), flag(one.arc == other.arc)
        out.same_role = flag(one.slots[0].role == other.slots[0].role)
        out.same_head = flag(self._correspond(side, one.head, other.head))
        out.same_governor = flag(self._correspond(side, one.slots[0].governor, other.slots[0].governor))
        out.same_before = flag(self._correspond(side, at - 1, its - 1))
        out.same_after = flag(self._correspond(side, at + 1, its + 1))
        out.negation_differs = flag((one.flags ^ other.flags) & NEGATED)
        out.voice_differs = flag((one.flags ^ other.flags) & PASSIVE)
        out.is_greater = flag(one.flags & other.flags & NUMBER != 0 and one.value > other.value)
        out.distance = share(fabs((at + 0.5) / texts[side].size - (its + 0.5) / texts[1 - side].size))
        out.phrase_cosine = share(dot(&self._phrases[place * dim], &self._phrases[its_place * dim], dim))
        out.phrase_coverage = share(self._covered[place] / self._weights[place])
        for bit in range(8):
            out.shifts[bit] = flag(link.shifts >> bit & 1)
        self.ids[place].relation, self.ids[place].change = FIRST_RELATION + pair.relation % 8, FIRST_CHANGE
        out.is_likely = out.is_sure = 0
        if link.owner >= 0:
            # The network treats both sides alike, so an addition is a removal to it.
            self.ids[place].change += 1 + min(<int>self.aligner.findings.changes[link.owner].kind, <int>REMOVED)
            out.is_likely = flag(self.aligner.findings.changes[link.owner].likely)
            out.is_sure = flag(self.aligner.findings.changes[link.owner].sure)
        self.contrasts[place] = out


def gathered(
    FeatureKernel kernel not None, WordRows listed not None, const Py_ssize_t[::1] left not None,
    const Py_ssize_t[::1] right not None,
):
    """Return all that the network would read of pairs of positions, to train it on."""
    cdef Evidence evidence = Evidence(kernel.aligner, listed)
    features = kernel.empty_rows(left.shape[0], right.shape[0])
    cdef float[:, ::1] rows = features
    cdef Py_ssize_t pair, size
    sure_kinds, mirrored, sizes = [], [], []
    words, ids, neighbours, contrasts = bytearray(), bytearray(), bytearray(), bytearray()
    for pair in range(left.shape[0]):
        with nogil:
            kernel.measure_pair(left[pair], right[pair], True, &rows[pair, 0])
            evidence.gather()
        size = evidence.starts[2]
        sure_kinds.append(kernel.aligner.findings.sure_kinds())
        mirrored.append(kernel.aligner.mirrored)
        sizes.append((evidence.starts[1], size - evidence.starts[1]))
        words += (<char*>evidence.words.data())[: size * evidence.width]
        ids += (<char*>evidence.ids.data())[: size * sizeof(Ids)]
        neighbours += (<char*>evidence.neighbours.data())[: size * sizeof(Neighbours)]
        contrasts += (<char*>evidence.contrasts.data())[: size * sizeof(Contrast)]
    return Gathered(
        features, np.array(sure_kinds, np.uint16), np.array(mirrored, bool), np.array(sizes, np.int32).reshape(-1, 2),
        np.frombuffer(words, np.uint8).reshape(-1, evidence.width),
        np.frombuffer(ids, np.int32).reshape(-1, sizeof(Ids) // sizeof(int32_t)),
        np.frombuffer(neighbours, np.int32).reshape(-1, sizeof(Neighbours) // sizeof(int32_t)),
        np.frombuffer(contrasts, np.uint8).reshape(-1, sizeof(Contrast)),
    )
