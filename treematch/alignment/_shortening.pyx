"""Takes out of a pair of texts what the rules have settled, so that the model need not know it.

Equal values that are worded differently ("two weeks", "14 days") become one equal word. Such markers ("must", "is
required to") are left out of both texts, and so are greetings and thanks.
"""

cimport cython

from treematch._base.release cimport release
from treematch.analysis cimport CONTENT, MARKER, NOMINAL, NUMBER, SAME, Slot, analyze_text
from treematch.parsing.label_ids cimport AUX_, AUX_PASS, NSUBJ, NSUBJ_PASS


cdef bint are_worded_alike(const Text** texts, const Fact* one, const Fact* other, bint by_concept) noexcept nogil:
    cdef const Word* words = texts[0].words + one.first
    cdef const Word* others = texts[1].words + other.first
    cdef int32_t at
    if one.last - one.first != other.last - other.first:
        return False
    for at in range(one.last - one.first + 1):
        if words[at].form.hash != others[at].form.hash and not (by_concept and words[at].concept == others[at].concept):
            return False
    return True


cdef const Word* telling_word(const Text** texts, const Fact* one, const Fact* other) noexcept nogil:
    """Return the word that is to stand for two equal values: a number, or else a content word, if there is one."""
    cdef const Fact* fact
    cdef int32_t side, at, flag
    cdef int32_t flags[2]
    flags[:] = [NUMBER, CONTENT]
    for flag in flags:
        for side in range(2):
            fact = other if side else one
            for at in range(fact.first, fact.last + 1):
                if texts[side].words[at].flags & flag and at != fact.counted:
                    return &texts[side].words[at]
    return &texts[0].words[one.first]


cdef int depth_of(const Word* words, int32_t word) noexcept nogil:
    cdef int depth = 0
    while words[word].head >= 0:
        word, depth = words[word].head, depth + 1
    return depth


