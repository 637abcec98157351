# The features that need no match.

from libc.math cimport fabs, log, log1p
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset
from libcpp.vector cimport vector

from treematch._base.aligned cimport AlignedFloats
from treematch._base.products cimport add_scaled, dot, make_unit
from treematch.alignment cimport Likeness, WordPair, best_sameness, word_pair
from treematch.analysis cimport ANTONYM, CONTENT, LEAD_IN, NAME, NEGATOR, NUMBER, QUESTION, Text, Word, is_mark
from treematch.judging._groups cimport TINY, Cosines, Identity, Sequences, Trigrams, Unsaid
from treematch.judging._overlap cimport LETTER_WORDS, Overlap, Place, Sequence, letter_trigrams, measure_overlap
from treematch.parsing.label_ids cimport PUNCT, VERB


cdef inline void measure_identity(const Text* left, const Text* right, Identity* out) noexcept nogil:
    cdef int32_t at
    if left.size != right.size:
        return
    for at in range(left.size):
        if left.words[at].form.hash != right.words[at].form.hash:
            return
        if left.words[at].flags & NUMBER and left.words[at].has_minus != right.words[at].has_minus:
            return
    out.words_identical = 1


cdef inline int measure_cosines(Likeness likeness, AlignedFloats& room, Cosines* out) except -1 nogil:
    """Four cosines, between sums that weigh the words in four ways."""
    cdef Py_ssize_t dim = likeness.dim
    cdef int32_t side, at, way
    cdef const Word* word
    cdef const float* meaning
    cdef float* sums
    room.assign(8 * dim, 0)
    for side in range(2):
        sums = &room[4 * side * dim]
        for at in range(likeness.texts[side].size):
            word, meaning = &likeness.texts[side].words[at], &likeness.meanings[side][at * dim]
            add_scaled(sums, word.form.vector, word.form.scale * word.form.rarity * word.form.importance, dim)
            add_scaled(sums + dim, word.form.vector, word.form.scale * word.form.rarity, dim)
            add_scaled(sums + 2 * dim, meaning, word.weight, dim)
            if best_sameness(likeness, side, at) < 1:
                add_scaled(sums + 3 * dim, meaning, word.weight, dim)
        for way in range(4):
            make_unit(sums + way * dim, dim)
    sums = room.data()
    out.words_cosine = dot(sums, sums + 4 * dim, dim)
    out.words_unit_cosine = dot(sums + dim, sums + 5 * dim, dim)
    out.words_meaning_cosine = dot(sums + 2 * dim, sums + 6 * dim, dim)
    out.words_rest_cosine = dot(sums + 3 * dim, sums + 7 * dim, dim)
    return 0


cdef inline bint asks(const Text* text) noexcept nogil:
    return is_mark(&text.words[text.size - 1], "?") or text.words[0].word_class == QUESTION


cdef inline int list_concepts(const Text* text, bint content_only, Sequence* concepts) except -1 nogil:
    cdef const Word* word
    cdef int32_t at
    concepts.clear()
    for at in range(text.size):
        word = &text.words[at]
        if word.flags & CONTENT != 0 if content_only else word.tag != PUNCT:
            concepts.push_back(word.concept)
    return 0


cdef inline float share_of_both(int32_t count, const Sequence* concepts) noexcept nogil:
    return count / <float>max(1, <int32_t>(concepts[0].size() + concepts[1].size()))


cdef inline int measure_sequences(
    const Text** texts, Sequence* concepts, vector[Place]& places, Sequences* out
) except -1 nogil:
    cdef Overlap overlap
    cdef int side
    out.words_question_mark = asks(texts[0]) != asks(texts[1])
    for side in range(2):
        list_concepts(texts[side], False, &concepts[side])
    measure_overlap(concepts, places, &overlap)
    out.words_subsequence = share_of_both(overlap.outside, concepts)
    out.words_edits = log1p(overlap.edits)
    for side in range(2):
        out.words_unigrams[side], out.words_bigrams[side] = overlap.shares[side][0], overlap.shares[side][1]
        out.words_trigrams[side], out.words_fourgrams[side] = overlap.shares[side][2], overlap.shares[side][3]

    for side in range(2):
        list_concepts(texts[side], True, &concepts[side])
    measure_overlap(concepts, places, &overlap)
    out.words_content_subsequence = share_of_both(overlap.outside, concepts)
    for side in range(2):
        out.words_content_bigrams[side] = overlap.shares[side][1]
    return 0


