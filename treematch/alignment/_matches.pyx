"""Matches two texts' trees twice: on words alone, and on words with their roles and neighbours."""

cimport cython
from libc.math cimport cos, sin, sqrt
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport stable_sort

from treematch._base.products cimport add_scaled, dot, make_unit, set_scaled
from treematch._base.release cimport release
from treematch.alignment._likeness cimport best_sameness, word_pair
from treematch.analysis cimport CONTENT, NOMINAL, Key, Text, Word, mixed
from treematch.encoding cimport add_up
from treematch.parsing.label_ids cimport NOUN, PRON, PROPN
from treematch.trees cimport binarize_heads, trace_outline

import numpy as np

cdef enum:
    # A role-aware leaf is its word's vector and four blocks: governor, word before, word after, and role.
    BLOCK = 32
    ROLE_SIGNS = BLOCK - 3     # then two numbers for the position, and one that only phrases have


cdef bint is_nearer(const NodePair& one, const NodePair& other) noexcept nogil:
    return one.distance < other.distance


cdef uint32_t BITS[BLOCK]  # testing each by its mask can be vectorised, unlike shifting to each
BITS[:] = [1 << at if at < ROLE_SIGNS else 0 for at in range(BLOCK)]


cdef inline void write_signs(float* block, uint64_t one, uint64_t other) noexcept nogil:
    """Write the sum of two vectors of signs, which are the bits of two hashes."""
    cdef uint32_t first = one >> 20, second = other >> 20
    cdef int at
    for at in range(BLOCK):
        block[at] = 2 * (<int>(first & BITS[at] != 0) + <int>(second & BITS[at] != 0) - <int>(BITS[at] != 0))


