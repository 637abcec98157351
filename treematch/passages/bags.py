"""A quick likeness of sentences, from their vectors and their shared words. It adds up, so it serves for runs too."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .terms import Terms

_WORD_SHARE, _WORD_SHARE_ACROSS = 0.3, 0.15  # the rest is the vectors'
_USUAL_SENTENCES = 6  # a word that is in more of them counts for less, as "tenant" does in a lease
# Most of what all the vectors share is taken out, and half as much if there are only this many.
_CENTRING, _CENTRING_SENTENCES = 0.7, 20


class Bag(NamedTuple):
    weights: dict[int, float]  # by concept
    vector: NDArray[np.float32]

    def dot(self, other: "Bag") -> float:
        ours, theirs = self.weights, other.weights
        return float(self.vector @ other.vector) + sum(
            [ours[key] * theirs[key] for key in sorted(ours.keys() & theirs)]
        )


def cosine(one: Bag, other: Bag) -> float:
    return one.dot(other) / (sqrt(one.dot(one) * other.dot(other)) or 1)


def summed(bags: Iterable[Bag]) -> Bag:
    weights: dict[int, float] = {}
    vectors = []
    for bag in bags:
        vectors.append(bag.vector)
        for concept, weight in bag.weights.items():
            weights[concept] = max(weights.get(concept, 0), weight)
    return Bag(weights, np.sum(vectors, axis=0))


def bags_of(terms: Sequence[Terms], by_words: bool = True) -> list[Bag]:
    """Weigh the sentences of both texts together. Two languages share too few words to go `by_words`."""
    weights = [dict(zip(one.concepts.tolist(), one.weights.tolist(), strict=True)) for one in terms]
    counts = Counter(concept for own in weights for concept in own)
    vectors = np.array([one.vector for one in terms])
    vectors -= _CENTRING * vectors.sum(axis=0) / (len(terms) + _CENTRING_SENTENCES)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    word_share = _WORD_SHARE if by_words else _WORD_SHARE_ACROSS
    factors = {key: sqrt(word_share / (1 + count / _USUAL_SENTENCES)) for key, count in counts.items()}
    found = []
    for own, vector in zip(weights, vectors, strict=True):
        scaled = {concept: weight * factors[concept] for concept, weight in own.items()}
        found.append(Bag(scaled, vector * sqrt(sum([x * x for x in scaled.values()]) * (1 / word_share - 1))))
    return found
