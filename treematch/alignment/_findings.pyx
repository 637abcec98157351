"""Holds a pair's changes while the sure ones are picked out."""

cimport cython
from libc.stdlib cimport abs

from treematch._base.release cimport release
from treematch.alignment._likeness cimport best_sameness, word_pair
from treematch.alignment._swaps cimport INVERTED, MIRRORED, SWAPPED, TRADED
from treematch.analysis cimport *
from treematch.parsing.label_ids cimport *


cdef inline bint can_qualify(const Word* word) noexcept nogil:
    """Tell whether a word is of a kind that could say what a marker does."""
    return word.flags & (CONTENT | NEGATOR) or word.word_class in (MODAL, QUANTIFIER, ONLY) or word.tag in (VERB, SCONJ)


@cython.final
cdef class Findings:
    def __cinit__(self, thresholds):
        self.thresholds = thresholds

    def __dealloc__(self):
        release(self.links)

    cdef int take(self, Differences found, Shortener shortener) except -1 nogil:
        cdef int32_t side, at, place, partner
        cdef Link* link
        self.changes = found.changes
        for side in range(2):
            self.texts[side] = shortener.given[side]
            self.links[side].assign(self.texts[side].size, Link(-1, -1, 1, 1, UNRELATED, 0, False, False))
            for at in range(self.texts[side].size):
                link, place = &self.links[side][at], shortener.places[side][at]
                if place < 0:
                    continue
                link.owner, link.coverage = found.owners[side][place], found.coverage[side][place]
                link.best, link.shifts = best_sameness(found.likeness, side, place), found.swaps.shifts[side][place]
                link.is_detached = found.detached[side][place]
                partner = found.alignment[side][place]
                if partner >= 0:
                    link.partner = shortener.sources[1 - side][partner]
                    link.relation = word_pair(found.likeness, side, place, partner).relation
        return 0

    cdef int32_t add(self, int kind, bint sure) except -1 nogil:
        self.changes.push_back(Change(kind, sure, sure, 0))
        return self.changes.size() - 1

    cdef void claim(self, int32_t change, int side, int32_t first, int32_t last) noexcept nogil:
        """Give words to a change, unless it is doubtful and theirs is sure."""
        cdef int32_t at, owner
        for at in range(first, last + 1):
            owner = self.links[side][at].owner
            if owner < 0 or self.changes[change].sure or not self.changes[owner].sure:
                self.links[side][at].owner = change

    cdef bint correspond(self, int32_t left, int32_t right) noexcept nogil:
        """Tell whether two words are aligned and say much the same."""
        cdef const Link* link = &self.links[0][left]
        cdef const Link* back = &self.links[1][right]
        return (
            (link.partner == right and link.coverage >= self.thresholds.close)
            or (back.partner == left and back.coverage >= self.thresholds.close)
        )

    cdef bint has_swap(self) noexcept nogil:
        cdef int32_t at
        for at in range(self.texts[0].size):
            if self.links[0][at].shifts & (SWAPPED | INVERTED | MIRRORED | TRADED):
                return True
        return False

    cdef bint is_quiet(self, int side, int32_t word) noexcept nogil:
        """Tell whether nothing near a word is there that the other side lacks, and that could qualify it."""
        cdef const Word* words = self.texts[side].words
        cdef const Link* link
        cdef int32_t at, head = words[word].head
        for at in range(self.texts[side].size):
            link = &self.links[side][at]
            if at == word or link.is_answered or link.coverage >= self.thresholds.alike or not can_qualify(&words[at]):
                continue
            if link.partner >= 0 and (link.coverage >= self.thresholds.near or words[at].flags & NOMINAL):
                continue
            if abs(at - word) <= 2 or at == head or words[at].head == word or (
                head >= 0 and (words[at].head == head or words[head].head == at)
            ):
                return False
        return True

    cdef int tidy(self) except -1 nogil:
        """Mend the changes that lost words to surer ones. A replacement with one side left is an addition."""
        cdef int32_t change, side, at
        cdef bint telling[2]
        cdef bint has_words[2]
        cdef Change* own
        for change in range(<int32_t>self.changes.size()):
            own = &self.changes[change]
            if own.sure or own.kind not in (NUMBER_CHANGED, NAME_CHANGED, REPLACED, REMOVED, ADDED):
                continue
            for side in range(2):
                telling[side] = has_words[side] = False
                for at in range(self.texts[side].size):
                    if self.links[side][at].owner == change:
                        has_words[side] = True
                        telling[side] |= can_qualify(&self.texts[side].words[at])
            if has_words[0] != has_words[1]:
                side = has_words[1]
                own.kind = ADDED if side else REMOVED
                for at in range(0 if telling[side] else self.texts[side].size):
                    if self.links[side][at].owner == change:
                        self.links[side][at].owner = -1
        return 0

    cdef unsigned sure_kinds(self) noexcept nogil:
        """Return a bit for each kind of sure change."""
        cdef unsigned kinds = 0
        cdef size_t at
        for at in range(self.changes.size()):
            kinds |= <unsigned>(self.changes[at].sure != 0) << self.changes[at].kind
        return kinds
