"""The sentences of a source that bear on a claim, by the claim's words that they hold."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .candidates import candidates
from .groups import MOST_IN_GROUP
from .terms import Reading, Terms

_CANDIDATES = 8
_RIVALS = 3  # single sentences that the judge reads, if they are nearly as good as the best
_NEARLY = 0.8
_PAIRS_SHARE, _VECTOR_SHARE = 0.5, 0.7  # in a sentence's rank, beside its share of the claim's words
_LEAST_GAIN = 0.08  # of the claim's weight, for another sentence to join the evidence


class Evidence(NamedTuple):
    """Positions in the source, and shares of the claim."""

    singles: list[int]  # the best first
    joint: tuple[int, ...]  # the best, with those that hold words which it lacks
    nearness: float  # of the best: the cosine
    words_in_best: float
    words_in_joint: float
    runs_in_best: float  # of three words
    likeness: float  # of a word of the claim to the nearest in any sentence that may bear on it


def _runs(concepts: list[int]) -> set[tuple[int, ...]]:
    return set(zip(concepts, concepts[1:], concepts[2:], strict=False))


def _evidence(claim: Terms, source: dict[int, Terms]) -> Evidence:
    concepts, total = claim.concepts.tolist(), float(claim.weights.sum()) or 1
    words = {at: terms.concepts.tolist() for at, terms in source.items()}
    held = {at: set(own).intersection(concepts) for at, own in words.items()}
    weights, pairs = claim.weights.tolist(), set(pairwise(concepts))

    def share(found: set[int]) -> float:
        return sum(weight for concept, weight in zip(concepts, weights, strict=True) if concept in found) / total

    cosines = {at: float(claim.vector @ terms.vector) for at, terms in source.items()}
    in_order = {at: len(pairs.intersection(pairwise(own))) / (len(pairs) or 1) for at, own in words.items()}
    ranks = {at: share(held[at]) + _PAIRS_SHARE * in_order[at] + _VECTOR_SHARE * cosines[at] for at in source}
    best, *others = sorted(source, key=lambda at: -ranks[at])
    joint, covered = [best], set(held[best])
    while others and len(joint) < MOST_IN_GROUP:
        helper = max(others, key=lambda at: (share(held[at] - covered), -abs(at - best)))
        if share(held[helper] - covered) < _LEAST_GAIN:
            break
        joint.append(helper)
        covered |= held[helper]
    runs = _runs(concepts)
    likeness = (claim.word_vectors() @ np.vstack([terms.word_vectors() for terms in source.values()]).T).max(
        axis=1, initial=0
    )
    return Evidence(
        singles=[best, *(at for at in others[: _RIVALS - 1] if ranks[at] >= _NEARLY * ranks[best])],
        joint=tuple(sorted(joint)),
        nearness=cosines[best],
        words_in_best=share(held[best]),
        words_in_joint=share(covered),
        runs_in_best=len(runs & _runs(words[best])) / len(runs) if runs else share(held[best]),
        likeness=float(likeness.mean()) if len(likeness) else 1,
    )


def evidence_for(claims: Sequence[Terms], source: Reading) -> Iterator[Evidence]:
    """The source must have a sentence."""
    firsts = sorted(source.sentences.firsts().values())
    terms = source.terms(firsts)
    for claim, found in zip(claims, candidates(claims, terms, _CANDIDATES), strict=True):
        yield _evidence(claim, {firsts[at]: terms[at] for at in found})
