# The features of the two matches, and of the words that the role-aware one aligns or leaves over.

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from treematch.alignment cimport EQUAL, RESPELLED, STAYED, Differences, TreeMatcher, WordPair
from treematch.alignment cimport best_sameness, span_of, word_pair
from treematch.analysis cimport *
from treematch.judging._groups cimport TINY, AlignedWords, MissingWords, PlainMatch, RoleMatch
from treematch.matching cimport NodePair
from treematch.parsing.label_ids cimport ADP, CCONJ, PUNCT, SCONJ, VERB


cdef inline float leaf_count(TreeMatcher matcher) noexcept nogil:
    return matcher.trees[0].outline.leaves + matcher.trees[1].outline.leaves


cdef inline void measure_shares(
    TreeMatcher matcher, vector[NodePair]& pairs, float* unpaired, float* in_phrases
) noexcept nogil:
    cdef float leaves = leaf_count(matcher), width
    cdef int32_t side, first, last
    cdef NodePair pair
    unpaired[0] = 1
    for pair in pairs:
        width = 0
        for side in range(2):
            span_of(&matcher.trees[side].outline, pair.right if side else pair.left, &first, &last)
            width += last - first + 1
        unpaired[0] -= width / leaves
        if width > 2:
            in_phrases[0] += width / leaves


cdef inline void measure_plain_match(TreeMatcher matcher, PlainMatch* out) noexcept nogil:
    cdef NodePair pair
    out.plain_score = matcher.plain_result.score / leaf_count(matcher)
    measure_shares(matcher, matcher.plain_pairs, &out.plain_unpaired, &out.plain_in_phrases)
    for pair in matcher.plain_pairs:
        out.plain_worst = max(out.plain_worst, pair.distance)


cdef inline void measure_role_match(Differences found, RoleMatch* out) noexcept nogil:
    cdef size_t at
    out.match_score = found.matcher.result.score / leaf_count(found.matcher)
    measure_shares(found.matcher, found.matcher.pairs, &out.match_unpaired, &out.match_in_phrases)
    out.match_negations = found.unanswered_negations
    out.match_negations_cancelled = found.cancelled_negations
    out.match_negations_moved = found.moved_negations
    for at in range(found.changes.size()):
        out.match_sure_changes += found.changes[at].likely != 0


cdef inline bint is_operator(const Word* word) noexcept nogil:
    return word.word_class in (MODAL, QUANTIFIER, QUESTION, ONLY)


cdef inline void measure_aligned_words(Differences found, AlignedWords* out) noexcept nogil:
    cdef const Word* one
    cdef const Word* other
    cdef const WordPair* pair
    cdef int32_t left, right
    cdef float sameness, loss, distance, twins = TINY
    out.match_least_sameness = out.match_second_sameness = out.match_least_cosine = 1
    for left in range(found.texts[0].size):
        right = found.alignment[0][left]
        if right < 0:
            continue
        one, other = &found.texts[0].words[left], &found.texts[1].words[right]
        pair = word_pair(found.likeness, 0, left, right)
        sameness = max(found.coverage[0][left], found.coverage[1][right])
        if not (one.flags | other.flags) & CONTENT:
            if sameness < found.thresholds.sure:
                out.match_pronouns_changed += one.word_class == other.word_class == PRONOUN
                out.match_operators_changed += is_operator(one) and is_operator(other)
                out.match_prepositions_opposed += pair.relation == ANTONYM
                out.match_prepositions_changed += (
                    one.tag in (ADP, SCONJ, CCONJ) and other.tag in (ADP, SCONJ, CCONJ)
                )
            continue
        if pair.relation == EQUAL:
            distance = found.matcher.leaf_distance(left, right)
            twins += 1
            out.match_twin_distance += distance
            out.match_worst_twin = max(out.match_worst_twin, distance)
            out.match_far_twins += distance > found.thresholds.far_twin
            out.match_inflections += one.form.hash != other.form.hash
            out.match_tags_changed += one.tag != other.tag
            continue
        out.match_second_sameness = min(out.match_second_sameness, max(sameness, out.match_least_sameness))
        if sameness < out.match_least_sameness:
            out.match_least_sameness, out.match_least_cosine = sameness, pair.cosine
        loss = (1 - sameness) * (one.weight + other.weight) / 2
        out.match_worst_loss = max(out.match_worst_loss, loss)
        out.match_loss += loss
        if one.flags & other.flags & NUMBER:
            out.match_numbers_changed += sameness < found.thresholds.alike
            continue
        if pair.relation == RESPELLED or (
            pair.relation in (UNRELATED, ANTONYM, RIVAL) and sameness >= found.thresholds.sure
        ):
            out.match_respelled += 1
        else:
            out.match_near_strangers += pair.relation == UNRELATED and sameness > found.thresholds.stranger
            out.match_strangers += pair.relation == UNRELATED and sameness <= found.thresholds.stranger
            out.match_synonyms += pair.relation == SYNONYM
            out.match_derived += pair.relation == DERIVED
            out.match_broader += pair.relation == BROADER
            out.match_antonyms += pair.relation == ANTONYM
            out.match_rivals += pair.relation == RIVAL
        if one.flags & other.flags & NAME:
            out.match_name_loss += 1 - sameness
        elif one.flags & other.flags & NOMINAL:
            out.match_noun_loss += 1 - sameness
        elif one.tag == VERB or other.tag == VERB:
            out.match_verb_loss += 1 - sameness
        else:
            out.match_modifier_loss += 1 - sameness
        if one.head < 0 or other.head < 0:
            out.match_root_loss = max(out.match_root_loss, 1 - sameness)
    out.match_twin_distance /= twins


