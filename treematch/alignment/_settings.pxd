# The records of settings.py. Results depend on which fields are floats and which doubles.

from libc.stdint cimport int32_t

cdef struct Sameness:
    double cosine_floor, cosine_slope, most_by_vectors, name_discount, most_for_rivals
    double respelled, respelled_cosine, typo, stem, stem_cosine, clipping, prefixed_name
    double root, root_cosine, loose_root, loose_root_cosine, recut, recut_letter, acronym, acronym_filler, sounds_alike
    double synonym, synonym_gain, derived, derived_gain, broader, broader_gain, link_margin, equal_cosine

cdef struct Blend:
    float governor, neighbours, role, position, phrase, gap, inside
    double least_weight, plain_gap
    int32_t max_iterations

cdef struct Thresholds:
    float same, sure, alike, weighty, sameness_over_distance
    double close, near, stranger, settled_slack, settled_margin, least_swap, far_twin
    int32_t farthest_swap
