from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector

from treematch.matching._search cimport NodePair
from treematch.paraphrase._aligner cimport Aligner
from treematch.paraphrase._differences cimport Differences
from treematch.paraphrase._likeness cimport Likeness
from treematch.paraphrase._words cimport Text

# Saved models depend on the meaning and order of everything here; see combined.FEATURES_VERSION.
# A name's first word is its family, by which the benchmark leaves features out.
cdef struct Joint:
    float words_identical, words_cosine, words_unit_cosine, words_meaning_cosine, words_rest_cosine
    float words_edits, words_subsequence, words_content_subsequence, words_question_mark
    float words_negators, words_numbers_equal, words_nearest_numbers, words_antonym
    float plain_score, plain_unpaired, plain_in_phrases, plain_worst
    float match_score, match_unpaired, match_in_phrases, match_twin_distance, match_worst_twin, match_far_twins
    float match_least_sameness, match_second_sameness, match_least_cosine, match_worst_loss, match_loss
    float match_synonyms, match_derived, match_broader, match_antonyms, match_rivals, match_respelled
    float match_near_strangers, match_strangers
    float match_noun_loss, match_verb_loss, match_modifier_loss, match_name_loss, match_numbers_changed, match_root_loss
    float match_pronouns_changed, match_operators_changed, match_prepositions_changed, match_prepositions_opposed
    float match_inflections, match_tags_changed
    float match_negations, match_negations_cancelled, match_negations_moved, match_sure_changes
    float match_crossings, match_breaks, match_lone_moves, match_name_crossings, match_neighbours_exchanged
    float roles_stayed, roles_recast, roles_core_recast, roles_moved, roles_names_moved, roles_modifiers_moved
    float roles_inverted, roles_displaces, roles_swapped, roles_core_swapped, roles_mutual_swapped
    float roles_traded, roles_mirrored, roles_mirrored_and_moved, roles_voice
    float roles_around_verb, roles_around_passive, roles_around_preposition, roles_around_conjunction

# Measured for each text, and given as the smaller and the larger of the two.
cdef struct Sided:
    float words_length, words_weight, words_unigrams, words_bigrams, words_trigrams, words_fourgrams
    float words_content_bigrams, words_letters, words_unequal_share, words_unsaid_share, words_unsaid
    float words_unsaid_by_cosine
    float words_unsaid_names, words_unsaid_numbers, words_said, words_common_said_share, words_verbs_said_share
    float match_uncovered_share, match_missing, match_missing_share, match_missing_count, match_heaviest_missing
    float match_longest_missing, match_missing_nouns, match_missing_verbs, match_missing_modifiers, match_missing_names
    float match_missing_numbers, match_missing_operators, match_missing_function, match_missing_frame
    float match_missing_repeats, match_missing_before, match_missing_after, match_missing_beside_name
    float roles_stayed_share, roles_missing_core, roles_detached, roles_uncovered_outside


cdef inline int feature_count() noexcept nogil:
    return (sizeof(Joint) + 2 * sizeof(Sided)) // sizeof(float)


cdef class Features:
    cdef Differences differences
    cdef Aligner aligner
    cdef Likeness likeness
    cdef const Text** texts
    cdef Joint joint
    cdef Sided sided[2]
    cdef vector[float] _sums
    cdef vector[uint64_t] _sequences[2]
    cdef vector[int32_t] _row

    cdef int measure(self, float* out) except -1 nogil
    cdef int _vectors(self) except -1 nogil
    cdef int _sequence_overlaps(self) except -1 nogil
    cdef void _bags(self, int side) noexcept nogil
    cdef void _shares(self, vector[NodePair]& pairs, float* unpaired, float* in_phrases) noexcept nogil
    cdef void _matches(self) noexcept nogil
    cdef void _mated_words(self) noexcept nogil
    cdef void _missing_words(self, int side) noexcept nogil
    cdef void _order(self) noexcept nogil
    cdef void _roles(self) noexcept nogil
