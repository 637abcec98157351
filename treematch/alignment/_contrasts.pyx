"""Pairs the facts of two aligned texts, and notes those that contradict each other or are missed."""

cimport cython
from libc.stdlib cimport abs
from libcpp.algorithm cimport stable_sort

from treematch._base.release cimport release
from treematch.alignment._differences cimport Change
from treematch.alignment._findings cimport Link
from treematch.analysis cimport *
from treematch.parsing.label_ids cimport *

cdef enum:
    SAME_TARGET = 2     # signs of one place; each neighbour that corresponds is one more
    EXPLAINED = -2      # in place of the negation that answers another
    FARTHEST_VALUE = 8  # in words, from its bound


cdef bint comes_first(const Candidate& one, const Candidate& other) noexcept nogil:
    return one.priority > other.priority


cdef int32_t content_word(const Text* text, int32_t at, int step) noexcept nogil:
    while 0 <= at < text.size and not text.words[at].flags & (CONTENT | NOMINAL):
        at += step
    return at if 0 <= at < text.size else -1


cdef inline int32_t distance(const Fact* one, const Fact* other) noexcept nogil:
    """A value after its bound is nearer than one as far before it."""
    return 2 * (other.first - one.last) if other.first >= one.last else 2 * (one.first - other.last) + 1


cdef bint opens_clause(const Word* words, int32_t word) noexcept nogil:
    """A complement is part of the clause above it, unless it is reported."""
    if words[word].arc in (CCOMP, XCOMP):
        return words[words[word].head].word_class == REPORTING
    return words[word].arc in (ADVCL, ACL, ACL_RELCL, PARATAXIS, CONJ)


cdef int32_t clause_of(const Word* words, int32_t word) noexcept nogil:
    while words[word].head >= 0 and not opens_clause(words, word):
        word = words[word].head
    return word


cdef bint share_a_word(const Text** texts, const Fact* one, const Fact* other) noexcept nogil:
    """Tell whether two markers have a word in common, and one has a negator that the other lacks."""
    cdef int32_t left, right
    cdef bint shares = False
    cdef unsigned flags = 0, other_flags = 0
    for left in range(one.first, one.last + 1):
        for right in range(other.first, other.last + 1):
            flags |= texts[0].words[left].flags
            other_flags |= texts[1].words[right].flags
            shares |= texts[0].words[left].concept == texts[1].words[right].concept
    return shares and (flags ^ other_flags) & NEGATOR != 0


