"""The numbers that the combined model judges a pair by. None depends on the language."""

cimport cython
from libc.math cimport fabs, log, log1p
from libc.string cimport memcpy, memset

from treematch.matching._release cimport release
from treematch.paraphrase._aligner cimport span_of
from treematch.paraphrase._lexicon cimport *
from treematch.paraphrase._likeness cimport EQUAL, RESPELLED, Cell, cell_of
from treematch.paraphrase._overlap cimport LETTER_WORDS, edit_distance, letter_trigrams, ngram_shares
from treematch.paraphrase._products cimport add_scaled, dot, make_unit
from treematch.paraphrase._swaps cimport *
from treematch.paraphrase._words cimport *

cdef float ALIKE = 0.65
cdef float TINY = 1e-3


def names():
    """Return the features' names, in order."""
    cdef Joint joint
    cdef Sided sided
    memset(&joint, 0, sizeof(joint))
    memset(&sided, 0, sizeof(sided))
    return [*<dict>joint, *[name + end for name in <dict>sided for end in ("_min", "_max")]]


cdef inline bint is_operator(const Word* word) noexcept nogil:
    return word.word_class in (MODAL, QUANTIFIER, QUESTION, ONLY)


cdef inline bint is_beside_name(const Text* text, int32_t at, const float* cover) noexcept nogil:
    """A first name or a title adds little where both texts have the surname."""
    return (
        at + 1 < text.size and text.words[at].flags & NOMINAL != 0 and not text.words[at].flags & NUMBER
        and text.words[at + 1].flags & NAME != 0 and cover[at + 1] >= ALIKE
        and text.words[at].cluster == text.words[at + 1].cluster
    )


cdef inline bint asks(const Text* text) noexcept nogil:
    cdef const Key* last = text.words[text.size - 1].form
    return (last.size == 1 and last.letters[0] == ord("?")) or text.words[0].word_class == QUESTION


