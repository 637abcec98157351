"""Which sentences are worth comparing, in time that grows in step with the texts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import pairwise

import numpy as np

from .terms import Terms

_COMPARED_AT_ONCE = 1_000_000  # vectors; past that, a sentence meets only those in the same part of the other text
_QUERIES_AT_ONCE = 250
_MOST_HOLDERS = 12  # a word or a pair of words that more sentences have tells too little
_TELLING_WEIGHT = 0.3


def _nearest_by_vector(queries: Sequence[Terms], targets: Sequence[Terms], depth: int) -> Iterator[list[int]]:
    ours, theirs = (np.array([one.vector for one in side]) for side in (queries, targets))
    width = _COMPARED_AT_ONCE // min(len(ours), _QUERIES_AT_ONCE)
    for first in range(0, len(ours), _QUERIES_AT_ONCE):
        middle = (first + _QUERIES_AT_ONCE // 2) * len(theirs) // len(ours)
        start = max(min(middle - width // 2, len(theirs) - width), 0)
        cosines = ours[first : first + _QUERIES_AT_ONCE] @ theirs[start : start + width].T
        kept = min(depth, cosines.shape[1])
        yield from (start + np.argpartition(cosines, -kept, axis=1)[:, -kept:]).tolist()


def _clues(terms: Terms) -> set[int]:
    concepts = terms.concepts[terms.weights >= _TELLING_WEIGHT].tolist()
    return {*concepts, *(first ^ (second >> 1) for first, second in pairwise(concepts))}


def _nearest_by_words(queries: Sequence[Terms], targets: Sequence[Terms], depth: int) -> Iterator[list[int]]:
    asked = list(map(_clues, queries))
    wanted = set().union(*asked)
    holders = defaultdict(list)
    for at, terms in enumerate(targets):
        for clue in _clues(terms) & wanted:
            holders[clue].append(at)
    most = max(_MOST_HOLDERS, _COMPARED_AT_ONCE // (100 * len(queries)))
    for clues in asked:
        scores: defaultdict[int, float] = defaultdict(float)
        for found in (holders[clue] for clue in sorted(clues) if 0 < len(holders.get(clue, ())) <= most):
            share = len(found) ** -0.3
            for at in found:
                scores[at] += share
        yield nlargest(depth, scores, key=scores.__getitem__)


def candidates(queries: Sequence[Terms], targets: Sequence[Terms], depth: int) -> list[list[int]]:
    """Return, for each query, the `depth` nearest targets by vector and as many by rare words."""
    if len(targets) <= 2 * depth or not queries:
        return [list(range(len(targets))) for _ in queries]
    both = zip(_nearest_by_vector(queries, targets, depth), _nearest_by_words(queries, targets, depth), strict=True)
    return [sorted({*by_vector, *by_words}) for by_vector, by_words in both]