@cython.final
cdef class Contrasts:
    def __cinit__(self, Findings found not None, MeaningTable table not None):
        self.found, self.table = found, table

    def __dealloc__(self):
        release(self.standings)

    cdef int run(self) except -1 nogil:
        cdef int32_t side, at
        self.word_changes = self.found.changes.size()
        for side in range(2):
            self._locate(side)
        self._pair(False)
        self._link_values()
        self._pair(True)
        self._pair_negations()
        for at in range(self.found.texts[0].fact_count):
            if self.standings[0][at].partner >= 0:
                self._note_pair(at, self.standings[0][at].partner)
        for side in range(2):
            for at in range(self.found.texts[side].fact_count):
                if self._meaning(side, at).negates:
                    self._note_negation(side, at)
                elif self.standings[side][at].partner < 0:
                    self._note_single(side, at)
        self._overrule()
        for side in range(2):
            self._widen(side)
        return 0

    cdef inline const Fact* _fact(self, int side, int32_t at) noexcept nogil:
        return &self.found.texts[side].facts[at]

    cdef inline const Meaning* _meaning(self, int side, int32_t at) noexcept nogil:
        return &self.table.meanings[self.found.texts[side].facts[at].meaning]

    cdef int _locate(self, int side) except -1 nogil:
        cdef const Text* text = self.found.texts[side]
        cdef const Fact* fact
        cdef int32_t at, other, value, nearest
        self.standings[side].clear()
        for at in range(text.fact_count):
            fact, value, nearest = &text.facts[at], -1, 2 * FARTHEST_VALUE
            for other in range(text.fact_count if self._meaning(side, at).is_about_value else 0):
                if self._meaning(side, other).form != MARKER and not text.facts[other].is_weak:
                    if distance(fact, &text.facts[other]) < nearest:
                        value, nearest = other, distance(fact, &text.facts[other])
            self.standings[side].push_back(Standing(
                fact.target if value < 0 else text.facts[value].first,
                content_word(text, fact.first - 1, -1), content_word(text, fact.last + 1, 1),
                value, -1, 0, SEPARATE, -1,
            ))
        return 0

    cdef int _place(self, int32_t left, int32_t right) noexcept nogil:
        """Count the signs that two facts stand in the same place."""
        cdef const Standing* one = &self.standings[0][left]
        cdef const Standing* other = &self.standings[1][right]
        return (
            SAME_TARGET * self.found.correspond(one.target, other.target)
            + self._are_neighbours_alike(one.before, other.before) + self._are_neighbours_alike(one.after, other.after)
        )

    cdef inline bint _are_neighbours_alike(self, int32_t left, int32_t right) noexcept nogil:
        """They are if they are aligned, whatever they say, or if both facts are at an end of their texts."""
        return self.found.links[0][left].partner == right if min(left, right) >= 0 else left == right

    cdef int _agreement(self, int32_t left, int32_t right) noexcept nogil:
        """A range may be put as its two ends."""
        cdef int32_t side, at, ends, agreement = self.table.agreement(self._fact(0, left), self._fact(1, right))
        cdef const Fact* whole
        for side in range(2 if agreement == CLASH else 0):
            whole, ends = self._fact(side, right if side else left), 0
            if is_end_of(self._fact(1 - side, left if side else right), whole):
                for at in range(self.found.texts[1 - side].fact_count):
                    ends += is_end_of(self._fact(1 - side, at), whole)
                if ends > 1:
                    return ALIKE
        return agreement

    cdef bint _has_equal(self, int side, int32_t at) noexcept nogil:
        cdef int32_t other
        for other in range(self.found.texts[1 - side].fact_count):
            if self.table.agreement(self._fact(side, at), self._fact(1 - side, other)) == SAME:
                return True
        return False

    cdef int _pair(self, bint markers) except -1 nogil:
        """Pair the values, or the markers. Two that agree go first, unless two that do not are far better placed."""
        cdef int32_t left, right, agreement, place, least, side, word, stated
        cdef const Fact* fact
        cdef const Fact* rival
        cdef Candidate candidate
        cdef Standing* one
        cdef Standing* other
        self._candidates.clear()
        for left in range(self.found.texts[0].fact_count):
            if (self._meaning(0, left).form == MARKER) != markers:
                continue
            for right in range(self.found.texts[1].fact_count):
                agreement = self._agreement(left, right)
                if agreement == SEPARATE:
                    continue
                place, least = self._place(left, right), 0
                if agreement < ALIKE:
                    least = max(self._meaning(0, left).least_place, self._meaning(1, right).least_place)
                fact, rival = self._fact(0, left), self._fact(1, right)
                if fact.is_weak or rival.is_weak:
                    if not markers and not self.found.correspond(fact.target, rival.target):
                        continue
                    if agreement < ALIKE and fact.is_weak != rival.is_weak:
                        side, stated = (1, right) if fact.is_weak else (0, left)
                        if self._is_repeated(side, stated) and (markers or not self._has_equal(side, stated)):
                            continue
                    least = max(least, 1 + (fact.is_weak and rival.is_weak))
                if place >= least:
                    self._candidates.push_back(Candidate(
                        4 * place + (10 if agreement == SAME else 9 if agreement == ALIKE else 0),
                        left, right, place, agreement,
                    ))
        stable_sort(self._candidates.begin(), self._candidates.end(), &comes_first)
        for candidate in self._candidates:
            one, other = &self.standings[0][candidate.left], &self.standings[1][candidate.right]
            if one.partner < 0 and other.partner < 0:
                one.partner, other.partner = candidate.right, candidate.left
                one.place = other.place = candidate.place
                one.agreement = other.agreement = candidate.agreement
                for side in range(2):
                    fact = self._fact(side, candidate.right if side else candidate.left)
                    for word in range(fact.first, fact.first if fact.is_weak else fact.last + 1):
                        self.found.links[side][word].is_answered = True
        return 0

    cdef void _link_values(self) noexcept nogil:
        """Align paired values, so that the markers about them can be paired."""
        cdef int32_t side, at, partner
        cdef Link* link
        for side in range(2):
            for at in range(self.found.texts[side].fact_count):
                partner = self.standings[side][at].partner
                if partner >= 0 and not self._fact(side, at).is_weak:
                    link = &self.found.links[side][self._fact(side, at).first]
                    if self.standings[side][at].agreement == ALIKE and link.owner >= 0:
                        if self.found.changes[link.owner].kind == NUMBER_CHANGED:
                            continue  # in "11 May" and "110 May" only the months agree
                    link.partner, link.coverage, link.relation = self._fact(1 - side, partner).first, 1, UNRELATED

    cdef int _pair_negations(self) except -1 nogil:
        cdef int32_t side, left, right, place
        cdef const Fact* fact
        cdef Candidate candidate
        self._candidates.clear()
        for left in range(self.found.texts[0].fact_count):
            for right in range(self.found.texts[1].fact_count if self._meaning(0, left).negates else 0):
                if self._meaning(1, right).negates and not self._has_moved(left, right):
                    place = self._place(left, right)
                    self._candidates.push_back(Candidate(place, left, right, place, SAME))
        stable_sort(self._candidates.begin(), self._candidates.end(), &comes_first)
        for candidate in self._candidates:
            if self.standings[0][candidate.left].negation < 0 and self.standings[1][candidate.right].negation < 0:
                self.standings[0][candidate.left].negation = candidate.right
                self.standings[1][candidate.right].negation = candidate.left
        self.surplus_negations = 0
        for side in range(2):
            for left in range(self.found.texts[side].fact_count):
                fact = self._fact(side, left)
                # One that is implied in an aligned word, such as "unpaid", is left to the comparison of the two words.
                if self._meaning(side, left).negates:
                    if not fact.is_weak or self.found.links[side][fact.first].partner < 0:
                        self.surplus_negations += 1 - 2 * side
        return 0

    cdef inline bint _is_anchored(self, int side, int32_t at) noexcept nogil:
        """Tell whether the other side has the word that a fact is about."""
        cdef const Link* link = &self.found.links[side][self.standings[side][at].target]
        return link.partner >= 0 and link.coverage >= self.found.thresholds.close and not link.is_detached

    cdef bint _is_repeated(self, int side, int32_t at) noexcept nogil:
        """Tell whether the other side has a marker's very words, though the rules read them otherwise there."""
        cdef const Fact* fact = self._fact(side, at)
        cdef const Word* words = self.found.texts[side].words
        cdef int32_t word, partner
        for word in range(fact.first, fact.last + 1):
            partner = self.found.links[side][word].partner
            if partner >= 0 and words[word].lemma.hash == self.found.texts[1 - side].words[partner].lemma.hash:
                if fact.first == fact.last or words[word].flags & CONTENT:
                    return True
        return False

    cdef bint _is_missed(self, int side, int32_t at) noexcept nogil:
        """Tell whether the other side has that word, and nothing beside it that could stand for the fact."""
        return self._is_anchored(side, at) and self.found.is_quiet(
            1 - side, self.found.links[side][self.standings[side][at].target].partner
        )

    cdef inline bint _is_article(self, int side, int32_t at) noexcept nogil:
        return self.found.texts[side].words[self._fact(side, at).last].arc == DET_

    cdef bint _has_moved(self, int32_t left, int32_t right) noexcept nogil:
        """Tell whether two facts are about different words, each of which the other text has in another clause."""
        cdef int32_t side, rival
        cdef bint denies_both = True
        # In "a fridge but no kettle", each noun has its own.
        cdef bint are_articles = self._is_article(0, left) and self._is_article(1, right)
        cdef int32_t targets[2]
        cdef const Word* words
        targets[0], targets[1] = self.standings[0][left].target, self.standings[1][right].target
        if not (self._is_anchored(0, left) and self._is_anchored(1, right)) or self._place(left, right) >= SAME_TARGET:
            return False
        for side in range(2):
            words, rival = self.found.texts[side].words, self.found.links[1 - side][targets[1 - side]].partner
            if not are_articles and clause_of(words, targets[side]) == clause_of(words, rival):
                return False
            # "No one was killed or hurt" denies both, in either order.
            denies_both &= words[rival].arc == CONJ and not words[rival].flags & HAS_SUBJECT and rival > targets[side]
        return not denies_both

    cdef bint _use_spare_negation(self) noexcept nogil:
        """Use up a negation that nothing answers, and tell whether there was one."""
        cdef int32_t side, at
        for side in range(2):
            for at in range(self.found.texts[side].fact_count):
                if self._meaning(side, at).negates and self.standings[side][at].negation == -1:
                    self.standings[side][at].negation = EXPLAINED
                    return True
        return False

    cdef bint _is_cancelled(self, int32_t left, int32_t right) noexcept nogil:
        """Tell whether a negation makes up for a contrast, as in "at most 4" and "do not take more than 4"."""
        if not self.table.complements[self._fact(0, left).meaning, self._fact(1, right).meaning]:
            return False
        if self._meaning(0, left).negates != self._meaning(1, right).negates:
            if max(self.standings[0][left].negation, self.standings[1][right].negation) >= 0:
                return True
            if abs(self.surplus_negations) != 2:  # "do not, unless" has two that undo each other
                return False
            self._use_spare_negation()
        return self._use_spare_negation()

    cdef void _claim(self, int32_t change, int side, int32_t at) noexcept nogil:
        cdef const Fact* fact = self._fact(side, at)
        cdef int32_t value = self.standings[side][at].value
        if value >= 0:
            self._claim(change, side, value)
        if value < 0 or not fact.is_weak:
            self.found.claim(change, side, fact.first, fact.last)

    cdef bint _have_one_governor(self, int32_t left, int32_t right) noexcept nogil:
        cdef int32_t one = self.found.texts[0].words[left].head, other = self.found.texts[1].words[right].head
        return min(one, other) < 0 or self.found.correspond(one, other)

    cdef bint _has_left_subject(self, int side, int32_t at) noexcept nogil:
        """Tell whether a fact stands before a subject, and its partner nowhere near that word."""
        cdef const Standing* own = &self.standings[side][at]
        cdef const Standing* other = &self.standings[1 - side][own.partner]
        if own.after < 0 or self.found.texts[side].words[own.after].arc != NSUBJ:
            return False
        cdef const Link* link = &self.found.links[side][own.after]
        return (
            link.partner >= 0 and link.coverage >= self.found.thresholds.alike
            and self.found.texts[1 - side].words[link.partner].arc == NSUBJ
            and link.partner not in (other.after, other.target)
            and link.partner < self._fact(1 - side, own.partner).first - 1
        )

    cdef bint _counts_something_else(self, int side, int32_t at) noexcept nogil:
        """Tell whether a number has a noun where its partner has a unit, as in "5 drops" and "5 ml"."""
        cdef const Fact* fact = self._fact(side, at)
        cdef int32_t noun = fact.last + 1, partner = self.standings[side][at].partner
        if not self._meaning(side, at).form == self._meaning(1 - side, partner).form == AMOUNT:
            return False
        if fact.is_weak or has_unit(fact) or not has_unit(self._fact(1 - side, partner)):
            return False
        return (
            noun < self.found.texts[side].size and self.found.texts[side].words[noun].tag == NOUN
            and self.found.links[side][noun].best < self.found.thresholds.alike
            and self.found.links[side][noun].partner == self._fact(1 - side, partner).last
        )

    cdef int _note_pair(self, int32_t left, int32_t right) except -1 nogil:
        cdef Standing* one = &self.standings[0][left]
        cdef Standing* other = &self.standings[1][right]
        cdef const Meaning* meaning = self._meaning(0, left)
        cdef const Meaning* other_meaning = self._meaning(1, right)
        cdef int32_t kind = min(meaning.kind, other_meaning.kind), change, side
        cdef const Fact* fact
        cdef bint sure = one.agreement == CLASH
        cdef bint denies = meaning.negates != other_meaning.negates and max(one.negation, other.negation) == -1
        if one.agreement >= ALIKE:
            if meaning.keeps_clause and other_meaning.keeps_clause and self._has_moved(left, right):
                change = self.found.add(ROLES_CHANGED, True)
                self.found.claim(change, 0, min(self._fact(0, left).first, one.target), one.target)
                self.found.claim(change, 1, min(self._fact(1, right).first, other.target), other.target)
                return 0
            if self._counts_something_else(0, left) or self._counts_something_else(1, right):
                change = self.found.add(NUMBER_CHANGED, True)
                for side in range(2):
                    fact = self._fact(side, right if side else left)
                    self.found.claim(change, side, fact.first, fact.last + (not has_unit(fact)))
                return 0
            if meaning.keeps_subject and (self._has_left_subject(0, left) or self._has_left_subject(1, right)):
                sure = True
            elif denies:
                sure = one.place >= SAME_TARGET and abs(self.surplus_negations) == 1
            else:
                return 0
        elif self._is_cancelled(left, right):
            return 0
        elif one.agreement == DIFFER:
            sure = (
                self._is_missed(0, left) and self._is_missed(1, right)
                and self._have_one_governor(one.target, other.target)
            )
        if kind == REPLACED and (
            self.found.has_swap()  # A above B is B below A
            or self.found.links[0][self._fact(0, left).first].relation == SYNONYM  # to fill in is to fill out
        ):
            sure = False
        if meaning.form in (LABEL, CODE) or other_meaning.form in (LABEL, CODE):
            kind = max(meaning.kind, other_meaning.kind)
        if one.place == 0:
            sure &= not (self.found.links[0][one.target].is_detached or self.found.links[1][other.target].is_detached)
        if denies:
            sure &= self.found.links[0][one.target].relation != ANTONYM  # "still shut" is "not open yet"
            one.negation = other.negation = EXPLAINED
            if meaning.yields_to_negation and share_a_word(self.found.texts, self._fact(0, left), self._fact(1, right)):
                kind = NEGATION_CHANGED
        change = self.found.add(kind, sure)
        self.found.changes[change].likely = sure or one.agreement == CLASH or kind == QUESTION_CHANGED
        self._claim(change, 0, left)
        self._claim(change, 1, right)
        return 0

    cdef bint _may_carry_over(self, int side, int32_t at) noexcept nogil:
        """Tell whether the other side has a bound earlier in a list: "over 90 bridges and 17 tunnels"."""
        cdef int32_t other, value = self.standings[side][at].value
        for other in range(self.standings[side][value].partner if value >= 0 else 0):
            if self._fact(1 - side, other).meaning == self._fact(side, at).meaning:
                return True
        return False

    cdef int _note_single(self, int side, int32_t at) except -1 nogil:
        cdef const Fact* fact = self._fact(side, at)
        cdef int32_t change, value = self.standings[side][at].value
        cdef int with_nothing = self.table.agreements[fact.meaning, <int>NOTHING]
        if fact.is_weak or with_nothing not in (CLASH, DIFFER):
            return 0
        cdef int32_t kind = self._meaning(side, at).kind
        cdef bint is_missed = self._is_missed(side, at)
        # "Except furniture" narrows what is said, though the other text has no furniture to go by.
        cdef bint narrows = (
            kind == SCOPE_CHANGED and with_nothing == CLASH and self.found.links[side][fact.first].owner >= 0
        )
        if (is_missed or narrows) and not (self._is_repeated(side, at) or self._may_carry_over(side, at)):
            change = self.found.add(kind, is_missed and with_nothing == CLASH)
            self.found.changes[change].likely = narrows or self.found.changes[change].sure
            self._claim(change, side, at)
            if value >= 0 and self.standings[side][value].partner >= 0:
                self._claim(change, 1 - side, self.standings[side][value].partner)
        return 0

    cdef int _note_negation(self, int side, int32_t at) except -1 nogil:
        cdef const Link* link = &self.found.links[side][self.standings[side][at].target]
        if self.standings[side][at].negation != -1 or self._fact(side, at).is_weak or not self._is_missed(side, at):
            return 0
        if link.coverage >= self.found.thresholds.alike and link.relation != ANTONYM:
            self._claim(self.found.add(NEGATION_CHANGED, True), side, at)
        return 0

    cdef void _widen(self, int side) noexcept nogil:
        """Let a change that has part of a value show all of it."""
        cdef const Fact* fact
        cdef int32_t at, word, owner
        for at in range(self.found.texts[side].fact_count):
            fact = self._fact(side, at)
            if self._meaning(side, at).form == MARKER or fact.counted >= 0:
                continue
            for word in range(fact.first, fact.last + 1):
                owner = self.found.links[side][word].owner
                if owner >= 0:
                    self.found.claim(owner, side, fact.first, fact.last)
                    break

    cdef void _overrule(self) noexcept nogil:
        """Word by word a number or a negation may seem changed where the rules have seen that it is not."""
        cdef int32_t side, at
        cdef bint lacks_negation = False
        cdef Change* change
        cdef Link* link
        for side in range(2):
            for at in range(self.found.texts[side].fact_count):
                lacks_negation |= self._meaning(side, at).negates and self.standings[side][at].negation == -1
        for side in range(2):
            for at in range(self.found.texts[side].size):
                link = &self.found.links[side][at]
                if not 0 <= link.owner < self.word_changes:
                    continue
                change = &self.found.changes[link.owner]
                if change.kind == NUMBER_CHANGED and self.found.texts[side].words[at].shape != WITH_DIGIT:
                    change.kind = REPLACED
                elif change.kind == NEGATION_CHANGED and not (lacks_negation and change.likely):
                    change[0] = Change(REPLACED, False, False, 0)