cdef inline void measure_trigrams(const Text** texts, Trigrams* out) noexcept nogil:
    cdef uint64_t marks[LETTER_WORDS]
    cdef int side
    for side in range(2):
        memset(marks, 0, sizeof(marks))
        letter_trigrams(texts[1 - side], marks, NULL)
        out.words_letters[side] = letter_trigrams(texts[side], NULL, marks)


cdef inline float look_across(Likeness likeness, int side, int32_t at, Unsaid* out) noexcept nogil:
    """Note an unsaid word's antonym and nearest number on the other side, and return its best cosine there."""
    cdef const Word* word = &likeness.texts[side].words[at]
    cdef const Word* other
    cdef const WordPair* pair
    cdef int32_t column
    cdef float cosine = 0
    for column in range(likeness.texts[1 - side].size):
        pair, other = word_pair(likeness, side, at, column), &likeness.texts[1 - side].words[column]
        cosine = max(cosine, pair.cosine)
        if pair.relation == ANTONYM and best_sameness(likeness, 1 - side, column) < 1:
            out.words_antonym = 1
        if word.flags & other.flags & NUMBER and word.value > 0 and other.value > 0:
            out.words_nearest_numbers = max(
                out.words_nearest_numbers, (min(word.value, other.value) / max(word.value, other.value)) ** 8
            )
    return cosine


cdef inline int measure_unsaid_side(Likeness likeness, int side, Unsaid* out) noexcept nogil:
    """Return the number of the side's negators."""
    cdef const Word* word
    cdef int32_t at, negators = 0
    cdef float total = TINY, common = TINY, verbs = 0.3, unsaid
    out.words_verbs_said_share[side] = verbs / 2  # so that a text without verbs is in the middle
    for at in range(likeness.texts[side].size):
        word = &likeness.texts[side].words[at]
        unsaid = 1 - best_sameness(likeness, side, at)
        total += word.weight
        negators += word.flags & NEGATOR != 0
        if unsaid > 0:
            out.words_unsaid[side] += word.weight * unsaid
            out.words_unequal_share[side] += word.weight
            out.words_unsaid_by_cosine[side] += word.weight * (1 - look_across(likeness, side, at, out))
        if word.flags & NAME:
            out.words_unsaid_names[side] += unsaid
        if not word.flags & (NAME | LEAD_IN):
            common += word.weight
            out.words_common_said_share[side] += word.weight * (1 - unsaid)
        if word.tag == VERB:
            verbs += word.weight
            out.words_verbs_said_share[side] += word.weight * (1 - unsaid)
        if word.flags & NUMBER and word.flags & CONTENT:
            if unsaid > 0:
                out.words_unsaid_numbers[side] += 1
            else:
                out.words_numbers_equal += 0.5
    out.words_length[side] = log(likeness.texts[side].size)
    out.words_weight[side] = log1p(total)
    out.words_unsaid_share[side] = out.words_unsaid[side] / total
    out.words_unequal_share[side] /= total
    out.words_said[side] = total - out.words_unsaid[side]
    out.words_common_said_share[side] /= common
    out.words_verbs_said_share[side] /= verbs
    out.words_unsaid_by_cosine[side] /= total
    return negators


cdef inline void measure_unsaid(Likeness likeness, Unsaid* out) noexcept nogil:
    cdef int left_negators = measure_unsaid_side(likeness, 0, out)
    cdef int right_negators = measure_unsaid_side(likeness, 1, out)
    out.words_negators = fabs(left_negators - right_negators)