@cython.final
cdef class Features:
    def __cinit__(self, Differences differences not None):
        self.differences = differences
        self.aligner = differences.aligner
        self.likeness = differences.likeness
        self.texts = differences.texts

    def __dealloc__(self):
        release(self._sequences)

    cdef int measure(self, float* out) except -1 nogil:
        cdef int side, at
        cdef float one, other
        memset(&self.joint, 0, sizeof(Joint))
        memset(self.sided, 0, sizeof(self.sided))
        self._vectors()
        self._sequence_overlaps()
        for side in range(2):
            self._bags(side)
            self._missing_words(side)
        self._matches()
        self._mated_words()
        self._order()
        self._roles()
        memcpy(out, &self.joint, sizeof(Joint))
        out += sizeof(Joint) // sizeof(float)
        for at in range(<int>(sizeof(Sided) // sizeof(float))):
            one, other = (<float*>&self.sided[0])[at], (<float*>&self.sided[1])[at]
            out[2 * at], out[2 * at + 1] = min(one, other), max(one, other)
        return 0

    cdef int _vectors(self) except -1 nogil:
        """Four cosines, between sums that weigh the words in four ways."""
        cdef Py_ssize_t dim = self.likeness.dim
        cdef int32_t side, at, way
        cdef const Word* word
        cdef const float* meaning
        cdef float* sums
        cdef float unsaid
        self._sums.assign(8 * dim, 0)
        for side in range(2):
            sums = &self._sums[4 * side * dim]
            for at in range(self.texts[side].size):
                word, meaning = &self.texts[side].words[at], &self.likeness.meanings[side][at * dim]
                unsaid = 1 - cell_of(self.likeness, side, at, self.likeness.nearest[side][at]).sameness
                add_scaled(sums, word.form.vector, word.form.scale * word.form.rarity * word.form.importance, dim)
                add_scaled(sums + dim, word.form.vector, word.form.scale * word.form.rarity, dim)
                add_scaled(sums + 2 * dim, meaning, word.weight, dim)
                add_scaled(sums + 3 * dim, meaning, word.weight * (unsaid > 0), dim)
            for way in range(4):
                make_unit(sums + way * dim, dim)
        sums = self._sums.data()
        self.joint.words_cosine = dot(sums, sums + 4 * dim, dim)
        self.joint.words_unit_cosine = dot(sums + dim, sums + 5 * dim, dim)
        self.joint.words_meaning_cosine = dot(sums + 2 * dim, sums + 6 * dim, dim)
        self.joint.words_rest_cosine = dot(sums + 3 * dim, sums + 7 * dim, dim)
        return 0

    cdef int _sequence_overlaps(self) except -1 nogil:
        cdef uint64_t marks[LETTER_WORDS]
        cdef float shares[4]
        cdef float outside
        cdef Sided* sided
        cdef int32_t side, at, content, total
        cdef const Word* word
        cdef const Word* one
        cdef const Word* other
        cdef bint identical = self.texts[0].size == self.texts[1].size
        for at in range(self.texts[0].size if identical else 0):
            one, other = &self.texts[0].words[at], &self.texts[1].words[at]
            identical &= one.form.hash == other.form.hash
            identical &= not (one.flags & NUMBER and one.has_minus != other.has_minus)
        self.joint.words_identical = identical
        self.joint.words_question_mark = asks(self.texts[0]) != asks(self.texts[1])
        for content in range(2):
            for side in range(2):
                self._sequences[side].clear()
                for at in range(self.texts[side].size):
                    word = &self.texts[side].words[at]
                    if word.flags & CONTENT != 0 if content else word.tag != PUNCT:
                        self._sequences[side].push_back(word.concept)
            total = max(1, <int32_t>(self._sequences[0].size() + self._sequences[1].size()))
            outside = edit_distance(self._sequences[0], self._sequences[1], self._row, 2) / <float>total
            if content:
                self.joint.words_content_subsequence = outside
            else:
                self.joint.words_subsequence = outside
                self.joint.words_edits = log1p(edit_distance(self._sequences[0], self._sequences[1], self._row, 1))
            for side in range(2):
                ngram_shares(self._sequences[side], self._sequences[1 - side], self._row, shares)
                sided = &self.sided[side]
                if content:
                    sided.words_content_bigrams = shares[1]
                else:
                    sided.words_unigrams, sided.words_bigrams = shares[0], shares[1]
                    sided.words_trigrams, sided.words_fourgrams = shares[2], shares[3]
        for side in range(2):
            memset(marks, 0, sizeof(marks))
            letter_trigrams(self.texts[1 - side], marks, NULL)
            self.sided[side].words_letters = letter_trigrams(self.texts[side], NULL, marks)
        return 0

    cdef void _bags(self, int side) noexcept nogil:
        """What the other side says nowhere, whatever the match."""
        cdef Sided* sided = &self.sided[side]
        cdef const Word* word
        cdef const Word* other
        cdef const Cell* cell
        cdef int32_t at, column
        cdef float total = TINY, common = TINY, verbs = 0.3, unsaid, cosine
        sided.words_verbs_said_share = verbs / 2  # so that a text without verbs is in the middle
        for at in range(self.texts[side].size):
            word = &self.texts[side].words[at]
            unsaid = 1 - cell_of(self.likeness, side, at, self.likeness.nearest[side][at]).sameness
            cosine = 0
            for column in range(self.texts[1 - side].size if unsaid else 0):
                cell, other = cell_of(self.likeness, side, at, column), &self.texts[1 - side].words[column]
                cosine = max(cosine, cell.cosine)
                if (
                    cell.tie == ANTONYM
                    and cell_of(self.likeness, 1 - side, column, self.likeness.nearest[1 - side][column]).sameness < 1
                ):
                    self.joint.words_antonym = 1
                if word.flags & other.flags & NUMBER and word.value > 0 and other.value > 0:
                    self.joint.words_nearest_numbers = max(
                        self.joint.words_nearest_numbers,
                        (min(word.value, other.value) / max(word.value, other.value)) ** 8,
                    )
            total += word.weight
            sided.words_unsaid += word.weight * unsaid
            if not word.flags & (NAME | LABEL):
                common += word.weight
                sided.words_common_said_share += word.weight * (1 - unsaid)
            if word.tag == VERB:
                verbs += word.weight
                sided.words_verbs_said_share += word.weight * (1 - unsaid)
            sided.words_unequal_share += word.weight * (unsaid > 0)
            sided.words_unsaid_by_cosine += word.weight * (1 - cosine) * (unsaid > 0)
            sided.words_unsaid_names += unsaid * (word.flags & NAME != 0)
            if word.flags & NUMBER and word.flags & CONTENT:
                sided.words_unsaid_numbers += unsaid > 0
                self.joint.words_numbers_equal += 0.5 * (unsaid == 0)
            if word.flags & NEGATOR:
                self.joint.words_negators += 1 if side else -1
        if side:
            self.joint.words_negators = fabs(self.joint.words_negators)
        sided.words_length = log(self.texts[side].size)
        sided.words_weight = log1p(total)
        sided.words_unsaid_share = sided.words_unsaid / total
        sided.words_unequal_share /= total
        sided.words_said = total - sided.words_unsaid
        sided.words_common_said_share /= common
        sided.words_verbs_said_share /= verbs
        sided.words_unsaid_by_cosine /= total

    cdef void _shares(self, vector[NodePair]& pairs, float* unpaired, float* in_phrases) noexcept nogil:
        cdef float leaves = self.texts[0].size + self.texts[1].size, width
        cdef int32_t side, first, last
        cdef NodePair pair
        unpaired[0] = 1
        for pair in pairs:
            width = 0
            for side in range(2):
                span_of(&self.aligner.trees[side].outline, pair.right if side else pair.left, &first, &last)
                width += last - first + 1
            unpaired[0] -= width / leaves
            in_phrases[0] += width / leaves * (width > 2)

    cdef void _matches(self) noexcept nogil:
        cdef Joint* joint = &self.joint
        cdef float leaves = self.texts[0].size + self.texts[1].size
        cdef NodePair pair
        joint.plain_score = self.aligner.plain_result.score / leaves
        joint.match_score = self.aligner.result.score / leaves
        self._shares(self.aligner.plain_pairs, &joint.plain_unpaired, &joint.plain_in_phrases)
        self._shares(self.aligner.pairs, &joint.match_unpaired, &joint.match_in_phrases)
        for pair in self.aligner.plain_pairs:
            joint.plain_worst = max(joint.plain_worst, pair.distance)

    cdef void _mated_words(self) noexcept nogil:
        cdef Joint* joint = &self.joint
        cdef const Word* one
        cdef const Word* other
        cdef const Cell* cell
        cdef int32_t left, right
        cdef size_t at
        cdef float sameness, loss, distance, twins = TINY
        joint.match_least_sameness = joint.match_second_sameness = joint.match_least_cosine = 1
        for left in range(self.texts[0].size):
            right = self.differences.mates[0][left]
            if right < 0:
                continue
            one, other = &self.texts[0].words[left], &self.texts[1].words[right]
            cell = cell_of(self.likeness, 0, left, right)
            sameness = max(self.differences.cover[0][left], self.differences.cover[1][right])
            if not (one.flags | other.flags) & CONTENT:
                if sameness < 0.8:
                    joint.match_pronouns_changed += one.word_class == other.word_class == PRONOUN
                    joint.match_operators_changed += is_operator(one) and is_operator(other)
                    joint.match_prepositions_opposed += cell.tie == ANTONYM
                    joint.match_prepositions_changed += (
                        one.tag in (ADP, SCONJ, CCONJ) and other.tag in (ADP, SCONJ, CCONJ)
                    )
                continue
            if cell.tie == EQUAL:
                distance = self.aligner.leaf_distance(left, right)
                twins += 1
                joint.match_twin_distance += distance
                joint.match_worst_twin = max(joint.match_worst_twin, distance)
                joint.match_far_twins += distance > 0.75
                joint.match_inflections += one.form.hash != other.form.hash
                joint.match_tags_changed += one.tag != other.tag
                continue
            joint.match_second_sameness = min(joint.match_second_sameness, max(sameness, joint.match_least_sameness))
            if sameness < joint.match_least_sameness:
                joint.match_least_sameness, joint.match_least_cosine = sameness, cell.cosine
            loss = (1 - sameness) * (one.weight + other.weight) / 2
            joint.match_worst_loss = max(joint.match_worst_loss, loss)
            joint.match_loss += loss
            if one.flags & other.flags & NUMBER:
                joint.match_numbers_changed += sameness < ALIKE
                continue
            if cell.tie == RESPELLED or (cell.tie in (UNRELATED, ANTONYM, RIVAL) and sameness >= 0.8):
                joint.match_respelled += 1
            else:
                joint.match_near_strangers += cell.tie == UNRELATED and sameness > 0.35
                joint.match_strangers += cell.tie == UNRELATED and sameness <= 0.35
                joint.match_synonyms += cell.tie == SYNONYM
                joint.match_derived += cell.tie == DERIVED
                joint.match_broader += cell.tie == BROADER
                joint.match_antonyms += cell.tie == ANTONYM
                joint.match_rivals += cell.tie == RIVAL
            if one.flags & other.flags & NAME:
                joint.match_name_loss += 1 - sameness
            elif one.flags & other.flags & NOMINAL:
                joint.match_noun_loss += 1 - sameness
            elif one.tag == VERB or other.tag == VERB:
                joint.match_verb_loss += 1 - sameness
            else:
                joint.match_modifier_loss += 1 - sameness
            if one.head < 0 or other.head < 0:
                joint.match_root_loss = max(joint.match_root_loss, 1 - sameness)
        joint.match_twin_distance /= twins
        joint.match_negations = self.differences.unanswered_negations
        joint.match_negations_cancelled = self.differences.cancelled_negations
        joint.match_negations_moved = self.differences.moved_negations
        for at in range(self.differences.changes.size()):
            joint.match_sure_changes += self.differences.changes[at].sure != 0

    cdef void _missing_words(self, int side) noexcept nogil:
        cdef Sided* sided = &self.sided[side]
        cdef const Word* word
        cdef int32_t at
        cdef float total = TINY, run = 0, uncovered
        cdef bint frame, begun = False
        for at in range(self.texts[side].size):
            word = &self.texts[side].words[at]
            uncovered = 1 - self.differences.cover[side][at]
            frame = word.flags & LABEL or word.word_class == REPORTING
            total += word.weight
            sided.match_uncovered_share += word.weight * uncovered
            sided.roles_stayed_share += word.weight * (self.differences.swaps.shifts[side][at] & STAYED)
            if self.differences.detached[side][at]:
                sided.roles_detached += word.weight * uncovered
            elif not frame:
                sided.roles_uncovered_outside += word.weight * uncovered
            if self.differences.mates[side][at] >= 0 or 1 - uncovered >= ALIKE:
                if word.flags & CONTENT:
                    run, begun, sided.match_missing_after = 0, True, 0
            elif not word.flags & CONTENT:
                sided.match_missing_operators += is_operator(word)
                sided.match_missing_function += word.tag != PUNCT and not is_operator(word)
            elif frame:
                sided.match_missing_frame += word.weight
            elif cell_of(self.likeness, side, at, self.likeness.nearest[side][at]).sameness >= 0.8:
                sided.match_missing_repeats += word.weight
            elif is_beside_name(self.texts[side], at, self.differences.cover[side].data()):
                sided.match_missing_beside_name += word.weight
            else:
                run += word.weight
                sided.match_missing_before += word.weight * (not begun)
                sided.match_missing_after += word.weight
                sided.match_missing += word.weight
                sided.match_missing_count += 1
                sided.match_heaviest_missing = max(sided.match_heaviest_missing, word.weight)
                sided.match_longest_missing = max(sided.match_longest_missing, run)
                if word.flags & NUMBER:
                    sided.match_missing_numbers += word.weight
                elif word.flags & NAME:
                    sided.match_missing_names += word.weight
                elif word.flags & NOMINAL:
                    sided.match_missing_nouns += word.weight
                elif word.tag == VERB:
                    sided.match_missing_verbs += word.weight
                else:
                    sided.match_missing_modifiers += word.weight
                if (
                    not self.differences.detached[side][at]
                    and (word.head < 0 or word.slots[0].role in (AGENT, PATIENT))
                ):
                    sided.roles_missing_core += word.weight
        sided.match_uncovered_share /= total
        sided.roles_stayed_share /= total
        sided.match_missing_share = sided.match_missing / total

    cdef void _order(self) noexcept nogil:
        """How the order of the shared content words differs."""
        cdef const Word* words = self.texts[0].words
        cdef const int32_t* mates = self.differences.mates[0].data()
        cdef int32_t at, other, previous = -1, count = 0, crossed, size = self.texts[0].size
        for at in range(size):
            if mates[at] < 0 or not words[at].flags & CONTENT or self.differences.cover[0][at] < ALIKE:
                continue
            count += 1
            crossed = 0
            for other in range(size):
                if mates[other] >= 0 and words[other].flags & CONTENT and (other > at) != (mates[other] > mates[at]):
                    if self.differences.cover[0][other] >= ALIKE and words[other].cluster != words[at].cluster:
                        crossed += 1
                        if words[at].flags & words[other].flags & NAME:
                            self.joint.match_name_crossings = 1
                        if other == at + 1 and mates[other] == mates[at] - 1:
                            self.joint.match_neighbours_exchanged += 1
            self.joint.match_crossings += crossed
            self.joint.match_breaks += previous > mates[at]
            if crossed and not (at and mates[at] and mates[at - 1] == mates[at] - 1 and words[at - 1].tag != DET):
                self.joint.match_lone_moves += not (at + 1 < size and mates[at + 1] == mates[at] + 1)
            previous = mates[at]
        self.joint.match_crossings /= max(1, count * (count - 1))

    cdef void _roles(self) noexcept nogil:
        cdef Joint* joint = &self.joint
        cdef const Word* word
        cdef const Word* mate
        cdef int32_t side, at, shift
        cdef float shared = TINY
        cdef bint core
        for side in range(2):
            for at in range(self.texts[side].size):
                shift = self.differences.swaps.shifts[side][at]
                if not shift:
                    continue
                word, mate = &self.texts[side].words[at], &self.texts[1 - side].words[self.differences.mates[side][at]]
                core = word.slots[0].role in (AGENT, PATIENT) and mate.slots[0].role in (AGENT, PATIENT)
                shared += 1
                joint.roles_stayed += shift & STAYED
                joint.roles_voice += 0.5 * ((word.flags ^ mate.flags) & PASSIVE != 0)
                if shift & RECAST:
                    joint.roles_core_recast += 0.5 * core
                    joint.roles_recast += 0.5 * (not core)
                elif shift & MOVED:
                    if word.flags & (NAME | NUMBER):
                        joint.roles_names_moved += 0.5
                    elif word.tag in (ADJ, ADV):
                        joint.roles_modifiers_moved += 0.5
                    else:
                        joint.roles_moved += 0.5
                joint.roles_inverted += 0.5 * (shift & INVERTED != 0)
                joint.roles_displaces += 0.5 * (shift & DISPLACES != 0)
                if shift & SWAPPED:
                    if (
                        word.slots[0].governor >= 0
                        and self.texts[side].words[word.slots[0].governor].word_class == MUTUAL
                    ):
                        joint.roles_mutual_swapped = 1
                    elif core:
                        joint.roles_core_swapped = 1
                    else:
                        joint.roles_swapped = 1
                joint.roles_traded += 0.5 * (shift & TRADED != 0)
                if shift & MIRRORED:
                    joint.roles_mirrored += 0.5 * (shift & STAYED != 0)
                    joint.roles_mirrored_and_moved += 0.5 * (shift & STAYED == 0)
        joint.roles_stayed /= shared
        joint.roles_around_verb = self.differences.swaps.around_verb
        joint.roles_around_passive = self.differences.swaps.around_passive
        joint.roles_around_preposition = self.differences.swaps.around_preposition
        joint.roles_around_conjunction = self.differences.swaps.around_conjunction
