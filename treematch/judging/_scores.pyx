"""From logits and features to probabilities. In numpy, these few sums would take a fifth of one `compare`."""

from libc.math cimport exp
from libc.stdint cimport uint16_t
from libcpp.vector cimport vector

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
    const float[:, ::1] logits not None, const float[:] is_identical not None, const double[::1] only_added not None,
    Mixing mixing,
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


cdef inline bint has_any(const float* row, const vector[size_t]& columns) noexcept nogil:
    cdef size_t at
    for at in range(columns.size()):
        if row[columns[at]] > 0:
            return True
    return False


def held_shares(
    const float[:, ::1] features not None, vector[size_t] additions, vector[size_t] contradictions, size_t loss,
    size_t uncovered, float most_loss,
):
    """Return `1 - uncovered` for the rows that have an addition, no contradiction and no greater loss; else 0."""
    cdef Py_ssize_t pair
    cdef const float* row
    cdef size_t column, last = max(loss, uncovered)
    for column in additions:
        last = max(last, column)
    for column in contradictions:
        last = max(last, column)
    if last >= <size_t>features.shape[1]:
        raise ValueError(f"there is no column {last}")
    result = np.zeros(features.shape[0])
    cdef double[::1] shares = result
    for pair in range(features.shape[0]):
        row = &features[pair, 0]
        if has_any(row, additions) and not has_any(row, contradictions) and not row[loss] > most_loss:
            shares[pair] = 1 - <double>row[uncovered]
    return result


def veto(
    const uint16_t[::1] sure_kinds not None, double[:, ::1] probabilities not None, double[:, ::1] support,
    double[::1] contradictions, double left, (double, double) most_support,
):
    """Where a kind is sure, move all but `left` to the first label, in place. The other two arrays may both be None."""
    cdef Py_ssize_t pair, at, count = sure_kinds.shape[0]
    cdef bint has_support = support is not None and contradictions is not None
    if probabilities.shape[0] != count or not probabilities.shape[1] or (
        has_support and not support.shape[0] == contradictions.shape[0] == count
    ):
        raise ValueError("the scores and the pairs do not fit together")
    for pair in range(count):
        if not sure_kinds[pair]:
            continue
        for at in range(probabilities.shape[1]):
            probabilities[pair, at] *= left
        probabilities[pair, 0] += 1 - left
        if has_support:
            for at in range(support.shape[1]):
                support[pair, at] = min(support[pair, at], most_support[0] + most_support[1] * support[pair, at])
            contradictions[pair] = left * contradictions[pair] + 1 - left
