"""Takes a pair of texts through likeness, the matches and the differences, without the GIL."""

cimport cython

from treematch.alignment._links cimport word_links
from treematch.alignment._sure_words cimport find_sure_words
from treematch.analysis cimport ADDED, REMOVED, Text
from treematch.matching cimport NodePair

from ..analysis import KINDS
from .records import Alignment, Change


cdef tuple take_positions(const int32_t** cursor):
    cdef const int32_t* counted = cursor[0]
    cdef int32_t at
    cursor[0] += 1 + counted[0]
    return tuple([counted[1 + at] for at in range(counted[0])])


@cython.final
cdef class Aligner:
    """For one thread. Sides are put in a canonical order, so a pair and its mirror image agree."""

    def __cinit__(self, AnalyzedTexts texts not None, settings, word_matcher=None):
        thresholds = settings.thresholds._asdict()
        self.texts = texts
        self.shortener = Shortener(texts)
        self.likeness = Likeness(texts.lexicon, texts.dim, settings.sameness._asdict())
        self.matcher = TreeMatcher(self.likeness, settings.blend._asdict(), thresholds, word_matcher)
        self.differences = Differences(self.matcher, thresholds)
        self.findings = Findings(thresholds)
        self.contrasts = Contrasts(self.findings, texts.meanings)

    cdef bint turn_to(self, AnalyzedTexts texts) noexcept:
        """Work on other texts, if they were analysed alike or are none; and tell whether they were."""
        if texts.texts.size() and not (
            texts.lexicon is self.likeness.lexicon and texts.dim == self.likeness.dim
            and texts.meanings is self.contrasts.table
        ):
            return False
        self.texts = self.shortener.analyzed = texts
        return True

    cdef int _choose(self, size_t left, size_t right, const Text** sides) except -1 nogil:
        cdef const Text* one = &self.texts.texts.at(left)
        cdef const Text* other = &self.texts.texts.at(right)
        if not (one.size and other.size):
            with gil:
                raise ValueError(f"text {right if one.size else left} could not be read")
        self.mirrored = one.hash > other.hash
        sides[<int>self.mirrored], sides[1 - self.mirrored] = one, other
        return 0

    cdef int start(self, size_t left, size_t right) except -1 nogil:
        cdef const Text* sides[2]
        self._choose(left, right, sides)
        self.shortener.run(sides[0], sides[1])
        self.likeness.fill(self.shortener.texts[0], self.shortener.texts[1])
        return self.matcher.build_trees()

    cdef int align(self) except -1 nogil:
        self.matcher.match_roles()
        self.differences.run()
        self.findings.take(self.differences, self.shortener)
        self.contrasts.run()
        find_sure_words(self.findings, self.texts.rules, self.contrasts.surplus_negations != 0)
        return self.findings.tidy()

    def judged_pairs(self, size_t left, size_t right):
        """Return the pairs of nodes behind the changes, with the sides in their canonical order."""
        self.start(left, right)
        self.align()
        return [(pair.left, pair.right) for pair in self.matcher.pairs]

    cdef int note_changes(self) except -1 nogil:
        cdef int32_t change, side, at, kind
        cdef size_t count_at
        self._noted.push_back(self.findings.changes.size())
        for change in range(<int32_t>self.findings.changes.size()):
            kind = self.findings.changes[change].kind
            if self.mirrored and kind in (ADDED, REMOVED):
                kind = REMOVED if kind == ADDED else ADDED
            self._noted.push_back(kind)
            self._noted.push_back(self.findings.changes[change].likely != 0)
            self._noted.push_back(self.findings.changes[change].sure != 0)
            self._noted.push_back(self.findings.changes[change].loss)
            for side in range(2):
                count_at = self._noted.size()
                self._noted.push_back(0)
                for at in range(self.findings.texts[side ^ self.mirrored].size):
                    if self.findings.links[side ^ self.mirrored][at].owner == change:
                        self._noted.push_back(at)
                        self._noted[count_at] += 1
        return 0

    cdef list take_changes(self):
        """Return a list of Changes for each pair that was noted."""
        cdef const int32_t* cursor = self._noted.data()
        cdef const int32_t* end = cursor + self._noted.size()
        cdef int32_t count
        pairs = []
        while cursor < end:
            changes, count = [], cursor[0]
            cursor += 1
            for _ in range(count):
                kind, likely, sure, loss = KINDS[cursor[0]], cursor[1] != 0, cursor[2] != 0, cursor[3] / 100.0
                cursor += 4
                left = take_positions(&cursor)
                right = take_positions(&cursor)
                if left or right:
                    changes.append(tuple.__new__(Change, (kind, likely, sure, left, right, loss)))  # runs no Python
            pairs.append(changes)
        self._noted.clear()
        return pairs

    def alignment(self, size_t left, size_t right):
        """Match all the words, as users see them: the equal facts are not taken out."""
        cdef const Text* sides[2]
        cdef size_t at
        with nogil:
            self._choose(left, right, sides)
            self.likeness.fill(sides[0], sides[1])
            self.matcher.build_trees()
            self.matcher.match_roles()
            self.differences.run()
        cdef vector[NodePair] pairs = self.matcher.pairs
        links = word_links(self.differences)
        if self.mirrored:
            links = {(right, left) for left, right in links}
            for at in range(pairs.size()):
                pairs[at].left, pairs[at].right = pairs[at].right, pairs[at].left
        return Alignment(
            links=tuple(sorted(links)),
            left_vectors=self.matcher.node_vectors(self.mirrored),
            right_vectors=self.matcher.node_vectors(not self.mirrored),
            score=self.matcher.result.score,
            lower_bound=self.matcher.result.lower_bound,
            iterations=self.matcher.result.iterations,
            packed_pairs=(<const char*>pairs.data())[: pairs.size() * sizeof(NodePair)] if pairs.size() else b"",
        )
