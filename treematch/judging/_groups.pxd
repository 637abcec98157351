# The features, in groups that are computed together. None depends on the language.
#
# A field's name is the feature's. A field of two is measured for each text, and gives two features: NAME_min and
# NAME_max. Saved models go by these names, so a name keeps its meaning. Its first word is its family.

cdef extern from *:
    const float TINY "1e-3f"  # keeps a share of nothing at 0

cdef struct Identity:
    float words_identical

cdef struct Cosines:
    float words_cosine, words_unit_cosine, words_meaning_cosine, words_rest_cosine

cdef struct Sequences:
    float words_edits, words_subsequence, words_content_subsequence, words_question_mark
    float[2] words_unigrams, words_bigrams, words_trigrams, words_fourgrams, words_content_bigrams

cdef struct Trigrams:
    float[2] words_letters

# What the other side says nowhere, whatever the match.
cdef struct Unsaid:
    float words_negators, words_numbers_equal, words_nearest_numbers, words_antonym
    float[2] words_length, words_weight, words_unequal_share, words_unsaid_share, words_unsaid, words_unsaid_by_cosine
    float[2] words_unsaid_names, words_unsaid_numbers, words_said, words_common_said_share, words_verbs_said_share

cdef struct PlainMatch:
    float plain_score, plain_unpaired, plain_in_phrases, plain_worst

cdef struct RoleMatch:
    float match_score, match_unpaired, match_in_phrases
    float match_negations, match_negations_cancelled, match_negations_moved, match_sure_changes

cdef struct AlignedWords:
    float match_twin_distance, match_worst_twin, match_far_twins, match_inflections, match_tags_changed
    float match_least_sameness, match_second_sameness, match_least_cosine, match_worst_loss, match_loss
    float match_synonyms, match_derived, match_broader, match_antonyms, match_rivals, match_respelled
    float match_near_strangers, match_strangers
    float match_noun_loss, match_verb_loss, match_modifier_loss, match_name_loss, match_numbers_changed, match_root_loss
    float match_pronouns_changed, match_operators_changed, match_prepositions_changed, match_prepositions_opposed

cdef struct MissingWords:
    float[2] match_uncovered_share, match_missing, match_missing_share, match_missing_count, match_heaviest_missing
    float[2] match_longest_missing, match_missing_nouns, match_missing_verbs, match_missing_modifiers
    float[2] match_missing_names, match_missing_numbers, match_missing_operators, match_missing_function
    float[2] match_missing_frame, match_missing_repeats, match_missing_before, match_missing_after
    float[2] match_missing_beside_name, roles_stayed_share, roles_missing_core, roles_detached, roles_uncovered_outside

# How the order of the shared content words differs.
cdef struct Order:
    float match_crossings, match_breaks, match_lone_moves, match_name_crossings, match_neighbours_exchanged

cdef struct Roles:
    float roles_stayed, roles_recast, roles_core_recast, roles_moved, roles_names_moved, roles_modifiers_moved
    float roles_inverted, roles_displaces, roles_swapped, roles_core_swapped, roles_mutual_swapped
    float roles_traded, roles_mirrored, roles_mirrored_and_moved, roles_voice
    float roles_around_verb, roles_around_passive, roles_around_preposition, roles_around_conjunction

cdef struct Groups:
    Identity identity
    Cosines cosines
    Sequences sequences
    Trigrams trigrams
    Unsaid unsaid
    PlainMatch plain_match
    RoleMatch role_match
    AlignedWords aligned_words
    MissingWords missing_words
    Order order
    Roles roles

cdef struct Wanted:
    bint identity, cosines, sequences, trigrams, unsaid, plain_match
    bint role_match, aligned_words, missing_words, order, roles
