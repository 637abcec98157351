"""Finds shared words that changed roles: by the parse, and by word order in case the parse is wrong."""

cimport cython
from libc.stdint cimport uint64_t

from treematch._base.release cimport release
from treematch.analysis cimport *
from treematch.parsing.label_ids cimport *

cdef enum Fit:
    NO_FIT, SAME_GOVERNOR, SAME_SLOT


cdef inline bint names_a_thing(const Word* predicate) noexcept nogil:
    return predicate.tag in (NOUN, PROPN, NUM, PRON) and predicate.marker < 0


cdef inline bint is_equated(const Text* text, int32_t word) noexcept nogil:
    """Tell whether a word is the subject of "is" and a noun, with which it may change places."""
    return text.words[word].arc == NSUBJ and names_a_thing(&text.words[text.words[word].head])


@cython.final
cdef class Swaps:
    def __cinit__(self, thresholds):
        self.thresholds = thresholds

    def __dealloc__(self):
        release(self.shifts)

    cdef int run(self) except -1 nogil:
        cdef int side
        for side in range(2):
            self.shifts[side].assign(self.texts[side].size, 0)
            self._compare_slots(side)
        self._find_mirrors()
        self._find_trades()
        self._find_exchanged_markers()
        return 0

    cdef inline bint _is_shared(self, int side, int32_t word) noexcept nogil:
        return (
            self.texts[side].words[word].flags & (CONTENT | NOMINAL)
            and self.alignment[side][word] >= 0 and self.coverage[side][word] >= self.thresholds.alike
        )

    cdef inline bint _is_nominal(self, int side, int32_t word) noexcept nogil:
        """Of a shared word. One parse of the two is often wrong, so either may say so."""
        cdef int32_t partner = self.alignment[side][word]
        return (self.texts[side].words[word].flags | self.texts[1 - side].words[partner].flags) & NOMINAL != 0

    cdef inline bint _corresponds(self, int side, int32_t own, int32_t other) noexcept nogil:
        cdef const Word* words = self.texts[side].words
        cdef const Word* others = self.texts[1 - side].words
        cdef int32_t partner = self.alignment[side][own], back = self.alignment[1 - side][other]
        if partner < 0 and back < 0:
            return words[own].tag == others[other].tag
        return (
            (partner >= 0 and others[partner].cluster == others[other].cluster)
            or (back >= 0 and words[back].cluster == words[own].cluster)
        )

    cdef int _fit(self, int side, int32_t own, int32_t other) noexcept nogil:
        """Tell whether the other side's word is in the slot that this one has."""
        cdef const Slot* slots = self.texts[side].words[own].slots
        cdef const Slot* others = self.texts[1 - side].words[other].slots
        cdef int first, second, fit = NO_FIT
        for first in range(2):
            for second in range(2):
                if slots[first].governor >= 0 and others[second].governor >= 0:
                    if self._corresponds(side, slots[first].governor, others[second].governor):
                        fit = max(
                            fit, <int>SAME_SLOT if slots[first].role == others[second].role else <int>SAME_GOVERNOR
                        )
        return fit

    cdef void _compare_slots(self, int side) noexcept nogil:
        cdef const Text* text = self.texts[side]
        cdef const Word* others = self.texts[1 - side].words
        cdef const int32_t* alignment = self.alignment[side]
        cdef uint8_t* shifts = self.shifts[side].data()
        cdef int32_t at, rival, governor
        cdef const Slot* turned
        cdef int fit
        for at in range(text.size):
            if not self._is_shared(side, at):
                continue
            governor = text.words[at].slots[0].governor
            fit = self._fit(side, at, alignment[at])
            if fit == SAME_SLOT or (governor < 0 and others[alignment[at]].slots[0].governor < 0):
                shifts[at] = STAYED
                continue
            shifts[at] = RECAST if fit == SAME_GOVERNOR else MOVED
            if governor >= 0 and self._is_shared(side, governor):
                turned = &others[alignment[governor]].slots[0]
                if turned.governor >= 0 and turned.role == text.words[at].slots[0].role:
                    if self._corresponds(side, at, turned.governor) and not is_equated(text, at):
                        shifts[at] |= INVERTED
        for at in range(text.size):
            if not shifts[at] & (RECAST | MOVED):
                continue
            for rival in range(text.size):
                if text.words[rival].cluster == text.words[at].cluster or not shifts[rival] & (RECAST | MOVED):
                    continue
                if self._is_nominal(side, at) != self._is_nominal(side, rival):
                    continue
                if self._fit(side, rival, alignment[at]) == SAME_SLOT:
                    shifts[at] |= DISPLACES
                    if self._fit(side, at, alignment[rival]) == SAME_SLOT:
                        shifts[at] |= SWAPPED

    cdef void _find_mirrors(self) noexcept nogil:
        cdef const Text* text = self.texts[0]
        cdef const Word* pivot
        cdef int32_t at, partner, before, after, word, reach = self.thresholds.farthest_swap
        cdef float weight
        self.around_verb = self.around_passive = self.around_preposition = self.around_conjunction = 0
        for at in range(text.size):
            pivot, partner = &text.words[at], self.alignment[0][at]
            if partner < 0 or (pivot.tag not in (VERB, AUX, ADP, CCONJ, SCONJ) and pivot.arc not in (CASE, ROOT)):
                continue
            before = after = -1
            for word in range(max(0, at - reach), min(text.size, at + reach)):
                if self._is_shared(0, word) and self._is_nominal(0, word):
                    if word < at and self.alignment[0][word] > partner:
                        before = word
                    elif word > at and self.alignment[0][word] < partner and after < 0:
                        after = word
            if before < 0 or after < 0:
                continue
            if pivot.arc == COP and pivot.head >= 0 and names_a_thing(&text.words[pivot.head]):
                continue
            weight = min(text.words[before].weight, text.words[after].weight) + self.thresholds.least_swap
            word = pivot.head if pivot.tag == AUX and pivot.head >= 0 else at
            if pivot.word_class in (AND, MUTUAL) or pivot.tag == CCONJ:
                self.around_conjunction = max(self.around_conjunction, weight)
            elif (
                self.alignment[0][word] >= 0
                and (text.words[word].flags ^ self.texts[1].words[self.alignment[0][word]].flags) & PASSIVE
            ):
                self.around_passive = max(self.around_passive, weight)
            else:
                if pivot.tag in (VERB, AUX):
                    self.around_verb = max(self.around_verb, weight)
                else:
                    self.around_preposition = max(self.around_preposition, weight)
                self.shifts[0][before] |= MIRRORED
                self.shifts[0][after] |= MIRRORED

    cdef int32_t _landmark(self, int side, int32_t word, int step) noexcept nogil:
        """Return the nearest word, past articles and the word's own phrase, that says where it stands."""
        cdef const Text* text = self.texts[side]
        cdef const Word* words = text.words
        cdef int32_t at = word + step
        while 0 <= at < text.size and (
            words[at].tag == DET
            or (words[at].flags & CONTENT and (words[at].head == word or words[word].head == at)
                and (words[at].arc in (COMPOUND, FLAT, AMOD) or words[word].arc in (COMPOUND, FLAT)))
        ):
            at += step
        return at if 0 <= at < text.size else -1

    cdef int _kept_landmarks(self, int32_t left, int32_t right) noexcept nogil:
        """Count on how many of their two sides a word of each text have the same landmark, or both none."""
        cdef const Word* words = self.texts[0].words
        cdef const Word* others = self.texts[1].words
        cdef int32_t step, own, other, kept = 0
        for step in range(-1, 2, 2):
            own, other = self._landmark(0, left, step), self._landmark(1, right, step)
            if own < 0 or other < 0:
                kept += (own < 0 or words[own].tag == PUNCT) and (other < 0 or others[other].tag == PUNCT)
            else:
                kept += words[own].concept == others[other].concept
        return kept

    cdef void _find_trades(self) noexcept nogil:
        cdef const Text* text = self.texts[0]
        cdef const int32_t* alignment = self.alignment[0]
        cdef int32_t first, second, reach = self.thresholds.farthest_swap
        for first in range(text.size):
            if not self._is_shared(0, first):
                continue
            for second in range(first + 2, min(text.size, first + reach)):
                if alignment[second] > alignment[first] or not self._is_shared(0, second):
                    continue
                if self._is_nominal(0, first) != self._is_nominal(0, second):
                    continue
                if text.words[first].cluster == text.words[second].cluster:
                    continue
                if self._kept_landmarks(first, alignment[second]) + self._kept_landmarks(second, alignment[first]) >= 3:
                    self.shifts[0][first] |= TRADED
                    self.shifts[0][second] |= TRADED

    cdef void _find_exchanged_markers(self) noexcept nogil:
        """Find "from A to B" against "to A from B", wherever the parser hung the two phrases."""
        cdef const Word* words = self.texts[0].words
        cdef const Word* others = self.texts[1].words
        cdef int32_t first, second
        cdef uint64_t own, new
        for first in range(self.texts[0].size):
            if not self._is_shared(0, first):
                continue
            own, new = marker_of(words, first), marker_of(others, self.alignment[0][first])
            if not own or not new or own == new:
                continue
            for second in range(first + 1, self.texts[0].size):
                if self._is_shared(0, second) and marker_of(words, second) == new:
                    if marker_of(others, self.alignment[0][second]) == own:
                        self.shifts[0][first] |= SWAPPED
                        self.shifts[0][second] |= SWAPPED


cdef inline uint64_t marker_of(const Word* words, int32_t word) noexcept nogil:
    return words[words[word].marker].concept if words[word].marker >= 0 else 0
