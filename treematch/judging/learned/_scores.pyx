"""From the network's logits to probabilities."""

from libc.math cimport exp
from libc.stdint cimport uint8_t

import numpy as np

cdef enum:
    ANSWERS = 3  # supported, neither, contradicted; for each side
    VERDICTS = 3  # what is left of the lesser support, the share of `partial`, and similarity

cdef struct Mixing:
    double surest
    double support_in_similarity
    double rules_out_partial[2]
    double rules_out_additions[2]


cdef inline double left_by(double contradiction, const double* ends) noexcept nogil:
    return min(max((ends[1] - contradiction) / (ends[1] - ends[0]), 0.0), 1.0)


def scores(
    const float[:, ::1] logits not None, const uint8_t[::1] is_identical not None,
    const double[::1] only_added not None, Mixing mixing,
):
    """Return the fields of Scores. A paraphrase needs support both ways, so it gets a share of the lesser support."""
    cdef Py_ssize_t pair, at, count = logits.shape[0]
    if logits.shape[1] != 2 * ANSWERS + VERDICTS or not count == is_identical.shape[0] == only_added.shape[0]:
        raise ValueError("the logits and the pairs do not fit together")
    results = np.empty((count, 3)), np.empty((count, 2)), np.empty(count), np.empty(count)
    cdef double[:, ::1] probabilities = results[0], support = results[1]
    cdef double[::1] similarities = results[2], contradictions = results[3]
    cdef double odds[2 * ANSWERS + VERDICTS]
    cdef double verdict[VERDICTS]
    cdef double total, contradiction, same, by_network, by_match, partial, mean_support
    with nogil:
        for pair in range(count):
            for at in range(logits.shape[1]):
                odds[at] = exp(min(max(<double>logits[pair, at], -mixing.surest), mixing.surest))
            contradiction = 0
            for at in range(2):
                total = odds[ANSWERS * at] + odds[ANSWERS * at + 1] + odds[ANSWERS * at + 2]
                support[pair, at] = 1 if is_identical[pair] else odds[ANSWERS * at] / total
                contradiction = 0 if is_identical[pair] else max(contradiction, odds[ANSWERS * at + 2] / total)
            for at in range(VERDICTS):
                verdict[at] = 1 if is_identical[pair] else odds[2 * ANSWERS + at] / (1 + odds[2 * ANSWERS + at])

            same = min(support[pair, 0], support[pair, 1]) * verdict[0]
            by_network = min(verdict[1], left_by(contradiction, mixing.rules_out_partial))
            by_match = only_added[pair] * left_by(contradiction, mixing.rules_out_additions)
            partial = (1 - same) * max(by_network, by_match)
            probabilities[pair, 0] = max(1 - same - partial, 0.0)
            probabilities[pair, 1], probabilities[pair, 2] = partial, same
            mean_support = (support[pair, 0] + support[pair, 1]) / 2
            similarities[pair] = verdict[2] + mixing.support_in_similarity * (mean_support - verdict[2])
            contradictions[pair] = contradiction
    return results
