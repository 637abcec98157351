"""Matches two texts' trees twice: on words alone, and on words with their roles and neighbours."""

cimport cython
from libc.math cimport cos, sin, sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memset
from libcpp.algorithm cimport stable_sort

from treematch.encoding._weighted cimport add_up
from treematch.matching._release cimport release
from treematch.paraphrase._lexicon cimport mixed
from treematch.paraphrase._likeness cimport cell_of
from treematch.paraphrase._products cimport add_scaled, dot, make_unit, set_scaled
from treematch.paraphrase._words cimport *
from treematch.trees._binarize cimport binarize_heads
from treematch.trees._outline cimport Outline, trace_outline

cdef enum:
    # A role-aware leaf is its word's vector and four blocks: governor, word before, word after, and role.
    BLOCK = 32
    ROLE_SIGNS = BLOCK - 3     # then two numbers for the position, and one that only phrases have
    CAP = 30_000               # ample for sentences; it keeps whole documents to about a second

cdef double PLAIN_GAP = 1
cdef float SURE = 0.8


cdef bint is_nearer(const NodePair& one, const NodePair& other) noexcept nogil:
    return one.distance < other.distance


cdef inline void add_signs(float* block, uint64_t bits, float weight) noexcept nogil:
    cdef int at
    for at in range(ROLE_SIGNS):
        block[at] += weight * (<int>(bits >> (at + 20) & 1) * 2 - 1)