cdef inline bint is_beside_name(Differences found, int side, int32_t at) noexcept nogil:
    """A first name or a title adds little where both texts have the surname."""
    cdef const Word* words = found.texts[side].words
    return (
        at + 1 < found.texts[side].size and words[at].flags & NOMINAL != 0 and not words[at].flags & NUMBER
        and words[at + 1].flags & NAME != 0 and found.coverage[side][at + 1] >= found.thresholds.alike
        and words[at].cluster == words[at + 1].cluster
    )


cdef inline void measure_missing_words(Differences found, int side, MissingWords* out) noexcept nogil:
    cdef const Word* word
    cdef int32_t at
    cdef float total = TINY, run = 0, uncovered, alike = found.thresholds.alike
    cdef bint frame, begun = False
    for at in range(found.texts[side].size):
        word = &found.texts[side].words[at]
        uncovered = 1 - found.coverage[side][at]
        frame = word.flags & LEAD_IN or word.word_class == REPORTING
        total += word.weight
        out.match_uncovered_share[side] += word.weight * uncovered
        out.roles_stayed_share[side] += word.weight * (found.swaps.shifts[side][at] & STAYED)
        if found.detached[side][at]:
            out.roles_detached[side] += word.weight * uncovered
        elif not frame:
            out.roles_uncovered_outside[side] += word.weight * uncovered
        if found.alignment[side][at] >= 0 or 1 - uncovered >= alike:
            if word.flags & CONTENT:
                run, begun, out.match_missing_after[side] = 0, True, 0
        elif not word.flags & CONTENT:
            out.match_missing_operators[side] += is_operator(word)
            out.match_missing_function[side] += word.tag != PUNCT and not is_operator(word)
        elif frame:
            out.match_missing_frame[side] += word.weight
        elif best_sameness(found.likeness, side, at) >= found.thresholds.sure:
            out.match_missing_repeats[side] += word.weight
        elif is_beside_name(found, side, at):
            out.match_missing_beside_name[side] += word.weight
        else:
            run += word.weight
            if not begun:
                out.match_missing_before[side] += word.weight
            out.match_missing_after[side] += word.weight
            out.match_missing[side] += word.weight
            out.match_missing_count[side] += 1
            out.match_heaviest_missing[side] = max(out.match_heaviest_missing[side], word.weight)
            out.match_longest_missing[side] = max(out.match_longest_missing[side], run)
            if word.flags & NUMBER:
                out.match_missing_numbers[side] += word.weight
            elif word.flags & NAME:
                out.match_missing_names[side] += word.weight
            elif word.flags & NOMINAL:
                out.match_missing_nouns[side] += word.weight
            elif word.tag == VERB:
                out.match_missing_verbs[side] += word.weight
            else:
                out.match_missing_modifiers[side] += word.weight
            if (
                not found.detached[side][at]
                and (word.head < 0 or word.slots[0].role in (AGENT, PATIENT))
            ):
                out.roles_missing_core[side] += word.weight
    out.match_uncovered_share[side] /= total
    out.roles_stayed_share[side] /= total
    out.match_missing_share[side] = out.match_missing[side] / total
