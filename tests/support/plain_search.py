"""The twins of search/_nearest.pyx and search/_screening.pyx."""

from itertools import product

import numpy as np
from plain_agreement import ALIKE, CLASH, Form, agreement, is_end_of, meaning_of


def plain_cosines(rounded):
    sums = rounded.query_numbers.astype(np.float64) @ rounded.target_numbers.astype(np.float64).T
    return sums.astype(np.float32) * rounded.target_scales * rounded.query_scales[:, None]


def plain_nearest(rounded, reach, query, targets, depth, floor):
    """Return the nearest of ascending targets, each with its cosine."""
    cosines = plain_cosines(rounded)[query].tolist()
    allowed = [
        target
        for target in targets
        if cosines[target] > floor
        and reach.sources[target] != reach.sources[query]
        and reach.earliest[target] - reach.latest[query] <= reach.within
        and reach.earliest[query] - reach.latest[target] <= reach.within
    ]
    return [(target, cosines[target]) for target in sorted(allowed, key=lambda target: -cosines[target])[:depth]]


def _values(facts):
    return [fact for fact in facts if not fact.is_weak and meaning_of(fact).form != Form.MARKER]


def _is_unanswered(fact, others):
    return not any(agreement(fact, one) >= ALIKE or is_end_of(fact, one) or is_end_of(one, fact) for one in others)


def _surroundings(fact, words):
    concepts = [None, *(word.concept for word in words), None]
    return concepts[fact.first], concepts[fact.last + 2]


def have_clash(words, facts):
    """Both have an entry for each text."""
    needed = 1 if len(facts[0]) == len(facts[1]) else 2
    return any(
        agreement(one, other) == CLASH
        and _surroundings(one, words[0]) == _surroundings(other, words[1])
        and _is_unanswered(one, facts[1]) + _is_unanswered(other, facts[0]) >= needed
        for one, other in product(*map(_values, facts))
    )


def plain_weights(texts):
    total = missing = 0
    for text, other in (texts, reversed(texts)):
        for word in (word for word in text if word.has("CONTENT")):
            direction = word.form_vector.direction
            cosines = [float(direction @ rival.form_vector.direction) for rival in other if rival.has("CONTENT")]
            total += word.weight
            if all(word.concept != rival.concept for rival in other):
                missing += word.weight * (1 - max([0, *cosines]))
    return total, missing