@cython.final
cdef class TreeMatcher:
    def __cinit__(self, Likeness likeness not None, blend, thresholds, word_matcher):
        self.likeness = likeness
        self.blend = blend
        self.thresholds = thresholds
        self._search = Search()
        self._word_matcher = word_matcher

    def __dealloc__(self):
        release(self.parents, self.vectors, self.links, self._outlines, self._weights)

    cdef int build_trees(self) except -1 nogil:
        cdef const Text* text
        cdef int32_t side, nodes
        for side in range(2):
            text = self.likeness.texts[side]
            nodes = 2 * text.size - 1
            self.parents[side].resize(nodes)
            binarize_heads(text.heads, text.size, self._memory, self.parents[side].data())
            trace_outline(self.parents[side].data(), nodes, self._outlines[side], &self.trees[side].outline)
            # Both matches use this room, and it only grows, so that it is not cleared again and again.
            if self.vectors[side].size() < <size_t>(nodes * (self.likeness.dim + 4 * BLOCK)):
                self.vectors[side].resize(nodes * (self.likeness.dim + 4 * BLOCK))
            self._weights[side].resize(text.size)
            self.trees[side].vectors = self.vectors[side].data()
            self.trees[side].is_double, self.trees[side].largest = False, 1
        return 0

    cdef int match_plain(self) except -1 nogil:
        cdef int side
        for side in range(2):
            self._encode_plain(side)
        return self._match(self.blend.plain_gap, &self.plain_result, self.plain_pairs)

    cdef int match_roles(self) except -1 nogil:
        cdef int side
        for side in range(2):
            self._encode_roles(side)
        self._match(self.blend.gap, &self.result, self.pairs)
        return self._link_words()

    cdef object node_vectors(self, int side):
        cdef Py_ssize_t nodes = self.parents[side].size(), dim = self.trees[side].dim
        vectors = np.empty((nodes, dim), dtype=np.float32)
        cdef float[:, ::1] view = vectors
        memcpy(&view[0, 0], self.vectors[side].data(), nodes * dim * sizeof(float))
        return vectors

    cdef int _match(self, double gap, Result* result, vector[NodePair]& pairs) except -1 nogil:
        if self._word_matcher is not None:
            with gil:
                return self._match_words(gap, result, pairs)
        self._search.run(&self.trees[0], &self.trees[1], gap, self.blend.max_iterations)
        result[0] = self._search.result
        pairs.assign(self._search.pairs.begin(), self._search.pairs.end())
        return 0

    cdef int _match_words(self, double gap, Result* result, vector[NodePair]& pairs) except -1:
        cdef int32_t rows = self.trees[0].outline.leaves, columns = self.trees[1].outline.leaves
        cdef NodePair pair
        pairs.clear()
        result[0] = Result(gap * (rows + columns), 0, 0)
        for found in self._word_matcher(self.node_vectors(0)[:rows], self.node_vectors(1)[:columns], gap):
            pair = NodePair(found.left, found.right, found.distance)
            if not (0 <= pair.left < rows and 0 <= pair.right < columns):
                raise ValueError(f"the word matcher paired {pair.left} and {pair.right}, which are not both words")
            pairs.push_back(pair)
            result.score += 2 * (pair.distance - gap)
        return 0

    cdef int _encode_plain(self, int side) except -1 nogil:
        cdef const Text* text = self.likeness.texts[side]
        cdef Py_ssize_t dim = self.likeness.dim
        cdef const Key* key
        cdef int32_t at
        for at in range(text.size):
            key = text.words[at].form
            set_scaled(&self.vectors[side][at * dim], key.vector, key.scale, dim)
            self._weights[side][at] = key.rarity
        self.trees[side].dim = dim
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
        cdef uint64_t role, tag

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
            role = word.slots[0].role if word.flags & (CONTENT | NOMINAL) else 32 + word.arc
            tag = NOUN if word.tag in (PROPN, PRON) else word.tag
            write_signs(leaf, mixed(mixed(3, tag), 0), mixed(mixed(4, role), 0))
            set_scaled(leaf, leaf, self.blend.role / sqrt(2.0 * ROLE_SIGNS), BLOCK)
            angle = 3.1416 * (at + 0.5) / text.size
            leaf[ROLE_SIGNS], leaf[ROLE_SIGNS + 1] = self.blend.position * cos(angle), self.blend.position * sin(angle)
            self._weights[side][at] = word.weight + self.blend.least_weight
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
        # By address: Cython would otherwise name a function's type as the comparator's, which libc++ rejects.
        stable_sort(self._candidates.begin(), self._candidates.end(), &is_nearer)
        for pair in self._candidates:
            if self.links[0][pair.left] < 0 and self.links[1][pair.right] < 0:
                self.links[0][pair.left], self.links[1][pair.right] = pair.right, pair.left
        self._candidates.clear()
        return 0

    cdef int _link_words(self) except -1 nogil:
        cdef const Text** texts = self.likeness.texts
        cdef int32_t side, left, right, at
        cdef int32_t firsts[2]
        cdef int32_t lasts[2]
        cdef float distance, sameness
        cdef NodePair pair
        for side in range(2):
            self.links[side].assign(texts[side].size, -1)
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
            if not texts[0].words[left].flags & (CONTENT | NOMINAL) or self._is_settled(0, left):
                continue
            for right in range(texts[1].size):
                sameness = word_pair(self.likeness, 0, left, right).sameness
                if (
                    sameness >= self.thresholds.sure and texts[1].words[right].flags & (CONTENT | NOMINAL)
                    and not self._is_settled(1, right)
                ):
                    distance = self.leaf_distance(left, right) - self.thresholds.sameness_over_distance * sameness
                    self._candidates.push_back(NodePair(left, right, distance))
        for pair in self._candidates:
            for side in range(2):
                at = pair.right if side else pair.left
                if self.links[side][at] >= 0:
                    self.links[1 - side][self.links[side][at]] = -1
                    self.links[side][at] = -1
        return self._link_nearest()

    cdef inline bint _is_settled(self, int side, int32_t word) noexcept nogil:
        """Tell whether a word's partner is as like it as any word of the other side, and alike enough."""
        cdef int32_t partner = self.links[side][word]
        cdef double least = max(
            self.thresholds.sure - self.thresholds.settled_slack,
            best_sameness(self.likeness, side, word) - self.thresholds.settled_margin,
        )
        return partner >= 0 and word_pair(self.likeness, side, word, partner).sameness >= least