@cython.final
cdef class Aligner:
    def __cinit__(self, Likeness likeness not None, blend):
        self.likeness = likeness
        self.blend = blend
        self._search = Search()

    def __dealloc__(self):
        release(self.parents, self.vectors, self.partners, self._outlines, self._weights)

    cdef int run(self) except -1 nogil:
        cdef const Text* text
        cdef int side
        for side in range(2):
            text = self.likeness.texts[side]
            self.parents[side].resize(2 * text.size - 1)
            binarize_heads(text.heads, text.size, self._memory, self.parents[side].data())
            trace_outline(self.parents[side].data(), 2 * text.size - 1, self._outlines[side], &self.trees[side].outline)
            self.trees[side].is_double, self.trees[side].largest = False, 1
            self._encode_plain(side)
        self._search.run(&self.trees[0], &self.trees[1], PLAIN_GAP, CAP)
        self.plain_result, self.plain_pairs = self._search.result, self._search.pairs
        for side in range(2):
            self._encode_roles(side)
        self._search.run(&self.trees[0], &self.trees[1], self.blend.gap, CAP)
        self.result, self.pairs = self._search.result, self._search.pairs
        return self._align()

    cdef int _encode_plain(self, int side) except -1 nogil:
        cdef const Text* text = self.likeness.texts[side]
        cdef Py_ssize_t dim = self.likeness.dim
        cdef const Key* key
        cdef int32_t at
        # Both matches use this room, and it only grows, so that it is not cleared again and again.
        if self.vectors[side].size() < <size_t>((2 * text.size - 1) * (dim + 4 * BLOCK)):
            self.vectors[side].resize((2 * text.size - 1) * (dim + 4 * BLOCK))
        self._weights[side].resize(text.size)
        for at in range(text.size):
            key = text.words[at].form
            set_scaled(&self.vectors[side][at * dim], key.vector, key.scale, dim)
            self._weights[side][at] = key.rarity
        self.trees[side].vectors, self.trees[side].dim = self.vectors[side].data(), dim
        add_up(&self.trees[side].outline, self._weights[side].data(), dim, self.vectors[side].data())
        return 0

    cdef int _encode_roles(self, int side) except -1 nogil:
        cdef const Text* text = self.likeness.texts[side]
        cdef Py_ssize_t dim = self.likeness.dim, wide = dim + 4 * BLOCK, start
        cdef const float* meanings = self.likeness.meanings[side].data()
        cdef const Word* word
        cdef float* leaf
        cdef float angle
        cdef int32_t at, governor
        cdef uint64_t role

        # Each word folded into one block, between two that stand for the edges of the text.
        self._contexts.assign((text.size + 2) * BLOCK, 0)
        cdef float* contexts = self._contexts.data() + BLOCK
        contexts[-BLOCK] = contexts[text.size * BLOCK + 1] = 1
        for at in range(text.size):
            for start in range((dim + BLOCK - 1) // BLOCK):
                add_scaled(contexts + at * BLOCK, meanings + at * dim + start * BLOCK, 1,
                           min(BLOCK, dim - start * BLOCK))
            make_unit(contexts + at * BLOCK, BLOCK)

        for at in range(text.size):
            word = &text.words[at]
            leaf = &self.vectors[side][at * wide]
            governor = word.slots[0].governor if word.flags & CONTENT else word.head
            set_scaled(leaf, meanings + at * dim, 1, dim)
            set_scaled(leaf + dim, contexts + governor * BLOCK, self.blend.governor, BLOCK)
            set_scaled(leaf + dim + BLOCK, contexts + (at - 1) * BLOCK, self.blend.neighbours, BLOCK)
            set_scaled(leaf + dim + 2 * BLOCK, contexts + (at + 1) * BLOCK, self.blend.neighbours, BLOCK)
            leaf += dim + 3 * BLOCK
            memset(leaf, 0, BLOCK * sizeof(float))
            add_signs(leaf, mixed(mixed(3, NOUN if word.tag in (PROPN, PRON) else word.tag), 0), 1)
            role = word.slots[0].role if word.flags & (CONTENT | NOMINAL) else 32 + word.arc
            add_signs(leaf, mixed(mixed(4, role), 0), 1)
            set_scaled(leaf, leaf, self.blend.role / sqrt(2.0 * ROLE_SIGNS), BLOCK)
            angle = 3.1416 * (at + 0.5) / text.size
            leaf[ROLE_SIGNS], leaf[ROLE_SIGNS + 1] = self.blend.position * cos(angle), self.blend.position * sin(angle)
            self._weights[side][at] = word.weight + 0.1
        self.trees[side].dim = wide
        add_up(&self.trees[side].outline, self._weights[side].data(), wide, self.vectors[side].data())
        for at in range(text.size, 2 * text.size - 1):
            self.vectors[side][at * wide + wide - 1] = self.blend.phrase if side else -self.blend.phrase
        return 0

    cdef float leaf_distance(self, int32_t left, int32_t right) noexcept nogil:
        cdef Py_ssize_t wide = self.trees[0].dim
        return sqrt(max(0.0, 2 - 2 * dot(&self.vectors[0][left * wide], &self.vectors[1][right * wide], wide)))

    cdef int _link_nearest(self) except -1 nogil:
        """Link the candidates whose words are both free, nearest first."""
        cdef NodePair pair
        stable_sort(self._candidates.begin(), self._candidates.end(), is_nearer)
        for pair in self._candidates:
            if self.partners[0][pair.left] < 0 and self.partners[1][pair.right] < 0:
                self.partners[0][pair.left], self.partners[1][pair.right] = pair.right, pair.left
        self._candidates.clear()
        return 0

    cdef int _align(self) except -1 nogil:
        cdef const Text** texts = self.likeness.texts
        cdef int32_t side, left, right, at
        cdef int32_t firsts[2]
        cdef int32_t lasts[2]
        cdef float distance, sameness
        cdef NodePair pair
        for side in range(2):
            self.partners[side].assign(texts[side].size, -1)
        for pair in self.pairs:
            for side in range(2):
                span_of(&self.trees[side].outline, pair.right if side else pair.left, &firsts[side], &lasts[side])
            for left in range(firsts[0], lasts[0] + 1):
                for right in range(firsts[1], lasts[1] + 1):
                    distance = self.leaf_distance(left, right)
                    if distance < (self.blend.gap if left == pair.left and right == pair.right else self.blend.inside):
                        self._candidates.push_back(NodePair(left, right, distance))
        self._link_nearest()

        # A word that moved keeps its twin, even where another word took over its place. Otherwise swapped
        # roles would look like two replacements.
        for left in range(texts[0].size):
            if not texts[0].words[left].flags & (CONTENT | NOMINAL) or is_settled(self, 0, left):
                continue
            for right in range(texts[1].size):
                sameness = cell_of(self.likeness, 0, left, right).sameness
                if (
                    sameness >= SURE and texts[1].words[right].flags & (CONTENT | NOMINAL)
                    and not is_settled(self, 1, right)
                ):
                    self._candidates.push_back(NodePair(left, right, self.leaf_distance(left, right) - 20 * sameness))
        for pair in self._candidates:
            for side in range(2):
                at = pair.right if side else pair.left
                if self.partners[side][at] >= 0:
                    self.partners[1 - side][self.partners[side][at]] = -1
                    self.partners[side][at] = -1
        return self._link_nearest()


cdef inline bint is_settled(Aligner aligner, int side, int32_t word) noexcept nogil:
    """Tell whether a word's partner is as like it as any word of the other side, and alike enough."""
    cdef int32_t partner = aligner.partners[side][word]
    cdef float best = cell_of(aligner.likeness, side, word, aligner.likeness.nearest[side][word]).sameness
    return partner >= 0 and cell_of(aligner.likeness, side, word, partner).sameness >= max(SURE - 0.1, best - 0.02)
