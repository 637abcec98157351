"""Reads off an alignment what was negated, swapped, replaced, added and removed."""

cimport cython

from treematch._base.release cimport release
from treematch.alignment._likeness cimport EQUAL, RESPELLED, WordPair, word_pair
from treematch.alignment._swaps cimport DISPLACES, INVERTED, MIRRORED, RECAST, SWAPPED, TRADED
from treematch.analysis cimport *
from treematch.parsing.label_ids cimport *


cdef inline bint can_contrast(const Word* word) noexcept nogil:
    """Function words of these kinds change the meaning when one stands for another."""
    return word.word_class in (PRONOUN, MODAL, QUANTIFIER, QUESTION) or word.tag in (ADP, SCONJ, CCONJ)


cdef inline bint is_core_argument(const Word* word) noexcept nogil:
    return word.flags & NOMINAL != 0 and word.slots[0].role in (AGENT, PATIENT)


cdef inline bint opens_clause(const Word* word) noexcept nogil:
    return word.arc in (ADVCL, ACL, ACL_RELCL, PARATAXIS) or (word.arc == CONJ and word.tag == VERB) or (
        word.arc == CONJ and word.flags & HAS_SUBJECT)


@cython.final
cdef class Differences:
    def __cinit__(self, TreeMatcher matcher not None, thresholds):
        self.matcher = matcher
        self.likeness = matcher.likeness
        self.texts = self.likeness.texts
        self.thresholds = matcher.thresholds
        self.swaps = Swaps(thresholds)

    def __dealloc__(self):
        release(self.owners, self.alignment, self.coverage, self.detached)

    cdef int run(self) except -1 nogil:
        cdef int side
        self.changes.clear()
        for side in range(2):
            self.alignment[side] = self.matcher.links[side]
            self.owners[side].assign(self.texts[side].size, -1)
        for side in range(2):
            self._find_coverage(side)
        for side in range(2):
            self._find_detached(side)
        self._align_leftovers()
        for side in range(2):
            self.swaps.texts[side] = self.texts[side]
            self.swaps.alignment[side] = self.alignment[side].data()
            self.swaps.coverage[side] = self.coverage[side].data()
        self.swaps.run()
        self._note_negations()
        self._note_roles()
        self._note_replacements()
        for side in range(2):
            self._note_additions(side)
        return 0

    cdef void _unalign(self, int side, int32_t word) noexcept nogil:
        if self.alignment[side][word] >= 0:
            self.alignment[1 - side][self.alignment[side][word]] = -1
            self.alignment[side][word] = -1

    cdef int _find_coverage(self, int side) except -1 nogil:
        cdef const Word* words = self.texts[side].words
        cdef const Word* others = self.texts[1 - side].words
        cdef int32_t at, partner, nearest
        cdef const WordPair* pair
        self.coverage[side].assign(self.texts[side].size, 0)
        for at in range(self.texts[side].size):
            partner, nearest = self.alignment[side][at], self.likeness.nearest[side][at]
            if partner >= 0:
                self.coverage[side][at] = word_pair(self.likeness, side, at, partner).sameness
                if not self._is_covered(side, at) and (words[at].flags ^ others[partner].flags) & (CONTENT | NEGATOR):
                    if not words[at].flags & others[partner].flags & NOMINAL:
                        self._unalign(side, at)
            # One word can answer several: "40" and "forty", "U.N." and "United Nations".
            pair = word_pair(self.likeness, side, at, nearest)
            if pair.relation in (SYNONYM, DERIVED, EQUAL, RESPELLED) and (
                pair.relation == RESPELLED or words[at].flags & CONTINUES
                or words[at].phrase >= 0 or others[nearest].phrase >= 0
            ):
                self.coverage[side][at] = max(self.coverage[side][at], pair.sameness)
        return 0

    cdef int _find_detached(self, int side) except -1 nogil:
        cdef const Word* words = self.texts[side].words
        cdef int32_t at, above, size = self.texts[side].size
        # Per word: the content words under it that the other side lacks, less three for each that it has.
        self._counts.assign(size, 0)
        self.detached[side].assign(size, False)
        for at in range(size):
            if not words[at].flags & CONTENT:
                continue
            above = at
            while above >= 0:
                self._counts[above] += -3 if self._is_covered(side, at) else 1
                above = words[above].head
        for at in range(size):
            above = at
            while above >= 0 and not (
                opens_clause(&words[above]) and self._counts[above] >= 2 and not self._is_covered(side, above)
            ):
                above = words[above].head
            if above >= 0:
                self.detached[side][at] = True
                if not self._is_covered(side, at):
                    self._unalign(side, at)
        return 0

    cdef inline bint _is_covered(self, int side, int32_t word) noexcept nogil:
        return self.coverage[side][word] >= self.thresholds.alike

    cdef inline bint _is_loose(self, int side, int32_t word) noexcept nogil:
        return self.alignment[side][word] < 0 and not self._is_covered(side, word) and not self.detached[side][word]

    cdef int _closeness(self, int32_t left, int32_t right) noexcept nogil:
        """Count the signs that two loose words stand in the same place."""
        cdef const Word* one = &self.texts[0].words[left]
        cdef const Word* other = &self.texts[1].words[right]
        cdef bint same_head = (
            self.alignment[0][one.head] == other.head if one.head >= 0 and other.head >= 0 else one.head == other.head
        )
        cdef const WordPair* pair = word_pair(self.likeness, 0, left, right)
        if not one.flags & other.flags & CONTENT:
            if can_contrast(one) and can_contrast(other) and (one.tag == other.tag or pair.relation == ANTONYM):
                return 2 * same_head + (pair.relation in (ANTONYM, RIVAL))
            return 0
        if (one.flags ^ other.flags) & NUMBER:
            return 0
        return (
            (same_head and (one.slots[0].role == other.slots[0].role or one.tag == other.tag)) * 2
            + (one.flags & other.flags & NUMBER != 0) * 2
            + (one.flags & other.flags & NAME != 0)
            + (one.tag == other.tag and one.slots[0].role == other.slots[0].role)
            + (pair.relation == ANTONYM) * 2
            + (pair.relation == RIVAL or pair.sameness > self.thresholds.near)
            + (pair.sameness > self.thresholds.close)
            + (self.alignment[0][left - 1] == right - 1 if left and right else left == right)
            + (self.alignment[0][left + 1] == right + 1
               if left + 1 < self.texts[0].size and right + 1 < self.texts[1].size else False)
        )

    cdef void _align_leftovers(self) noexcept nogil:
        cdef int32_t least, left, right
        for least in range(4, 1, -1):
            for left in range(self.texts[0].size):
                if not self._is_loose(0, left):
                    continue
                for right in range(self.texts[1].size):
                    if self._is_loose(1, right) and self._closeness(left, right) >= least:
                        self.alignment[0][left], self.alignment[1][right] = right, left
                        self.coverage[0][left] = word_pair(self.likeness, 0, left, right).sameness
                        self.coverage[1][right] = self.coverage[0][left]
                        break

    cdef int32_t _add(self, Kind kind, bint likely) except -1 nogil:
        self.changes.push_back(Change(kind, likely, False, 0))
        return self.changes.size() - 1

    cdef bint _is_answered(self, int side, int32_t negator) noexcept nogil:
        """Tell whether the other side denies the same thing, or its head or a dependent."""
        cdef const Word* others = self.texts[1 - side].words
        cdef int32_t partner = self.alignment[side][self.texts[side].words[negator].target], at, target
        for at in range(self.texts[1 - side].size):
            if others[at].flags & NEGATOR:
                target = others[at].target
                if partner < 0 or partner == target or self.alignment[1 - side][target] < 0:
                    return True
                if (others[partner].head == target and not opens_clause(&others[partner])) or (
                        others[target].head == partner and not opens_clause(&others[target])):
                    return True
        return False

    cdef int32_t _antonym_near(self, int side, int32_t word) noexcept nogil:
        cdef int32_t at, partner
        for at in range(self.texts[side].size):
            partner = self.alignment[side][at]
            if partner >= 0 and (at == word or self.texts[side].words[at].head == word):
                if word_pair(self.likeness, side, at, partner).relation == ANTONYM or (
                        self.texts[1 - side].words[partner].word_class == REFUSAL and not self._is_covered(side, at)):
                    return at
        return -1

    cdef int _note_negations(self) except -1 nogil:
        cdef int32_t side, at, change = -1, antonym
        cdef int unanswered[2]
        cdef const Word* word
        self.cancelled_negations = 0
        for side in range(2):
            unanswered[side] = 0
            for at in range(self.texts[side].size):
                word = &self.texts[side].words[at]
                if not word.flags & NEGATOR or self.detached[side][word.target]:
                    continue
                if self._is_answered(side, at):
                    self.coverage[side][at] = 1
                    continue
                antonym = self._antonym_near(side, word.target)
                if antonym >= 0:  # "not open" against "closed"
                    self.cancelled_negations += 1
                    self.owners[side][at] = self.owners[side][antonym] = self._add(NEGATION_CHANGED, False)
                    self.owners[1 - side][self.alignment[side][antonym]] = self.owners[side][at]
                    self.coverage[side][antonym] = self.thresholds.sure
                    self.coverage[1 - side][self.alignment[side][antonym]] = self.thresholds.sure
                    continue
                unanswered[side] += 1
                if change < 0:
                    change = self._add(NEGATION_CHANGED, True)
                self.owners[side][at] = change
        self.moved_negations = min(unanswered[0], unanswered[1])
        self.unanswered_negations = unanswered[0] + unanswered[1] - 2 * self.moved_negations
        return 0

    cdef int _note_roles(self) except -1 nogil:
        """Name the words with the strongest sign of a swap; weaker signs count only where there is none."""
        cdef int signs[4]
        cdef int32_t rank, side, at, partner, governor, change = -1
        cdef const Word* words
        signs[:] = [SWAPPED | INVERTED, TRADED | MIRRORED, DISPLACES, RECAST]
        for rank in range(4):
            for side in range(2):
                words = self.texts[side].words
                for at in range(self.texts[side].size):
                    partner = self.alignment[side][at]
                    if not self.swaps.shifts[side][at] & signs[rank] or self.owners[side][at] >= 0:
                        continue
                    if signs[rank] == RECAST and not is_core_argument(&words[at]):
                        continue
                    if change < 0:
                        governor = words[at].slots[0].governor
                        change = self._add(
                            ROLES_CHANGED, rank == 0 and (governor < 0 or words[governor].word_class != MUTUAL)
                        )
                    self.owners[side][at] = self.owners[1 - side][partner] = change
                    governor = words[at].slots[0].governor
                    if self.swaps.shifts[side][at] & INVERTED:
                        self.owners[side][governor] = self.owners[1 - side][self.alignment[side][governor]] = change
            if change >= 0:
                break
        return 0

    cdef int _note_replacements(self) except -1 nogil:
        cdef int32_t left, right, side, at, step, change, previous
        cdef const Word* one
        cdef const Word* other
        cdef const Word* words
        cdef const WordPair* pair
        cdef Kind kind
        for left in range(self.texts[0].size):
            right = self.alignment[0][left]
            if right < 0 or self.owners[0][left] >= 0 or self.owners[1][right] >= 0:
                continue
            one, other = &self.texts[0].words[left], &self.texts[1].words[right]
            pair = word_pair(self.likeness, 0, left, right)
            if max(self.coverage[0][left], self.coverage[1][right]) >= self.thresholds.same:
                continue
            if not ((one.flags | other.flags) & CONTENT or (can_contrast(one) and can_contrast(other))):
                continue
            kind = REPLACED
            if one.flags & other.flags & NUMBER:
                kind = NUMBER_CHANGED
            elif one.flags & other.flags & NOMINAL and (one.flags | other.flags) & NAME:
                kind = NAME_CHANGED
            elif one.flags & other.flags & NAME:
                kind = NAME_CHANGED
            previous = self.owners[0][left - 1] if left and right and self.alignment[0][left - 1] == right - 1 else -1
            change = previous if previous >= 0 and self.changes[previous].kind == kind else self._add(kind, False)
            self.changes[change].likely |= pair.relation == ANTONYM or (
                max(self.coverage[0][left], self.coverage[1][right]) < self.thresholds.alike
                and (one.flags & other.flags & CONTENT != 0 or pair.relation == RIVAL))
            self.owners[0][left] = self.owners[1][right] = change

        # The rest of a changed name or number belongs to the change.
        for side in range(2):
            words = self.texts[side].words
            for step in range(1, -2, -2):  # forwards, then backwards
                at = 1 if step > 0 else self.texts[side].size - 2
                while 0 <= at < self.texts[side].size:
                    change = self.owners[side][at - step]
                    if change >= 0 and self.owners[side][at] < 0 and self._is_loose(side, at):
                        if self.changes[change].kind in (NUMBER_CHANGED, NAME_CHANGED, REPLACED) and (
                            words[at].flags & words[at - step].flags & (NAME | NUMBER)
                            or words[at].phrase == words[at - step].phrase >= 0
                        ):
                            self.owners[side][at] = change
                    at += step
        return 0

    cdef int _note_additions(self, int side) except -1 nogil:
        cdef const Word* words = self.texts[side].words
        cdef int32_t start = 0, end, first, last, at, change, size = self.texts[side].size
        cdef float weight
        cdef bint telling
        while start < size:
            end, weight, telling, first, last = start, 0, False, -1, -1
            while end < size and self.owners[side][end] < 0 and (
                self.detached[side][end] or (self.alignment[side][end] < 0 and not self._is_covered(side, end))
                or not words[end].flags & (CONTENT | NOMINAL) and first >= 0
            ):
                if words[end].tag != PUNCT and (self.detached[side][end] or self.alignment[side][end] < 0):
                    first = end if first < 0 else first
                    if words[end].flags & (CONTENT | NOMINAL | NEGATOR) or last < 0 or words[end].head < end:
                        last = end
                    if not words[end].flags & LEAD_IN:
                        weight += words[end].weight
                    telling |= words[end].flags & CONTENT != 0 or words[end].word_class in (MODAL, QUANTIFIER, ONLY)
                end += 1
            if telling:
                change = self._add(ADDED if side else REMOVED, weight >= self.thresholds.weighty)
                for at in range(first, last + 1):
                    self.owners[side][at] = change
            start = end + 1
        return 0