@cython.final
cdef class Shortener:
    def __cinit__(self, AnalyzedTexts analyzed not None):
        self.analyzed = analyzed

    def __dealloc__(self):
        release(self.places, self.sources, self._words, self._heads, self._is_paired)

    cdef int run(self, const Text* left, const Text* right) except -1 nogil:
        cdef int32_t side, at
        cdef const Fact* fact
        self.given[0], self.given[1], self._has_changed = left, right, False
        for side in range(2):
            self._words[side].assign(self.given[side].words, self.given[side].words + self.given[side].size)
            self._is_paired[side].assign(self.given[side].fact_count, False)
            self.places[side].resize(self.given[side].size)
            for at in range(self.given[side].size):
                self.places[side][at] = at
            self.sources[side] = self.places[side]
        self._pair(True)
        self._pair(False)
        for side in range(2):
            for at in range(self.given[side].fact_count):
                fact = &self.given[side].facts[at]
                if self.analyzed.meanings.meanings[fact.meaning].is_courtesy and not self._is_paired[side][at]:
                    self._drop(side, fact)
        self._has_changed = self._has_changed and self._says_something(0) and self._says_something(1)
        for side in range(2):
            if self._has_changed:
                self._close_gaps(side)
                self.texts[side] = &self._shortened[side]
            else:
                self.places[side], self.texts[side] = self.sources[side], self.given[side]
        return 0

    cdef void _pair(self, bint worded_alike) noexcept nogil:
        cdef const Fact* one
        cdef const Fact* other
        cdef const Word* model
        cdef int32_t left, right
        cdef bint is_marker
        for left in range(self.given[0].fact_count):
            one = &self.given[0].facts[left]
            is_marker = self.analyzed.meanings.meanings[one.meaning].form == MARKER
            for right in range(self.given[1].fact_count):
                other = &self.given[1].facts[right]
                if self._is_paired[0][left]:
                    break
                if self._is_paired[1][right] or self.analyzed.meanings.agreement(one, other) != SAME:
                    continue
                if worded_alike:
                    if not are_worded_alike(self.given, one, other, is_marker):
                        continue
                elif not (one.is_whole and other.is_whole) or (one.is_weak and other.is_weak):
                    continue
                elif is_marker:
                    self._drop(0, one)
                    self._drop(1, other)
                elif not (one.is_weak or other.is_weak) or (
                    self.given[0].words[one.target].concept == self.given[1].words[other.target].concept
                ):
                    model = telling_word(self.given, one, other)
                    self._merge(0, one, model)
                    self._merge(1, other, model)
                else:
                    continue
                self._is_paired[0][left] = self._is_paired[1][right] = True

    cdef void _merge(self, int side, const Fact* fact, const Word* model) noexcept nogil:
        cdef Word* words = self._words[side].data()
        cdef int32_t at, top = -1
        for at in range(fact.first, fact.last + 1):
            if at != fact.counted and (top < 0 or depth_of(words, at) < depth_of(words, top)):
                top = at
        if top < 0:
            return
        for at in range(fact.first, fact.last + 1):
            if at != top and at != fact.counted:
                self._remove(side, at, -1)
                self.places[side][at] = top
        cdef Word merged = model[0]
        merged.head, merged.arc = words[top].head, words[top].arc
        words[top] = merged
        self._has_changed = True

    cdef void _drop(self, int side, const Fact* fact) noexcept nogil:
        cdef int32_t at
        if fact.is_whole and not fact.is_weak:
            for at in range(fact.first, fact.last + 1):
                if at != fact.counted:
                    self._remove(side, at, fact.target)

    cdef void _remove(self, int side, int32_t word, int32_t heir) noexcept nogil:
        """Hand a word's dependents to its head; or to `heir`, if that is one of them, which then takes its place."""
        cdef Word* words = self._words[side].data()
        cdef int32_t* places = self.places[side].data()
        cdef int32_t at, size = self.given[side].size
        cdef bint heir_is_passive = False
        places[word], self._has_changed = -1, True
        if heir < 0 or places[heir] != heir or words[heir].head != word:
            heir = -1
            for at in range(size if words[word].head < 0 else 0):
                if places[at] == at and words[at].head == word and (heir < 0 or words[at].weight > words[heir].weight):
                    heir = at
        for at in range(size if heir >= 0 else 0):
            heir_is_passive |= words[at].head == heir and words[at].arc == AUX_PASS
        for at in range(size):
            if places[at] != at or words[at].head != word:
                continue
            words[at].head = heir if heir >= 0 and at != heir else words[word].head
            if at == heir:
                words[at].arc = words[word].arc
            elif heir >= 0 and words[at].arc in (NSUBJ, NSUBJ_PASS):
                words[at].arc = NSUBJ_PASS if heir_is_passive else NSUBJ
            elif heir >= 0 and words[at].arc == AUX_PASS:
                words[at].arc = AUX_

    cdef bint _says_something(self, int side) noexcept nogil:
        cdef int32_t at
        for at in range(self.given[side].size):
            if self.places[side][at] == at and self._words[side][at].flags & (CONTENT | NOMINAL):
                return True
        return False

    cdef int _close_gaps(self, int side) except -1 nogil:
        """Number the words that are left, and analyse them afresh."""
        cdef Word* words = self._words[side].data()
        cdef int32_t* places = self.places[side].data()
        cdef int32_t at, last, size = 0
        cdef Word* word
        self._heads[side].assign(self.given[side].size, -1)
        cdef int32_t* numbers = self._heads[side].data()
        for at in range(self.given[side].size):
            if places[at] == at:
                numbers[at], words[size], self.sources[side][size] = size, words[at], at
                size += 1
        for at in range(self.given[side].size):
            places[at] = numbers[places[at]] if places[at] >= 0 else -1
        for at in range(size):
            word = &words[at]
            word.head = places[word.head] if word.head >= 0 else -1
            word.flags = word.word_class = 0
            word.phrase = word.marker = word.target = -1
            word.slots[0] = word.slots[1] = Slot(0, -1)
            last = at + word.pieces - 1
            if last >= size or self.sources[side][last] - self.sources[side][at] != last - at:
                word.tail, word.pieces = word.form.hash, 1
            self._heads[side][at] = word.head + 1
        self._shortened[side] = Text(words, self._heads[side].data(), size, 0, NULL, 0)
        analyze_text(&self._shortened[side], self.analyzed.lexicon, self.analyzed.rules)
        return 0
